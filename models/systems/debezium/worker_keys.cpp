#include "models/systems/debezium/worker_keys.h"

#include "models/source/connection_keys.h"
#include "models/systems/debezium/key_names.h"
#include "models/text/address.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace hw::debezium {
namespace {

QString shownAddress(const QJsonValue& written) {
    const auto address = parseAddress(written.toString());
    return address ? address->url.toString() : written.toString();
}

QString workersAsText(const QJsonValue& list) {
    QStringList addresses;
    for (const auto& entry : list.toArray())
        addresses << shownAddress(entry.toObject().value(key::jolokiaUrl));
    addresses.removeAll(QString());
    return addresses.join(", ");
}

/// A worker that stays keeps the keys that the dialog does not show.
QJsonValue workersFromText(const QString& text, const QJsonValue& before) {
    static const QRegularExpression separator(R"([,\s]+)");
    QStringList typed;
    for (const QString& address : text.split(separator, Qt::SkipEmptyParts))
        typed << shownAddress(address);
    QJsonArray list;
    for (const auto& entry : before.toArray()) {
        const QString address = shownAddress(entry.toObject().value(key::jolokiaUrl));
        if (address.isEmpty() || typed.removeAll(address) > 0)
            list << entry;
    }
    for (const QString& address : std::as_const(typed))
        list << QJsonObject{{key::jolokiaUrl, address}};
    return list.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(list);
}

Result<Connection> readWorkerEntry(const QJsonObject& entry, const SourceConfig& source,
                                   const std::shared_ptr<Secrets>& secrets) {
    QJsonObject block = source.keys;
    block.remove(key::jolokiaUrl);
    for (const QString& key : entry.keys())
        block[key] = entry[key];
    auto connection = readConnection(block, key::jolokiaUrl, source, secrets);
    // The keychain has one password for the whole list.
    if (connection && connection->secret && !entry[key::jolokiaUrl].toString().contains('@'))
        connection->secret =
            readSecret(block, keychainAccount(source.id(), source.keys, key::workers), source, secrets);
    return connection;
}

} // namespace

Result<QList<Connection>> readWorkers(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets) {
    QList<Connection> workers;
    if (source.keys.contains(key::jolokiaUrl)) {
        const auto connection = readConnection(source.keys, key::jolokiaUrl, source, secrets);
        if (!connection)
            return fail(connection.error());
        workers << *connection;
    }
    if (source.keys.contains(key::workers) && !source.keys[key::workers].isArray())
        return invalid(R"(workers must be a list, such as [{"jolokia_url": "http://connect-1:8778/jolokia"}])");
    const QJsonArray entries = source.keys[key::workers].toArray();
    for (qsizetype at = 0; at < entries.size(); ++at) {
        const QJsonObject entry = entries[at].toObject();
        // Such a worker is not read. Its key gets a warning, and its tasks a blind spot.
        if (entry.contains("metrics_url") && !entry.contains(key::jolokiaUrl))
            continue;
        const auto connection = readWorkerEntry(entry, source, secrets);
        if (!connection)
            return invalid(QString("workers, entry %1: %2").arg(at + 1).arg(connection.error().message));
        if (std::ranges::find(workers, connection->url, &Connection::url) == workers.end())
            workers << *connection;
    }
    return workers;
}

Field workersField() {
    return {.key = key::workers,
            .label = "Other workers' Jolokia",
            .hint = "http://connect-1:8778/jolokia, http://connect-2:8778/jolokia",
            .advanced = true,
            .toText = workersAsText,
            .fromText = workersFromText,
            .identity = Field::Identity::None};
}

} // namespace hw::debezium
