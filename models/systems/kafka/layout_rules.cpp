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
};

void countUnderReplicated(const ClusterReading& reading, const QString& topic,
                          const ClusterLayout::Partition& partition, QMap<int, BrokerLoad>& loads) {
    for (const int replica : partition.replicas) {
        const bool leads = replica == partition.leader;
        if (!leads && reading.layout.brokers.contains(replica))
            continue;
        BrokerLoad& load = loads[replica];
        load.underReplicated += leads ? 1 : 0;
        if (!reading.minInSync.contains(topic))
            load.mayRefuse = true;
        else if (partition.inSync < reading.minInSync[topic])
            load.refusing.add(topic);
    }
}

QMap<int, BrokerLoad> loadsIn(const ClusterReading& reading) {
    const ClusterLayout& layout = reading.layout;
    QMap<int, BrokerLoad> loads;
    for (const int id : layout.brokers.keys())
        loads[id];
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            if (reading.isUnderReplicated({topic.key(), number}, partition))
                countUnderReplicated(reading, topic.key(), partition, loads);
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

Diagnosis underReplication(const QString& name, const BrokerLoad& load) {
    return {.severity = load.refusing.count > 0 ? Health::Critical : rule::underReplicated.severity,
            .summary = "Broker " + name + " leads " + counted(load.underReplicated, "under-replicated partition"),
            .evidence = "The cluster's metadata shows replicas that are not in sync." + refusalText(load),
            .nextStep = "Look for a broker that is down or has a dead fetcher. A reassignment that began before "
                        "Highwater watched looks the same, and ends by itself."};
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

void judgeLayout(const ClusterReading& reading, bool listAll, Update& update) {
    const ClusterLayout& layout = reading.layout;
    const QMap<int, BrokerLoad> loads = loadsIn(reading);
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
        const bool underReplicated = load->underReplicated > 0 && !leadersSpeak;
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
        if (!leadersSpeak)
            update.judge(rule::underReplicated, name,
                         underReplicated ? std::optional(underReplication(name, *load)) : std::nullopt);
    }
}

QHash<QString, TopicState> topicStates(const ClusterReading& reading, const PartitionLogs& logs) {
    QHash<QString, TopicState> states;
    for (auto topic = reading.layout.topics.begin(); topic != reading.layout.topics.end(); ++topic) {
        TopicState state{.partitions = topic->size(),
                         .replicas = topic->first().replicas.size(),
                         .retention = reading.retention.value(topic.key()).age};
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            state.offline += partition.leader ? 0 : 1;
            state.underReplicated += reading.isUnderReplicated({topic.key(), number}, partition) ? 1 : 0;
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
