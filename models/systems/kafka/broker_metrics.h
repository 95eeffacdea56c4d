#pragma once

#include "models/clients/http/sieve.h"
#include "models/core/result.h"

#include <QHash>
#include <QList>

namespace hw::jolokia {
struct Bean;
struct Query;
} // namespace hw::jolokia

namespace hw::kafka {

/// One broker's figures at one time, as it reports them. What it does not report is absent, never 0.
struct BrokerMetrics {
    /// By the names below.
    QHash<QString, double> gauges;
    /// How many fetcher threads have statistics. Those outlive a crash, so the dead are among them.
    qint64 fetchersEverRun = 0;

    static constexpr auto deadFetchers = "dead_fetchers";
    static constexpr auto deadCleaners = "dead_cleaners";
    /// These three were drafted in KIP-434 and never shipped; they are derived unless a broker has them.
    static constexpr auto aliveFetchers = "alive_fetchers";
    static constexpr auto aliveCleaners = "alive_cleaners";
    static constexpr auto cleanerLiveRate = "cleaner_live_rate";
    static constexpr auto failedPartitions = "failed_partitions";
    static constexpr auto maxLag = "max_lag";
    static constexpr auto secondsSinceClean = "seconds_since_clean";
    static constexpr auto uncleanablePartitions = "uncleanable_partitions";
    static constexpr auto uncleanableBytes = "uncleanable_bytes";
    static constexpr auto dirtyPercent = "dirty_percent";
    static constexpr auto underReplicated = "under_replicated_partitions";
    static constexpr auto underMinInSync = "under_min_isr_partitions";
    static constexpr auto offlinePartitions = "offline_partitions";
    static constexpr auto offlineLogDirectories = "offline_log_directories";

    /// What to ask Jolokia for.
    static QList<jolokia::Query> queries();
    static Result<BrokerMetrics> fromBeans(const QList<QList<jolokia::Bean>>& beans);
    /// From the Prometheus JMX exporter, under no rules or the official, Strimzi or Confluent ones, in any case.
    static Result<BrokerMetrics> fromExporter(const QByteArray& text);
    /// For a request to an exporter: drops what `fromExporter` would skip as it arrives.
    static Sieve exporterSieve();
    /// A regular expression for the names under which those rules export what is read here.
    static QString exporterNames();
};

} // namespace hw::kafka
