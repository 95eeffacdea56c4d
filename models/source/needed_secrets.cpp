#include "models/source/needed_secrets.h"

#include "models/source/connection_keys.h"
#include "models/text/address.h"

#include <QJsonArray>

namespace hw {
namespace {

bool namesASecret(const QJsonObject& block) {
    return std::ranges::any_of(key::secretOrigins,
                               [&](const char* key) { return !block[key].toString().isEmpty(); });
}

/// Whether logging in to `address` with the keys of `block` takes a secret from outside the workspace.
bool needsSecret(const QJsonObject& block, const QString& address) {
    if (namesASecret(block) || block[key::auth].toString().toLower() == "bearer")
        return true;
    const auto parsed = parseAddress(address);
    if (parsed && !parsed->password.isEmpty())
        return false;
    return !block[key::username].toString(parsed ? parsed->username : QString()).isEmpty();
}

/// The keys and the address of each login under `addressKey`. An entry of a list of servers adds keys of its own.
QList<std::pair<QJsonObject, QString>> loginsIn(const QJsonObject& block, const QString& addressKey) {
    const QJsonArray entries = block[addressKey].toArray();
    if (entries.isEmpty() || !entries.first().isObject())
        return {{block, block[addressKey].toString()}};
    QList<std::pair<QJsonObject, QString>> logins;
    for (const auto& each : entries) {
        const QJsonObject entry = each.toObject();
        auto& [keys, address] = logins.emplaceBack(block, QString());
        for (auto value = entry.begin(); value != entry.end(); ++value) {
            keys[value.key()] = *value;
            if (value.key().endsWith("_url"))
                address = value->toString();
        }
    }
    return logins;
}

} // namespace

QList<NeededSecret> secretsNeededBy(const SourceConfig& source, const System& system,
                                    const std::shared_ptr<Secrets>& secrets) {
    QStringList addressKeys;
    for (const Field& field : system.fields) {
        if (!field.mayBeAbsent || namesASecret(source.keys))
            addressKeys << field.addressKeys;
    }

    QList<NeededSecret> needed;
    for (const QString& key : std::as_const(addressKeys)) {
        if (valueAt(source.keys, key).isUndefined())
            continue;
        const QJsonObject block = blockOf(source.keys, key);
        const QString addressKey = key.section('.', -1);
        for (const auto& [keys, address] : loginsIn(block, addressKey)) {
            if (needsSecret(keys, address))
                needed << NeededSecret{
                    QString("the password of source %1 for %2").arg(source.name(), key),
                    readSecret(keys, keychainAccount(source.id(), block, addressKey), source, secrets)};
        }
    }
    return needed;
}

} // namespace hw
