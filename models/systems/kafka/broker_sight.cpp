#include "models/systems/kafka/broker_sight.h"

#include "models/text/wording.h"

#include <array>

namespace hw::kafka {
namespace {

using Reported = BrokerMetrics;

/// Why a broker's threads cannot be judged.
struct Gap {
    QString note;
    QString nextStep;
};

QString stepForUnread(const Failure& failure) {
    switch (failure.kind) {
    case Failure::Kind::Refused:
    case Failure::Kind::Forbidden: return "Correct the login for the broker's metrics in the source's settings.";
    case Failure::Kind::NotFound: return "Check the broker's metrics address, and that the broker still exists.";
    case Failure::Kind::Unreachable: return "Check that the broker is running, and that its metrics port is open.";
    default: return "Check that the broker is still in use, and then its metrics agent.";
    }
}

/// A KRaft controller has no replicas and no logs to clean, so it has none of these threads.
bool isOnlyAController(const Broker& broker, const QStringList& everReported) {
    return everReported.isEmpty() && broker.figures.size() == 1 && broker.figure(Reported::offlinePartitions);
}

std::optional<Gap> gapInThreadCounts(const BrokerReading& reading, const Broker& broker,
                                     const QStringList& everReported) {
    const bool noFetchers = !broker.figure(Reported::deadFetchers);
    const bool noCleaners = !broker.figure(Reported::deadCleaners) && reading.cleanerThreads != 0;
    if (noFetchers && everReported.contains(Reported::deadFetchers))
        return Gap{"its fetcher metrics have vanished, so the broker may be starting or stopping",
                   "Read the broker's server.log to see whether it is starting or stopping."};
    if (noCleaners && everReported.contains(Reported::deadCleaners))
        return Gap{"its cleaner metrics have vanished, so the broker may be starting or stopping. On Kafka 3.6 to "
                   "3.8, a dynamic change to the cleaner's settings also removes them",
                   "If the broker is not starting or stopping, restart it to bring the cleaner's metrics back."};
    if (noFetchers)
        return Gap{"it reports no DeadThreadCount, so a dead fetcher would not show",
                   "Add kafka.server:type=ReplicaFetcherManager to the exporter's rules. Kafka has the count "
                   "from version 2.4."};
    if (noCleaners)
        return Gap{"it reports no cleaner metrics, so a dead cleaner would not show",
                   "If log.cleaner.enable is false, set cleaner_threads to 0. Otherwise add "
                   "kafka.log:type=LogCleaner to the exporter's rules."};
    return std::nullopt;
}

QStringList blindSpotsOf(const BrokerReading& reading, const Broker& broker) {
    struct Needed {
        const char* figure;
        const char* shows;
        const char* bean;
        bool ofCleaner;
    };
    static constexpr std::array needed{
        Needed{Reported::underReplicated, "under-replicated partitions", "UnderReplicatedPartitions", false},
        Needed{Reported::underMinInSync, "refused writes", "UnderMinIsrPartitionCount", false},
        Needed{Reported::failedPartitions, "partitions that a fetcher dropped", "FailedPartitionsCount", false},
        Needed{Reported::offlineLogDirectories, "failed disks", "OfflineLogDirectoryCount", false},
        Needed{Reported::secondsSinceClean, "a hung cleaner", "time-since-last-run-ms", true},
        Needed{Reported::uncleanablePartitions, "uncleanable partitions", "uncleanable-partitions-count", true}};
    QStringList hidden;
    QStringList beans;
    for (const Needed& each : needed) {
        if (broker.figure(each.figure) || (each.ofCleaner && reading.cleanerThreads == 0))
            continue;
        hidden << each.shows;
        beans << each.bean;
    }
    if (hidden.isEmpty())
        return {};
    return {QString("The broker's metrics do not show %1. Add %2 to the exporter's rules.")
                .arg(hidden.join(", "), beans.join(", "))};
}

} // namespace

void describeSight(const BrokerReading& reading, const Broker& broker, const QStringList& everReported,
                   PipelineSummary& summary) {
    summary.health = Health::Unknown;
    if (!reading.metrics) {
        summary.note = reading.metrics.error().message;
        summary.nextStep = stepForUnread(reading.metrics.error());
    } else if (isOnlyAController(broker, everReported)) {
        summary.health = Health::Ok;
        summary.evidence = "It has only a controller's metrics, and its count of offline partitions was read.";
    } else if (const auto gap = gapInThreadCounts(reading, broker, everReported)) {
        summary.note = gap->note;
        summary.nextStep = gap->nextStep;
    } else {
        summary.health = Health::Ok;
        summary.evidence = "Its counts of dead threads were read at the last poll.";
        summary.blindSpots = blindSpotsOf(reading, broker);
    }
}

void addUnreadBrokers(const QList<BrokerReading>& brokers, const QStringList& doubts, Update& update) {
    constexpr qsizetype mostNamed = 3;
    if (!doubts.isEmpty())
        update.addUnread({.id = "prometheus",
                          .summary = "Prometheus's answer about the brokers cannot be fully trusted",
                          .cause = doubts.mid(0, mostNamed).join("; "),
                          .hides = "A broker, or some of its figures, may be missing.",
                          .nextStep = "Run the source's selector in Prometheus, and check what comes back."});

    QStringList unread;
    bool controllerSeen = false;
    for (const BrokerReading& broker : brokers) {
        if (broker.metrics) {
            controllerSeen = controllerSeen || broker.metrics->gauges.contains(Reported::offlinePartitions);
            continue;
        }
        unread << broker.name;
        if (unread.size() <= mostNamed)
            update.addUnread({.id = "broker " + broker.name,
                              .summary = "Broker " + broker.name + " cannot be read",
                              .cause = "broker " + broker.name + ": " + broker.metrics.error().message,
                              .hides = "Its threads, its disks and the partitions that it leads are not known.",
                              .nextStep = stepForUnread(broker.metrics.error()),
                              .pipelines = {broker.name}});
    }
    if (const QStringList rest = unread.mid(mostNamed); !rest.isEmpty())
        update.addUnread({.id = "more brokers",
                          .summary = counted(rest.size(), "more broker") + " cannot be read",
                          .cause = "and " + counted(rest.size(), "more broker"),
                          .hides = "Their threads, their disks and the partitions that they lead are not known.",
                          .nextStep = "Check the network between Highwater and the brokers.",
                          .pipelines = rest});

    if (!unread.isEmpty() && unread.size() == brokers.size())
        update.health = Health::Unknown;
    if (unread.isEmpty() && !controllerSeen)
        update.blindSpots << "Offline partitions cannot be seen, because only a controller reports them. Add the "
                             "controllers to the source, and OfflinePartitionsCount to their exporter's rules.";
}

} // namespace hw::kafka
