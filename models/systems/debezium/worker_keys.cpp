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

/// Jolokia shows more, so it counts where there are both.
const char* addressKeyOf(const QJsonObject& block) {
    return block.contains(key::metricsUrl) && !block.contains(key::jolokiaUrl) ? key::metricsUrl : key::jolokiaUrl;
}

QString addressOf(const QJsonObject& entry) {
    return shownAddress(entry.value(addressKeyOf(entry)));
}

QString workersAsText(const QJsonValue& list) {
    QStringList addresses;
    for (const auto& entry : list.toArray())
        addresses << addressOf(entry.toObject());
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
        const QString address = addressOf(entry.toObject());
        if (address.isEmpty() || typed.removeAll(address) > 0)
            list << entry;
    }
    for (const QString& address : std::as_const(typed))
        list << QJsonObject{
            {address.endsWith("/metrics") || address.endsWith(":9404") ? key::metricsUrl : key::jolokiaUrl,
             address}};
    return list.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(list);
}

Result<JmxAgent> readAgent(const QJsonObject& block, const SourceConfig& source,
                           const std::shared_ptr<Secrets>& secrets) {
    const QString addressKey = addressKeyOf(block);
    return readConnection(block, addressKey, source, secrets).map([&](const Connection& connection) {
        return JmxAgent{.connection = connection, .isExporter = addressKey == key::metricsUrl};
    });
}

Result<JmxAgent> readWorkerEntry(const QJsonObject& entry, const SourceConfig& source,
                                 const std::shared_ptr<Secrets>& secrets) {
    QJsonObject block = source.keys;
    block.remove(key::jolokiaUrl);
    block.remove(key::metricsUrl);
    for (const QString& key : entry.keys())
        block[key] = entry[key];
    Result<JmxAgent> agent = readAgent(block, source, secrets);
    // The keychain has one password for the whole list.
    if (agent && agent->connection.secret && !entry[addressKeyOf(entry)].toString().contains('@'))
        agent->connection.secret =
            readSecret(block, keychainAccount(source.id(), source.keys, key::workers), source, secrets);
    return agent;
}

} // namespace

Result<QList<JmxAgent>> readWorkers(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets) {
    QList<JmxAgent> workers;
    if (source.keys.contains(addressKeyOf(source.keys))) {
        const Result<JmxAgent> agent = readAgent(source.keys, source, secrets);
        if (!agent)
            return fail(agent.error());
        workers << *agent;
    }
    if (source.keys.contains(key::workers) && !source.keys[key::workers].isArray())
        return invalid(R"(workers must be a list, such as [{"jolokia_url": "http://connect-1:8778/jolokia"}])");
    const QJsonArray entries = source.keys[key::workers].toArray();
    for (qsizetype at = 0; at < entries.size(); ++at) {
        const Result<JmxAgent> agent = readWorkerEntry(entries[at].toObject(), source, secrets);
        if (!agent)
            return invalid(QString("workers, entry %1: %2").arg(at + 1).arg(agent.error().message));
        const auto isSame = [&](const JmxAgent& other) { return other.connection.url == agent->connection.url; };
        if (std::ranges::none_of(workers, isSame))
            workers << *agent;
    }
    return workers;
}

Field workersField() {
    return {.key = key::workers,
            .label = "Other workers' JMX",
            .hint = "http://connect-1:8778/jolokia, http://connect-2:9404/metrics",
            .advanced = true,
            .toText = workersAsText,
            .fromText = workersFromText,
            .identity = Field::Identity::None};
}

} // namespace hw::debezium
