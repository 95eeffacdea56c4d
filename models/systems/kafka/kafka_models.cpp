#include "models/systems/kafka/kafka_models.h"

#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::kafka {

bool isGroup(const PipelineSummary& pipeline) {
    return pipeline.transit.isStage;
}

Cell GroupRow::cell(int column) const {
    const QJsonObject& values = summary->values;
    switch (column) {
    case Mark: return summary->health;
    case Name: return summary->name;
    case Status: return state();
    case Members: return cellOf(integerOf(values[u"members"]));
    case Lag: return cellOf(integerOf(values[u"lag_messages"]));
    case Waiting:
        if (!values[u"lag_seconds"].isDouble())
            return {};
        return Duration(
            std::chrono::seconds(static_cast<qint64>(std::clamp(values[u"lag_seconds"].toDouble(), 0.0, 1e9))));
    case Trend: return SeriesKey{source, summary->id, lagSecondsSeries};
    case CompleteUpTo: return cellOf(summary->transit.completeUpTo);
    default: return summary->glance.outlook;
    }
}

Cell TopicRow::cell(int column) const {
    switch (column) {
    case Mark: return health();
    case Name: return name;
    case Partitions: return partitions;
    case Replicas: return replicas;
    case Offline: return offline;
    case UnderReplicated: return underReplicated;
    case Rate: return rate ? Cell(measured(*rate)) : Cell();
    case Keeps: return retention ? Cell(roughly(*retention)) : Cell();
    default: return readers;
    }
}

void KafkaModels::apply(const Verdict& verdict) {
    Verdict part = verdict;
    part.update.pipelines.removeIf(isGroup);
    brokers.apply(part);
    part.update.pipelines = verdict.update.pipelines;
    part.update.pipelines.removeIf(std::not_fn(isGroup));
    groups.apply(part);

    QHash<QString, TopicState>& held = m_topics[verdict.source];
    receiveRecords(verdict.update.records, held);
    QList<TopicRow> rows;
    for (auto topic = held.cbegin(); topic != held.cend(); ++topic)
        rows << TopicRow{*topic, verdict.source, topic.key(), verdict.status.readable == Health::Unknown};
    topics.replace(verdict.source, std::move(rows));
}

void KafkaModels::forget(const QString& source) {
    brokers.forget(source);
    groups.forget(source);
    topics.replace(source, {});
    m_topics.remove(source);
}

} // namespace hw::kafka
