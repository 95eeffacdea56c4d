#include "models/systems/kafka/kafka_system.h"

#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/source/prometheus_watcher.h"
#include "models/systems/kafka/broker_tracker.h"
#include "models/systems/kafka/key_names.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/address.h"

namespace hw::kafka {

namespace {

/// A broker's metrics are on its own host, though not on Kafka's port.
QStringList serversOf(const SourceConfig& source) {
    QStringList servers = serversIn(source.keys[key::bootstrap]);
    for (const auto& entry : source.keys[key::brokers].toArray()) {
        const QJsonObject broker = entry.toObject();
        if (const auto address = parseAddress(broker[key::jolokiaUrl].toString(broker[key::metricsUrl].toString())))
            servers << address->url.host();
    }
    servers.removeDuplicates();
    return servers;
}

QList<Field> keyTable() {
    QList<Field> fields;
    fields << brokersField();
    fields << entryFields(key::brokers, {key::name, key::jolokiaUrl, key::metricsUrl, key::cleanerThreads});
    fields << Field{.key = key::cleanerThreads,
                    .label = "Cleaner threads",
                    .hint = "The brokers' log.cleaner.threads, usually 1"};
    fields << httpLoginFields({key::brokers});
    fields << Field{.key = key::bootstrap,
                    .label = "Also known as",
                    .hint = "kafka.example.com:9092, as sinks and connectors name it",
                    .advanced = true};
    const Field brokerLabel{.key = key::brokerLabel,
                            .label = "Name brokers by",
                            .hint = "The label instance, or another such as pod",
                            .advanced = true};
    fields << prometheusFields() << within(key::prometheus, {brokerLabel});
    return fields;
}

} // namespace

System system() {
    System system{.type = "kafka", .title = "Kafka", .pipelineKind = "broker"};
    system.sourceInWords = "Kafka brokers";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Broker>, readFindingOf<rule::catalogue>};
    system.servers = serversOf;
    system.makeModels = [] { return std::make_unique<BrokerTable>(); };
    system.watch = watchWith<Poller, Tracker, prometheus::BackfillingWatcher>;
    return system;
}

} // namespace hw::kafka
