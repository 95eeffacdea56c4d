#include "models/flows/topic_index.h"

namespace hw {
namespace {

void addTopic(const TopicState& topic, TopicState& total) {
    total.partitions += topic.partitions;
    total.offline += topic.offline;
    total.underReplicated += topic.underReplicated;
    if (topic.retention)
        total.retention = std::min(*topic.retention, total.retention.value_or(*topic.retention));
    if (topic.rate)
        total.rate = total.rate.value_or(0) + *topic.rate;
}

} // namespace

void TopicIndex::take(const Verdict& verdict) {
    if (!verdict.status.listing.follows) {
        remove(verdict.source);
        return;
    }
    Source& source = m_sources[verdict.source];
    source.outOfSight = verdict.status.readable == Health::Unknown;
    for (const Record& record : verdict.update.records) {
        if (const auto* topic = record.as<TopicState>())
            source.topics.insert(record.key(), *topic);
        else if (record.is<TopicState>())
            source.topics.remove(record.key());
    }
}

std::optional<TopicIndex::Total> TopicIndex::among(const FlowMap& map, const QList<Endpoint>& endpoints) const {
    if (m_sources.isEmpty())
        return std::nullopt;
    Total total;
    for (const Endpoint& endpoint : endpoints) {
        const QStringList sources =
            endpoint.kind == Endpoint::Kind::Topic ? map.sourcesAt(endpoint) : QStringList();
        const auto id =
            std::ranges::find_if(sources, [this](const QString& each) { return m_sources.contains(each); });
        if (id == sources.end())
            continue;
        const Source& source = *m_sources.constFind(*id);
        total.source = *id;
        total.outOfSight = source.outOfSight;
        for (auto topic = source.topics.lowerBound(endpoint.name);
             topic != source.topics.end() && endpoint.covers(topic.key()); ++topic) {
            ++total.topics;
            addTopic(*topic, total.state);
        }
    }
    return total.topics > 0 ? std::optional(total) : std::nullopt;
}

} // namespace hw
