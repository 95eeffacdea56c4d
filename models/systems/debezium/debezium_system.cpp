#include "models/systems/debezium/debezium_system.h"

#include "models/source/connection_keys.h"
#include "models/systems/debezium/connector_tracker.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/snapshot_models.h"
#include "models/systems/debezium/worker_keys.h"

namespace hw::debezium {

System system() {
    using enum Field::Kind;
    System system{.type = "debezium", .title = "Debezium", .pipelineKind = "connector"};
    system.fields << Field{"connect_url", "Kafka Connect", Url, "http://connect.example.com:8083"} << kafkaFields()
                  << Field{"jolokia_url", "Jolokia", Url, "http://connect.example.com:8778/jolokia"}
                  << Field{"log_file", "Worker's log", File, "Optional"} << workersField();
    for (Field field : httpLoginFields({"connect_url", "jolokia_url", "workers"})) {
        field.advanced = true;
        if (field.key == "username" || field.key == "password")
            field.label = "HTTP " + field.label.toLower();
        system.fields << field;
    }
    system.otherKeys = otherHttpKeys() << "kafka.password_env" << "kafka.password_file" << "kafka.properties"
                                       << entryKeys("workers", {"jolokia_url"});
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Connector>, readRecord<Operation>, readRecord<Intake>,
                            readFindingOf<rule::catalogue>};
    system.reliesOn = [](const SourceConfig& source) { return serversIn(valueAt(source.keys, "kafka.bootstrap")); };
    system.makeModels = [] { return std::make_unique<SnapshotModels>(); };
    system.watch = watchWith<Poller, Tracker>;
    return system;
}

} // namespace hw::debezium
