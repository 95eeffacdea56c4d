#include "models/systems/debezium/debezium_system.h"

#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/systems/debezium/connect_offers.h"
#include "models/systems/debezium/connector_tracker.h"
#include "models/systems/debezium/key_names.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/snapshot_models.h"
#include "models/systems/debezium/worker_keys.h"

namespace hw::debezium {
namespace {

QList<Field> keyTable() {
    using enum Field::Kind;
    QList<Field> fields;
    fields << Field{
        .key = key::connectUrl, .label = "Kafka Connect", .kind = Url, .hint = "http://connect.example.com:8083"};
    fields << kafkaFields();
    fields << Field{
        .key = key::jolokiaUrl, .label = "Jolokia", .kind = Url, .hint = "http://connect.example.com:8778/jolokia"};
    fields << Field{.key = key::metricsUrl,
                    .label = "Or JMX exporter",
                    .kind = Url,
                    .hint = "http://connect.example.com:9404/metrics"};
    fields << Field{.key = key::logFile,
                    .label = "Worker's log",
                    .kind = File,
                    .hint = "Optional: Connect's log, or Debezium Server's"};
    fields << workersField() << entryFields(key::workers, {key::jolokiaUrl, key::metricsUrl});
    for (Field field : httpLoginFields({key::connectUrl, key::jolokiaUrl, key::metricsUrl, key::workers})) {
        field.advanced = true;
        if (field.key == key::username || field.key == key::password)
            field.label = "HTTP " + field.label.toLower();
        fields << field;
    }
    return fields + prometheusFields();
}

} // namespace

System system(const OpenTopic& open) {
    System system{.type = "debezium", .title = "Debezium", .pipelineKind = "connector"};
    system.sourceInWords = "a Debezium deployment";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Connector>, readRecord<Operation>, readRecord<Intake>,
                            readFindingOf<rule::catalogue>};
    system.reliesOn = [](const SourceConfig& source) { return serversIn(source.keys[key::kafka][key::bootstrap]); };
    system.writes = Endpoint::Kind::Topic;
    system.makeModels = [] { return std::make_unique<SnapshotModels>(); };
    system.recognise = recogniseConnect;
    system.offersIn = offersOfConnect;
    system.versionIn = connectVersionIn;
    system.testedWith = "Kafka Connect 4.4";
    system.watch = [open](const WatchContext& context, HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        auto poller = Poller::fromConfig(context, http, open);
        if (!poller)
            return fail(poller.error());
        return std::make_unique<PollingWatcher<Poller, Tracker>>(std::move(*poller), Tracker(context.source.rules),
                                                                 *context.clock);
    };
    return system;
}

} // namespace hw::debezium
