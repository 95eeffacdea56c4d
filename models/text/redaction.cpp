#include "models/text/redaction.h"

#include "models/text/configured_secrets.h"
#include "models/text/known_secrets.h"
#include "models/text/secret_forms.h"

#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

namespace hw {
namespace {

/// There is one for the process, since one server may quote a secret from another's configuration.
struct RememberedSecrets {
    std::shared_mutex mutex;
    KnownSecrets own{8192};
    KnownSecrets servers{16384};
};

RememberedSecrets& rememberedSecrets() {
    static RememberedSecrets remembered;
    return remembered;
}

void remember(const ConfiguredSecrets& found, KnownSecrets& into) {
    RememberedSecrets& remembered = rememberedSecrets();
    const std::unique_lock lock(remembered.mutex);
    for (const QString& secret : found.secrets)
        into.add(secret);
    for (const QString& secret : found.plainSecrets)
        into.addInOtherCases(secret);
    for (const QString& name : found.names) {
        remembered.own.noteName(name);
        remembered.servers.noteName(name);
    }
}

QList<MaskedSpan> rememberedIn(QStringView text, KnownSecrets::Which which) {
    RememberedSecrets& remembered = rememberedSecrets();
    const std::shared_lock lock(remembered.mutex);
    QList<MaskedSpan> found;
    remembered.own.find(text, which, found);
    remembered.servers.find(text, which, found);
    return found;
}

QString maskedAt(const QString& text, QList<MaskedSpan> spans) {
    if (spans.isEmpty())
        return text;
    std::ranges::sort(spans, {}, &MaskedSpan::begin);
    QString masked;
    qsizetype copied = 0;
    for (const MaskedSpan& span : std::as_const(spans)) {
        if (span.begin > copied || masked.isEmpty())
            masked.append(QStringView(text).sliced(copied, span.begin - copied)).append("***");
        copied = std::max(copied, span.end);
    }
    return masked.append(QStringView(text).sliced(copied));
}

} // namespace

QString redacted(QString text) {
    return maskedAt(text, secretsByForm(text) + rememberedIn(text, KnownSecrets::Which::All));
}

QString redactedByForm(const QString& text) {
    return maskedAt(text, secretsByForm(text));
}

QString withoutRememberedSecrets(const QString& text, KnownSecrets::Which which) {
    return text.isEmpty() ? text : maskedAt(text, rememberedIn(text, which));
}

void rememberSecrets(const QJsonObject& configuration) {
    ConfiguredSecrets found;
    found.addSetting({}, configuration);
    remember(found, rememberedSecrets().servers);
}

void rememberSecretsIn(const QString& configuration) {
    ConfiguredSecrets found;
    found.addText(configuration);
    remember(found, rememberedSecrets().servers);
}

void rememberOwnSecret(const QString& secret) {
    ConfiguredSecrets found;
    // A webhook's address may be given without its scheme.
    static const QRegularExpression address(R"(://|^[\w-]+(\.[\w-]+)+(:\d+)?/)");
    if (secret.contains(address))
        found.addSecretUrl(secret);
    else
        found.addSecret(secret);
    remember(found, rememberedSecrets().own);
}

void maskOwnSecret(QByteArray& body, const QString& username, const QString& secret, bool parsed) {
    const bool distinctive = isUnmistakable(secret) && secret != username;
    if (secret.size() < 4 || (parsed && !distinctive))
        return;
    const QByteArray plain = secret.toUtf8();
    QList<QByteArray> forms{(username.toUtf8() + ':' + plain).toBase64(), plain.toPercentEncoding(),
                            QByteArray(plain).replace('\\', "\\\\").replace('"', "\\\"")};
    if (!parsed)
        forms << plain;
    for (const QByteArray& form : std::as_const(forms)) {
        const auto delimits = [&body](qsizetype at) {
            return at >= 0 && at < body.size() && (body.at(at) == '"' || body.at(at) == '/');
        };
        for (qsizetype at = body.indexOf(form); at >= 0; at = body.indexOf(form, at + form.size())) {
            if (!parsed || !delimits(at - 1) || !delimits(at + form.size()))
                std::fill_n(body.begin() + at, form.size(), '*');
        }
    }
}

QString excerpt(const QString& text, qsizetype limit) {
    constexpr qsizetype longestExamined = 65536;
    if (text.isEmpty())
        return text;
    const QString line = redacted(text.left(longestExamined)).simplified();
    return line.size() <= limit ? line : line.left(limit - 1) + u'…';
}

QString shellQuoted(const QString& text) {
    return '\'' + QString(text).replace('\'', R"('\'')") + '\'';
}

} // namespace hw
