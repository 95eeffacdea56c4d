#pragma once

#include <QStringList>

class QJsonValue;

namespace hw {

/// The secrets in a configuration, in each form in which a message may repeat them, and the names beside them.
struct ConfiguredSecrets {
    QStringList secrets;
    /// Those of them that are not encoded, which may come back in another letter case.
    QStringList plainSecrets;
    QStringList names;

    /// A setting and all that is nested in it.
    void addSetting(const QString& key, const QJsonValue& value, int depth = 0);
    /// A URI, a JAAS line, a SQL statement or JSON in a string.
    void addText(const QString& text);
    /// A value that is secret as a whole: a password, a header's value, or "user:password".
    void addSecret(const QString& value);
    /// An address that is secret as a whole, as a webhook's is. Its host stays readable.
    void addSecretUrl(const QString& url);

private:
    void addEncodings(const QString& secret);
    void addLogin(const QString& login);
};

} // namespace hw
