#include "models/systems/kafka/kafka_system.h"

#include "models/source/connection_keys.h"
#include "models/source/kafka_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/source/prometheus_watcher.h"
#include "models/systems/kafka/broker_tracker.h"
#include "models/systems/kafka/kafka_models.h"
#include "models/systems/kafka/key_names.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/address.h"

namespace hw::kafka {

namespace {

/// A broker's metrics are on its own host, though not on Kafka's port.
QStringList serversOf(const SourceConfig& source) {
    QStringList servers =
        serversIn(source.keys[key::bootstrap]) + serversIn(source.keys[key::kafka][key::bootstrap]);
    for (const auto& entry : source.keys[key::brokers].toArray()) {
        const QJsonObject broker = entry.toObject();
        if (const auto address = parseAddress(broker[key::jolokiaUrl].toString(broker[key::metricsUrl].toString())))
            servers << address->url.host();
    }
    servers.removeDuplicates();
    return servers;
}

class KafkaWatcher : public prometheus::BackfillingWatcher<Poller, Tracker> {
public:
    using BackfillingWatcher::BackfillingWatcher;

    QCoro::Task<> leave(HttpClient* /*http*/) override { return poller().leave(); }
};

std::optional<Recognition> recogniseListener(const Glimpse& seen) {
    if (!seen.kafka)
        return std::nullopt;
    const QStringList& offered = seen.kafka->mechanisms;
    const bool usesTls = seen.kafka->usesTls;
    QJsonObject block{{key::bootstrap, seen.kafka->bootstrap}};
    if (usesTls || !offered.isEmpty())
        block[key::securityProtocol] = QString(offered.isEmpty() ? "" : "sasl_") + (usesTls ? "ssl" : "plaintext");
    // Older librdkafkas cannot do SCRAM with Kafka 4, but PLAIN is fit only for TLS.
    const QStringList preferred{usesTls ? "PLAIN" : "SCRAM-SHA-512", "SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN",
                                offered.value(0)};
    if (!offered.isEmpty())
        block[key::saslMechanism] = *std::ranges::find_first_of(preferred, offered);
    return Recognition{.what = usesTls ? "Kafka, over TLS" : "Kafka",
                       .keys = {{key::kafka, block}},
                       .needsLogin = !offered.isEmpty(),
                       .loginBlock = key::kafka};
}

QList<Field> keyTable() {
    const Field groups{.key = key::groups,
                       .label = "Consumer groups",
                       .hint = "Those that read watched pipelines, or patterns such as search-.*"};
    QList<Field> fields = kafkaBlockFields({listField(groups)});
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

System system(const Connector& connect) {
    System system{.type = "kafka", .title = "Kafka", .pipelineKind = "broker"};
    system.sourceInWords = "a Kafka cluster";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Broker>, readRecord<Group>, readFindingOf<rule::catalogue>};
    system.servers = serversOf;
    system.recognise = recogniseListener;
    system.testedWith = "Kafka 4.4";
    system.makeModels = [] { return std::make_unique<KafkaModels>(); };
    system.follows = [](const SourceConfig& source) { return source.keys.contains(key::kafka); };
    system.draftFor = [](const Endpoint& endpoint) -> std::optional<QJsonObject> {
        if (endpoint.kind != Endpoint::Kind::Topic && endpoint.kind != Endpoint::Kind::Group)
            return std::nullopt;
        return QJsonObject{{key::kafka, QJsonObject{{key::bootstrap, endpoint.addresses.join(',')}}}};
    };
    system.watch = [connect](const WatchContext& context, HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        auto poller = Poller::fromConfig(context, http, connect);
        if (!poller)
            return fail(poller.error());
        return std::make_unique<KafkaWatcher>(std::move(*poller), Tracker(context.source.rules), *context.clock);
    };
    return system;
}

} // namespace hw::kafka
