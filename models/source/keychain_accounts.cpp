#include "models/source/keychain_accounts.h"

#include "models/source/key_names.h"
#include "models/text/address.h"
#include "models/text/json.h"

#include <QCryptographicHash>

namespace hw {

QString keychainAccount(const QString& sourceId, const QJsonObject& block, const QString& addressKey) {
    const QJsonValue value = block[addressKey];
    QString server = value.toString().trimmed();
    if (value.isArray()) {
        // A list of servers is named by its digest.
        const QByteArray digest = QCryptographicHash::hash(compactJson(value), QCryptographicHash::Sha256);
        server = QString::fromLatin1(digest.toHex().left(16));
    }
    QString userInAddress;
    if (const auto address = parseAnyAddress(server)) {
        userInAddress = address->username;
        server = originOf(address->url);
    }
    return QString("%1: %2@%3").arg(sourceId, block[key::username].toString(userInAddress), server);
}

QStringList keychainAccounts(const SourceConfig& source, const Field& password) {
    QStringList accounts;
    for (const QString& key : password.addressKeys) {
        if (!valueAt(source.keys, key).isUndefined())
            accounts << keychainAccount(source.id(), blockOf(source.keys, key), key.section('.', -1));
    }
    return accounts;
}

} // namespace hw
