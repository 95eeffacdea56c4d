#include "app/wiring/systems.h"

#include "models/systems/cockroach/cockroach_system.h"
#include "models/systems/couchdb/couchdb_system.h"
#include "models/systems/debezium/debezium_system.h"
#include "models/systems/kafka/kafka_system.h"

namespace hw::app {

Systems allSystems() {
    return {cockroach::system(), couchdb::system(), debezium::system(), kafka::system()};
}

} // namespace hw::app
