#pragma once

#include "models/systems/kafka/broker.h"
#include "models/systems/kafka/broker_poller.h"
#include "models/systems/kafka/cluster_tracker.h"

namespace hw::kafka {

/// Turns a Kafka cluster's readings into Updates.
class Tracker {
public:
    explicit Tracker(Rules rules) : m_rules(rules) {}

    Update track(const Reading& reading, Instant now);
    /// A function that gives the samples of past Readings, taken oldest first.
    auto recall() const {
        return [past = Tracker(m_rules)](const Reading& reading, Instant time) mutable {
            return past.track(reading, time).samples;
        };
    }

    QByteArray save() const { return codec::encode(m_memory); }
    void restore(const QByteArray& memory) { m_memory = codec::decode<Memory>(memory).value_or(Memory{}); }

private:
    /// A count of dead threads when it was last reported.
    struct Sighting {
        qint64 dead = 0;
        Instant time;

        void fields(auto& field) { field("dead", dead)("time", time); }
    };
    struct Known {
        Broker broker;
        QHash<QString, Sighting> sightings;
        QHash<QString, Instant> aboveSince;

        void fields(auto& field) { field("broker", broker)("sightings", sightings)("above_since", aboveSince); }
    };
    struct Memory {
        static constexpr int version = 1;

        QHash<QString, Known> brokers;
        ClusterTracker cluster;

        void fields(auto& field) { field("brokers", brokers)("cluster", cluster); }
    };

    static void followDeaths(const QString& name, Known& known, Update& update);
    QList<BrokerReading> missedBrokers(const Reading& reading, Instant now) const;
    PipelineSummary trackBroker(const BrokerReading& reading, Update& update);

    Rules m_rules;
    Memory m_memory;
    RecordSender<Broker> m_sender;
};

} // namespace hw::kafka
