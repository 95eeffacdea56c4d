#include "models/systems/debezium/connect_offers.h"

#include "models/source/connection_keys.h"
#include "models/systems/debezium/connector.h"
#include "models/systems/debezium/key_names.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw::debezium {
namespace {

QString versionOnFrontPage(const QByteArray& page) {
    const QJsonValue front =
        page.contains("kafka_cluster_id") ? parseJson(page).value_or(QJsonValue()) : QJsonValue();
    return front["kafka_cluster_id"].isUndefined() ? QString()
                                                   : excerpt("Kafka Connect " + front["version"].toString(), 50);
}

QString commonest(const Update& update, QString ConnectStatus::* setting) {
    QStringList values;
    for (const Record& record : update.records) {
        if (const auto* connector = record.as<Connector>(); connector && connector->status)
            values << *connector->status.*setting;
    }
    values.removeIf([](const QString& value) { return value.isEmpty() || value.contains("${"); });
    values.sort();
    return values.isEmpty() ? QString()
                            : std::ranges::max(values, {}, [&](const QString& each) { return values.count(each); });
}

} // namespace

std::optional<Recognition> recogniseConnect(const Glimpse& seen) {
    const QString version = versionOnFrontPage(seen.page);
    if (version.isEmpty())
        return std::nullopt;
    return Recognition{.what = version, .keys = {{key::connectUrl, seen.url.toString()}}};
}

QList<Offer> offersOfConnect(const Update& update) {
    Offer kafka{.label = "Kafka, for what reads the connectors' topics",
                .address = serversIn(commonest(update, &ConnectStatus::bootstrap)).join(','),
                .hint = "kafka.example.com:9092",
                .sharedKeys = {{key::signalTopic, commonest(update, &ConnectStatus::signalTopic)},
                               {key::topic, commonest(update, &ConnectStatus::notificationTopic)}}};
    QStringList topics;
    for (const auto& topic : std::as_const(kafka.sharedKeys))
        topics << excerpt(topic.toString(), 40);
    topics.removeAll(QString());
    if (!topics.isEmpty())
        kafka.label = "Kafka, with " + topics.join(" and ");
    const Offer workers{.label = "The workers' JMX, which tells a stall from idle tables",
                        .hint = "http://connect-0:8778/jolokia, http://connect-1:9404/metrics",
                        .ownKey = key::workers};
    return {kafka, workers};
}

QString connectVersionIn(const Exchange& exchange) {
    return versionOnFrontPage(exchange.reply);
}

} // namespace hw::debezium
