#include "models/systems/kafka/layout_rules.h"

#include "models/systems/kafka/broker_metrics.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

/// Some partitions, and the topics that they belong to.
struct PartitionTally {
    qint64 count = 0;
    QStringList topics;

    /// One topic's partitions must come one after another.
    void add(const QString& topic) {
        ++count;
        if (topics.isEmpty() || topics.last() != topic)
            topics << topic;
    }
    QString topicsText() const {
        constexpr qsizetype mostNamed = 3;
        const QString named = topics.mid(0, mostNamed).join(", ");
        return topics.size() > mostNamed ? named + " and " + counted(topics.size() - mostNamed, "more topic")
                                         : named;
    }
};

struct BrokerLoad {
    qint64 replicas = 0;
    /// Of the partitions that it has a replica of, those with no leader.
    PartitionTally offline;
    /// Of those that it leads, those that lack a replica.
    qint64 underReplicated = 0;
    /// Of those that it leads, or if it is down has a replica of, those below their min.insync.replicas; and
    /// whether that is unknown for any.
    PartitionTally refusing;
    bool mayRefuse = false;
    /// A partition that refuses writes is copying to a new replica.
    bool refusesWhileMoving = false;
};

/// As Kafka counts it, which is without a replica that a reassignment is still filling. But a new replica can
/// raise the number that a write needs, and then it counts.
bool isUnderReplicated(const PartitionId& id, const ClusterLayout::Partition& partition,
                       const ClusterReading& reading, const Reassignments& reassignments) {
    if (!partition.leader || !partition.lacksReplica())
        return false;
    return partition.inSync < reassignments.replicasBefore(id).value_or(partition.replicas.size()) ||
           partition.inSync < reading.minInSync.value(id.topic);
}

void countUnderReplicated(const ClusterReading& reading, const QString& topic,
                          const ClusterLayout::Partition& partition, bool isMoving, QMap<int, BrokerLoad>& loads) {
    for (const int replica : partition.replicas) {
        const bool leads = replica == partition.leader;
        if (!leads && reading.layout.brokers.contains(replica))
            continue;
        BrokerLoad& load = loads[replica];
        load.underReplicated += leads ? 1 : 0;
        if (!reading.minInSync.contains(topic)) {
            load.mayRefuse = true;
        } else if (partition.inSync < reading.minInSync[topic]) {
            load.refusing.add(topic);
            load.refusesWhileMoving = load.refusesWhileMoving || isMoving;
        }
    }
}

QMap<int, BrokerLoad> loadsIn(const ClusterReading& reading, const Reassignments& reassignments) {
    const ClusterLayout& layout = reading.layout;
    QMap<int, BrokerLoad> loads;
    for (const int id : layout.brokers.keys())
        loads[id];
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            const PartitionId id{topic.key(), number};
            if (isUnderReplicated(id, partition, reading, reassignments))
                countUnderReplicated(reading, id.topic, partition, reassignments.replicasBefore(id).has_value(),
                                     loads);
            for (const int replica : partition.replicas) {
                BrokerLoad& load = loads[replica];
                ++load.replicas;
                if (!partition.leader)
                    load.offline.add(topic.key());
            }
        }
    }
    return loads;
}

QString offlineText(const BrokerLoad& load) {
    return QString(
               "That leaves %1 with no leader, in %2. Clients cannot read or write a partition that has no leader.")
        .arg(counted(load.offline.count, "partition"), load.offline.topicsText());
}

/// Empty if all its partitions are known to take writes.
QString refusalText(const BrokerLoad& load) {
    if (load.refusing.count > 0)
        return QString(" Kafka refuses writes with acks=all to %1 below min.insync.replicas, in %2.")
            .arg(counted(load.refusing.count, "partition"), load.refusing.topicsText());
    return load.mayRefuse
               ? " Highwater cannot read min.insync.replicas, so it cannot tell whether writes are refused."
               : QString();
}

Diagnosis brokerDown(const QString& name, const BrokerLoad& load) {
    const bool harms = load.offline.count > 0 || load.refusing.count > 0;
    Diagnosis diagnosis{.severity = harms ? rule::brokerDown.severity : Health::Warning,
                        .summary = "Broker " + name + " is down",
                        .evidence = "The cluster no longer lists it, and it holds " +
                                    counted(load.replicas, "replica") + ". ",
                        .nextStep = "Start broker " + name + '.'};
    diagnosis.evidence += load.offline.count > 0 ? offlineText(load) : "Other brokers lead all of its partitions.";
    diagnosis.evidence += refusalText(load);
    return diagnosis;
}

QString stepForUnderReplication(const BrokerLoad& load) {
    if (load.refusesWhileMoving)
        return "A reassignment is adding replicas, and writes are refused until enough of them are in sync. Check "
               "that their brokers are up, and raise its throttle or cancel it.";
    if (load.refusing.count > 0)
        return "Look for a broker that is down or has a dead fetcher, or for a slow reassignment.";
    return "Look for a broker that is down or has a dead fetcher. A reassignment that began before Highwater "
           "watched looks the same, and ends by itself.";
}

Diagnosis underReplication(const QString& name, const BrokerLoad& load) {
    return {.severity = load.refusing.count > 0 ? Health::Critical : rule::underReplicated.severity,
            .summary = "Broker " + name + " leads " + counted(load.underReplicated, "under-replicated partition"),
            .evidence = "The cluster's metadata shows replicas that are not in sync." + refusalText(load),
            .nextStep = stepForUnderReplication(load)};
}

