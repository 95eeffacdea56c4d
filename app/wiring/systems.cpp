#include "app/wiring/systems.h"

#include "app/demo/flow_story.h"
#include "models/systems/cockroach/cockroach_system.h"
#include "models/systems/couchdb/couchdb_system.h"
#include "models/systems/debezium/debezium_system.h"
#include "models/systems/kafka/kafka_system.h"
#include "models/systems/postgres/postgres_system.h"

namespace hw::app {

Systems allSystems(const demo::StoryClock* story) {
    const auto toPostgres = [story](HttpClient& waits, const SqlConnection& connection) {
        const bool isStory = story && story->hasBegun() && connection.server() == demo::postgresAddress;
        return isStory ? demo::makePostgresStory(*story) : connectWithLibpq(waits, connection);
    };
    const auto toKafka = [story](const KafkaConnection& connection, const QString& password,
                                 const std::atomic<bool>& stopped) -> Result<std::unique_ptr<ClusterClient>> {
        if (story && story->hasBegun() && connection.bootstrap == demo::kafkaAddress)
            return demo::makeKafkaStory(*story);
        return connectToCluster(connection, password, stopped);
    };
    const auto toTopic = [story](HttpClient& waits, const KafkaConnection& connection,
                                 const TopicSelection& selection) {
        const bool isStory = story && story->hasBegun() && connection.bootstrap == demo::kafkaAddress;
        return isStory ? demo::makeSignalStory(*story) : openTopic(waits, connection, selection);
    };
    return {cockroach::system(connectForRows), couchdb::system(), postgres::system(toPostgres),
            debezium::system(toTopic), kafka::system(toKafka)};
}

} // namespace hw::app
