#pragma once

#include "models/clients/kafka/cluster_client.h"
#include "models/clients/kafka/topic_reader.h"
#include "models/clients/pgwire/sql_client.h"

/// The demo's PostgreSQL server and Kafka cluster. They speak no HTTP, so they stand in for the client libraries.
namespace hw::demo {

/// No name under "invalid" ever resolves, so neither can be a real server's.
inline constexpr auto postgresAddress = "pg-main.invalid:5432";
inline constexpr auto kafkaAddress = "kafka-main.invalid:9092";
inline constexpr auto kafkaClusterId = "demo-cluster";

/// In seconds from the story's present: when broker 2 goes down, and when it is back. It has the only copy of a
/// partition that the connector `shop` writes to, and of one that the changefeed `orders` writes to.
inline constexpr double brokerFails = -1645;
inline constexpr double brokerReturns = 1500;
inline constexpr int failingBroker = 2;
/// The same for the last change to the tables of `shipping`.
inline constexpr double shippingRests = -1100;
/// When signals start and stop the trial snapshot of `inventory`, and start the snapshot of `billing`.
inline constexpr double trialStarts = -2050;
inline constexpr double trialStops = -1895;
inline constexpr double repairStarts = -1440;

constexpr bool isOutage(double now) {
    return now > brokerFails && now < brokerReturns;
}

/// Tells the stand-ins the story's time. Safe on any thread.
class StoryClock {
public:
    explicit StoryClock(const Clock& clock) : m_clock(clock) {}

    void begin(Instant present) { m_present = unixMs(present); }
    bool hasBegun() const { return m_present != 0; }
    double secondsAt(Instant time) const { return toSeconds(time - fromUnixMs(m_present)); }
    Instant timeAt(double seconds) const { return fromUnixMs(m_present + qRound64(seconds * 1000)); }
    double seconds() const { return secondsAt(m_clock.now()); }
    Instant now() const { return m_clock.now(); }

private:
    const Clock& m_clock;
    std::atomic<Duration::rep> m_present = 0;
};

std::unique_ptr<SqlClient> makePostgresStory(const StoryClock& clock);
std::unique_ptr<ClusterClient> makeKafkaStory(const StoryClock& clock);
/// The connectors' signal topic.
std::unique_ptr<TopicRecords> makeSignalStory(const StoryClock& clock);

} // namespace hw::demo