void describeSilence(PipelineSummary& summary) {
    summary.state = "unknown";
    summary.health = Health::Unknown;
    summary.note = "The cluster lists it, but it does not answer.";
    summary.nextStep = stepForSilentBroker;
    summary.evidence.clear();
}

bool hasCondition(const Update& update, const Rule& rule, const QString& pipeline) {
    return std::ranges::any_of(update.conditions, [&](const Condition& condition) {
        return condition.rule == rule.id && (pipeline.isEmpty() || condition.pipeline == pipeline);
    });
}

PipelineSummary summaryFromLayout(const QString& name, const BrokerLoad& load) {
    PipelineSummary summary{.id = name, .name = name, .state = "healthy", .health = Health::Ok};
    summary.note = summary.evidence = "The cluster lists it as up.";
    if (load.refusing.count > 0 || load.offline.count > 0) {
        summary.state = "degraded";
        summary.note = "The cluster lists it as up, but some of its partitions take no writes.";
    }
    summary.blindSpots
        << "A broker's threads and disks cannot be seen from outside. If you run the brokers, add their "
           "metrics under brokers.";
    summary.values = {{BrokerMetrics::underReplicated, load.underReplicated},
                      {BrokerMetrics::offlinePartitions, load.offline.count}};
    summary.glance = {
        .series = BrokerMetrics::underReplicated, .seriesTitle = "partitions under-replicated", .calmBelow = 2};
    return summary;
}

} // namespace

void judgeLayout(const ClusterReading& reading, const Reassignments& reassignments, bool listAll, Update& update) {
    const ClusterLayout& layout = reading.layout;
    const QMap<int, BrokerLoad> loads = loadsIn(reading, reassignments);
    const bool anyDown = loads.size() > layout.brokers.size();
    const bool controllerSpeaks = hasCondition(update, rule::offlinePartitions, {});
    const bool leadersSpeak = hasCondition(update, rule::underReplicated, {});
    // The controller only reports the offline partitions. The broker that is down is the one to start.
    for (Condition& condition : update.conditions) {
        if (anyDown && condition.rule == rule::offlinePartitions.id)
            condition.amendDiagnosis().role = Role::Symptom;
    }
    for (auto load = loads.begin(); load != loads.end(); ++load) {
        const QString name = QString::number(load.key());
        const bool down = !layout.brokers.contains(load.key());
        const bool offline = load->offline.count > 0 && !anyDown && !controllerSpeaks;
        // The metadata names the topics that refuse writes, and an exporter may not even count them.
        const bool metadataSpeaks = !leadersSpeak || (!down && load->refusing.count > 0);
        const bool underReplicated = load->underReplicated > 0 && metadataSpeaks;
        auto summary = std::ranges::find(update.pipelines, name, &PipelineSummary::id);
        if (summary == update.pipelines.end()) {
            if (!listAll && !down && !offline && !underReplicated) {
                update.ended << name;
                continue;
            }
            summary = update.pipelines.insert(summary, summaryFromLayout(name, *load));
            if (reading.silentBrokers.contains(load.key()))
                describeSilence(*summary);
            update.samples << Sample{name, BrokerMetrics::underReplicated, load->underReplicated}
                           << Sample{name, BrokerMetrics::offlinePartitions, load->offline.count};
        }

        update.judge(rule::brokerDown, name, down ? std::optional(brokerDown(name, *load)) : std::nullopt);
        if (down) {
            *summary = {.id = name,
                        .name = name,
                        .state = "down",
                        .health = Health::Warning,
                        .note = "The cluster no longer lists it.",
                        .values = summary->values,
                        .glance = summary->glance};
            summary->glance.headline = "Down";
            summary->patience = 24h;
        }
        if (!controllerSpeaks) {
            const Diagnosis diagnosis{
                .severity = rule::offlinePartitions.severity,
                .summary = "Broker " + name + " holds " + counted(load->offline.count, "offline partition"),
                .evidence = "Every broker is up, but no replica that is in sync can lead. " + offlineText(*load),
                .nextStep = "Check that broker's disks and its server.log."};
            update.judge(rule::offlinePartitions, name, offline ? std::optional(diagnosis) : std::nullopt);
        }
        if (!metadataSpeaks)
            continue;
        update.conditions.removeIf(
            [&](const Condition& each) { return each.rule == rule::underReplicated.id && each.pipeline == name; });
        update.judge(rule::underReplicated, name,
                     underReplicated ? std::optional(underReplication(name, *load)) : std::nullopt);
    }
}

QHash<QString, TopicState> topicStates(const ClusterReading& reading, const Reassignments& reassignments,
                                       const PartitionLogs& logs) {
    QHash<QString, TopicState> states;
    for (auto topic = reading.layout.topics.begin(); topic != reading.layout.topics.end(); ++topic) {
        TopicState state{.partitions = topic->size(),
                         .replicas = topic->first().replicas.size(),
                         .retention = reading.retention.value(topic.key()).age};
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            state.offline += partition.leader ? 0 : 1;
            state.underReplicated +=
                isUnderReplicated({topic.key(), number}, partition, reading, reassignments) ? 1 : 0;
            if (const auto log = logs.constFind({topic.key(), number}); log != logs.cend() && log->current)
                state.rate = state.rate.value_or(0) + log->rate;
        }
        // Rounded, so that a steady topic's record stays the same.
        if (state.rate)
            state.rate = *state.rate < 0.05 ? 0 : QString::number(*state.rate, 'g', 2).toDouble();
        if (!topic.key().startsWith("__") || state.health() != Health::Ok)
            states.insert(topic.key(), state);
    }
    return states;
}

} // namespace hw::kafka
