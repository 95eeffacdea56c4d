#pragma once

#include "models/systems/kafka/broker_metrics.h"
#include "models/systems/kafka/cluster_reading.h"
#include "models/systems/kafka/key_names.h"
#include "models/text/json.h"

namespace hw::kafka {

struct BrokerReading {
    QString name;
    /// `log.cleaner.threads`, if the workspace gives it.
    std::optional<qint64> cleanerThreads;
    Result<BrokerMetrics> metrics;
};

/// What one poll of a cluster learned.
struct Reading {
    QList<BrokerReading> brokers;
    /// Why brokers, or some of their figures, may be missing.
    QStringList problems;
    /// The brokers were found rather than listed, so one that is absent may have crashed.
    bool discovered = false;
    /// Nothing unless the source has a `kafka` block.
    std::optional<Result<ClusterReading>> cluster;
};

/// The `cleaner_threads` of a source or of one of its brokers.
inline Result<std::optional<qint64>> cleanerThreadsIn(const QJsonObject& keys) {
    const auto threads = integerOf(keys.value(key::cleanerThreads));
    if (keys.contains(key::cleanerThreads) && (!threads || *threads < 0 || *threads > 10'000))
        return invalid("cleaner_threads must be a whole number: the broker's log.cleaner.threads");
    return threads;
}

} // namespace hw::kafka
