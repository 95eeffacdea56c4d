#pragma once

#include <QString>

class QJsonObject;

/// Keeps what servers say from carrying secrets or commands any further than the parser.
namespace hw {

/// Masks all that is written as a secret is, such as a URL's login or the value of anything named like a password,
/// and every remembered secret. Servers' own redaction has had gaps, so this does not rely on it.
QString redacted(QString text);

/// Masks only by how a secret is written. The result never depends on what is remembered, so it may be an id.
QString redactedByForm(const QString& text);

/// Has `redacted` mask this configuration's secrets from now on, wherever they turn up. Call it before reading the
/// messages that came with the configuration. Any thread may.
void rememberSecrets(const QJsonObject& configuration);
/// The same for a configuration that is text, such as a URI or a SQL statement.
void rememberSecretsIn(const QString& configuration);
/// The same for a password or token of Highwater's own. No number of servers' secrets displaces it.
void rememberOwnSecret(const QString& secret);

/// Masks a secret of our own wherever a server has repeated it in `body`, plain or encoded. In a reply that is
/// going to be parsed, a secret that could be a name, a word or a number is left, since masking those would change
/// its meaning.
void maskOwnSecret(QByteArray& body, const QString& username, const QString& secret, bool parsed);

/// `text` redacted, on one line and at most `limit` characters long.
QString excerpt(const QString& text, qsizetype limit = 300);

/// One word for a POSIX shell, whatever `text` holds.
QString shellQuoted(const QString& text);

} // namespace hw
