#include "models/systems/kafka/layout_rules.h"

#include "models/systems/kafka/broker_metrics.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

struct BrokerLoad {
    qint64 replicas = 0;
    /// Of the partitions that it has a replica of, those with no leader; and of those that it leads, those that
    /// lack a replica.
    qint64 offline = 0;
    qint64 underReplicated = 0;
    QStringList offlineTopics;
};

QMap<int, BrokerLoad> loadsIn(const ClusterLayout& layout) {
    QMap<int, BrokerLoad> loads;
    for (const int id : layout.brokers.keys())
        loads[id];
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (const ClusterLayout::Partition& partition : *topic) {
            if (partition.leader && partition.inSync < partition.replicas.size())
                ++loads[*partition.leader].underReplicated;
            for (const int replica : partition.replicas) {
                BrokerLoad& load = loads[replica];
                ++load.replicas;
                load.offline += partition.leader ? 0 : 1;
                if (!partition.leader && !load.offlineTopics.contains(topic.key()))
                    load.offlineTopics << topic.key();
            }
        }
    }
    return loads;
}

QString offlineText(const BrokerLoad& load) {
    constexpr qsizetype mostNamed = 3;
    QString topics = load.offlineTopics.mid(0, mostNamed).join(", ");
    if (load.offlineTopics.size() > mostNamed)
        topics += " and " + counted(load.offlineTopics.size() - mostNamed, "more topic");
    return QString(
               "That leaves %1 with no leader, in %2. Clients cannot read or write a partition that has no leader.")
        .arg(counted(load.offline, "partition"), topics);
}

Diagnosis brokerDown(const QString& name, const BrokerLoad& load) {
    Diagnosis diagnosis{.severity = load.offline > 0 ? rule::brokerDown.severity : Health::Warning,
                        .summary = "Broker " + name + " is down",
                        .evidence = "The cluster no longer lists it, and it holds " +
                                    counted(load.replicas, "replica") + ". ",
                        .nextStep = "Start broker " + name + '.'};
    diagnosis.evidence += load.offline > 0 ? offlineText(load) : "Other brokers lead all of its partitions.";
    return diagnosis;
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
                      {BrokerMetrics::offlinePartitions, load.offline}};
    summary.glance = {
        .series = BrokerMetrics::underReplicated, .seriesTitle = "partitions under-replicated", .calmBelow = 2};
    return summary;
}

} // namespace

void judgeLayout(const ClusterLayout& layout, bool listAll, Update& update) {
    const QMap<int, BrokerLoad> loads = loadsIn(layout);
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
        const bool offline = load->offline > 0 && !anyDown && !controllerSpeaks;
        const bool underReplicated = load->underReplicated > 0 && !leadersSpeak;
        auto summary = std::ranges::find(update.pipelines, name, &PipelineSummary::id);
        if (summary == update.pipelines.end()) {
            if (!listAll && !down && !offline && !underReplicated) {
                update.ended << name;
                continue;
            }
            summary = update.pipelines.insert(summary, summaryFromLayout(name, *load));
            update.samples << Sample{name, BrokerMetrics::underReplicated, load->underReplicated}
                           << Sample{name, BrokerMetrics::offlinePartitions, load->offline};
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
                .summary = "Broker " + name + " holds " + counted(load->offline, "offline partition"),
                .evidence = "Every broker is up, but no replica that is in sync can lead. " + offlineText(*load),
                .nextStep = "Check that broker's disks and its server.log."};
            update.judge(rule::offlinePartitions, name, offline ? std::optional(diagnosis) : std::nullopt);
        }
        if (!leadersSpeak) {
            const Diagnosis diagnosis{.severity = rule::underReplicated.severity,
                                      .summary = "Broker " + name + " leads " +
                                                 counted(load->underReplicated, "under-replicated partition"),
                                      .evidence = "The cluster's metadata shows replicas that are not in sync.",
                                      .nextStep = "Look for a broker that is down or has a dead fetcher."};
            update.judge(rule::underReplicated, name, underReplicated ? std::optional(diagnosis) : std::nullopt);
        }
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
            state.underReplicated += partition.leader && partition.inSync < partition.replicas.size() ? 1 : 0;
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
