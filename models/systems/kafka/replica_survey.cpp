#include "models/systems/kafka/replica_survey.h"

namespace hw::kafka {

void ReplicaSurvey::take(ClusterClient& client, Instant now, ClusterReading& reading) {
    constexpr Duration askEvery = 15s;
    QStringList lacking;
    const auto& topics = reading.layout.topics;
    for (auto topic = topics.begin(); topic != topics.end(); ++topic) {
        if (std::ranges::any_of(*topic, &ClusterLayout::Partition::lacksReplica))
            lacking << topic.key();
    }
    if (!lacking.isEmpty() && std::chrono::abs(now - m_minInSyncAt) >= askEvery) {
        m_minInSyncAt = now;
        m_minInSync.insert(client.minInSync(lacking));
        m_minInSync.removeIf([&](const auto& each) { return !topics.contains(each.key()); });
    }
    reading.minInSync = m_minInSync;
}

QList<int> findSilentBrokers(ClusterClient& client, const ClusterLayout& layout) {
    QMap<int, PartitionId> oneEach;
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (int number = 0; number < topic->size(); ++number) {
            if (const std::optional<int> leader = topic->at(number).leader; leader && !oneEach.contains(*leader))
                oneEach.insert(*leader, {topic.key(), number});
        }
    }
    Offsets wanted;
    for (const PartitionId& id : std::as_const(oneEach))
        wanted.insert(id, ClusterClient::atEnd);
    const Offsets answered = client.offsetsAt(wanted);
    oneEach.removeIf([&](const auto& each) { return answered.contains(each.value()); });
    return oneEach.keys();
}

} // namespace hw::kafka
