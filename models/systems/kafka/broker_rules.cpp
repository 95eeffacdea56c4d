#include "models/systems/kafka/broker_rules.h"

#include "models/systems/kafka/broker_metrics.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

using Gauge = BrokerMetrics;

Diagnosis deadThread(const QString& name, const Broker& broker, const Death& death, qint64 dead, Instant now) {
    const auto utc = [now](Instant time) { return datedText(time, Zone::Utc, now); };
    const QString when =
        death.after ? QString("The thread died between the polls at %1 and %2 UTC.")
                          .arg(utc(*death.after), utc(death.before))
                    : QString("The thread was already dead at the first poll, at %1 UTC.").arg(utc(death.before));
    const bool fetcher = death.thread == Death::Thread::Fetcher;
    QString follows = "Its replicas stop copying and drop out of sync, which their leaders report as "
                      "under-replicated partitions.";
    if (!fetcher)
        follows =
            broker.count(Gauge::aliveCleaners) > 0
                ? "The other cleaners carry on, more slowly."
                : "With no cleaner, compacted topics, __consumer_offsets among them, grow until the disk is full.";
    return Diagnosis{
        .summary = QString("Broker %1 has %2")
                       .arg(name, dead == 1 ? "a dead " + death.threadName()
                                            : counted(dead, "dead " + death.threadName())),
        .evidence = when + ' ' + follows,
        .nextStep =
            QString("Save this broker's %1 now, before it rolls over: the cause is only there. Then %2.")
                .arg(fetcher ? "server.log" : "log-cleaner.log",
                     fetcher ? "restart the broker" : "change any dynamic cleaner setting, or restart the broker")};
}

QString refusalText(std::optional<qint64> underMinInSync) {
    if (!underMinInSync)
        return " Its metrics lack UnderMinIsrPartitionCount, so Highwater cannot tell whether writes are refused.";
    if (*underMinInSync == 0)
        return {};
    return " It refuses writes with acks=all to " + counted(*underMinInSync, "partition") +
           " below min.insync.replicas.";
}

/// Kafka does not count a replica that a reassignment is filling as missing, though writes may need it.
bool refusesWithNoReplicaMissing(const Broker& broker) {
    return broker.count(Gauge::underMinInSync) > 0 && broker.count(Gauge::underReplicated) <= 0;
}

/// The gauge that decides on under-replication. Refused writes that only their own gauge showed are not seen to end
/// when that gauge goes missing.
const char* replicationGauge(const Broker& broker, QHash<QString, Instant>& aboveSince, Instant now) {
    if (refusesWithNoReplicaMissing(broker))
        aboveSince.insert(Gauge::underMinInSync, aboveSince.value(Gauge::underMinInSync, now));
    else if (broker.figure(Gauge::underMinInSync) || broker.count(Gauge::underReplicated) > 0)
        aboveSince.remove(Gauge::underMinInSync);
    return aboveSince.contains(Gauge::underMinInSync) ? Gauge::underMinInSync : Gauge::underReplicated;
}

Diagnosis underReplication(const QString& subject, const Broker& broker, qint64 count) {
    const std::optional<qint64> refusing = broker.count(Gauge::underMinInSync);
    Diagnosis diagnosis{.severity = refusing > 0 ? Health::Critical : rule::underReplicated.severity};
    if (refusesWithNoReplicaMissing(broker)) {
        diagnosis.summary = subject + " leads " + counted(count, "partition") + " below min.insync.replicas";
        diagnosis.evidence = "It refuses writes with acks=all to those, but reports no replica as missing.";
        diagnosis.nextStep =
            "If a reassignment is adding replicas, raise its throttle or cancel it. Otherwise look "
            "for a topic that has fewer replicas than its min.insync.replicas.";
    } else {
        diagnosis.summary = subject + " leads " + counted(count, "under-replicated partition");
        diagnosis.evidence =
            "The leader reports this, but the cause is usually on a follower." + refusalText(refusing);
        diagnosis.nextStep = "Look for a broker that is down or has a dead fetcher.";
    }
    return diagnosis;
}

} // namespace

