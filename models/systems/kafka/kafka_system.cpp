#include "models/systems/kafka/kafka_system.h"

#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/source/prometheus_watcher.h"
#include "models/systems/kafka/broker_tracker.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/address.h"

namespace hw::kafka {

namespace {

/// A broker's metrics are on its own host, though not on Kafka's port.
QStringList serversOf(const SourceConfig& source) {
    QStringList servers = serversIn(source.keys["bootstrap"]);
    for (const auto& entry : source.keys["brokers"].toArray()) {
        const QJsonObject broker = entry.toObject();
        if (const auto address = parseAddress(broker["jolokia_url"].toString(broker["metrics_url"].toString())))
            servers << address->url.host();
    }
    servers.removeDuplicates();
    return servers;
}

} // namespace

System system() {
    System system{.type = "kafka", .title = "Kafka", .pipelineKind = "broker", .otherKeys = otherHttpKeys()};
    system.fields << brokersField()
                  << Field{.key = "cleaner_threads",
                           .label = "Cleaner threads",
                           .hint = "The brokers' log.cleaner.threads, usually 1"}
                  << httpLoginFields({"brokers"});
    system.fields << Field{.key = "bootstrap",
                           .label = "Also known as",
                           .hint = "kafka.example.com:9092, as sinks and connectors name it",
                           .advanced = true};
    system.otherKeys << entryKeys("brokers", {"name", "jolokia_url", "metrics_url", "cleaner_threads"});
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Broker>, readFindingOf<rule::catalogue>};
    system.servers = serversOf;
    system.makeModels = [] { return std::make_unique<BrokerTable>(); };
    system.watch = watchWith<Poller, Tracker, prometheus::BackfillingWatcher>;
    system.fields << prometheusFields()
                  << Field{.key = "prometheus.broker_label",
                           .label = "Name brokers by",
                           .hint = "The label instance, or another such as pod",
                           .advanced = true};
    system.otherKeys << otherPrometheusKeys();
    return system;
}

} // namespace hw::kafka