bool judgeBroker(const QString& name, const Broker& broker, const Rules& rules, QHash<QString, Instant>& aboveSince,
                 Update& update) {
    bool troubled = false;
    const auto above = [&](const Rule& rule, const char* gauge, double limit, const auto& diagnose,
                           std::optional<Instant> since = {}) {
        const auto value = broker.figure(gauge);
        // A gauge that is absent says nothing, so its rule stays as it was.
        if (!value)
            return;
        if (*value <= limit) {
            update.judge(rule, name, std::nullopt, since);
            aboveSince.remove(rule.idText());
            return;
        }
        Diagnosis diagnosis = diagnose(qRound64(*value));
        diagnosis.severity = worst(diagnosis.severity, rule.severity);
        update.judge(rule, name, diagnosis, since);

        // A blip does not make a broker degraded, any more than it opens a finding.
        const Instant from = aboveSince.value(rule.idText(), update.time);
        aboveSince.insert(rule.idText(), from);
        if (rule.timing != Condition::Timing::Held || rules.oneOff || update.time - from >= rules.openAfter)
            troubled = true;
    };
    const QString subject = "Broker " + name;

    for (const auto thread : {Death::Thread::Fetcher, Death::Thread::Cleaner}) {
        const auto latest = std::find_if(broker.deaths.crbegin(), broker.deaths.crend(),
                                         [thread](const Death& each) { return each.thread == thread; });
        const Death death = latest == broker.deaths.crend() ? Death{thread, {}, update.time} : *latest;
        const bool fetcher = thread == Death::Thread::Fetcher;
        const Rule& rule = fetcher ? rule::deadFetcher : rule::deadCleaner;
        const char* gauge = fetcher ? Gauge::deadFetchers : Gauge::deadCleaners;
        const auto diagnose = [&](qint64 dead) { return deadThread(name, broker, death, dead, update.time); };
        above(rule, gauge, 0, diagnose, death.before);
    }
    // An idle cleaner wakes every 15 s. When all are dead, that finding says it better.
    const bool allDead = broker.count(Gauge::deadCleaners) > 0 && broker.count(Gauge::aliveCleaners) <= 0;
    const double idleLimit =
        allDead ? qInf() : toSeconds(std::max<Duration>(rules.stalledAfter.value_or(10min), 30s));
    above(rule::cleanerNotRunning, Gauge::secondsSinceClean, idleLimit, [&](qint64 seconds) {
        return Diagnosis{
            .summary = subject + "'s log cleaner has not run for " + roughly(std::chrono::seconds(seconds)),
            .evidence = "The cleaner thread is alive, so it is either hung or busy with one very long compaction.",
            .nextStep = "Read log-cleaner.log, and take a thread dump before any restart."};
    });
    above(rule::uncleanablePartitions, Gauge::uncleanablePartitions, 0, [&](qint64 count) {
        const auto bytes = broker.figure(Gauge::uncleanableBytes);
        return Diagnosis{.summary = subject + " has " + counted(count, "uncleanable partition"),
                         .evidence = "The log cleaner hit an error on these partitions, and does not compact them "
                                     "until the broker restarts." +
                                     (bytes ? " They hold " + measured(*bytes / 1e6) + " MB to clean." : QString()),
                         .nextStep = "Find the partitions and the error in log-cleaner.log."};
    });
    above(rule::failedPartitions, Gauge::failedPartitions, 0, [&](qint64 count) {
        return Diagnosis{.summary = subject + " has stopped fetching " + counted(count, "partition"),
                         .evidence = "The replica fetcher is alive, but stopped fetching these partitions after an "
                                     "error. It fetches them again only when their leader changes.",
                         .nextStep = "Find the error in server.log; then move the leaders or restart the broker."};
    });
    above(rule::underReplicated, replicationGauge(broker, aboveSince, update.time), 0,
          [&](qint64 count) { return underReplication(subject, broker, count); });
    above(rule::offlinePartitions, Gauge::offlinePartitions, 0, [&](qint64 count) {
        return Diagnosis{.summary = subject + ", as controller, reports " + counted(count, "offline partition"),
                         .evidence = "These partitions have no leader, so clients cannot read or write them.",
                         .nextStep = "Bring back the brokers that hold their replicas."};
    });
    above(rule::offlineLogDirectory, Gauge::offlineLogDirectories, 0, [&](qint64 count) {
        return Diagnosis{.summary = QString("%1 has lost %2 of its log directories").arg(subject, grouped(count)),
                         .evidence = "The replicas in those directories are offline, usually after a disk error.",
                         .nextStep = "Check the disk, then restart the broker."};
    });
    return troubled;
}

} // namespace hw::kafka
