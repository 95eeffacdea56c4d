#include "models/systems/kafka/replica_survey.h"

namespace hw::kafka {
namespace {

bool lacksReplica(const ClusterLayout::Partition& partition) {
    return partition.inSync < partition.replicas.size();
}

} // namespace

void ReplicaSurvey::take(ClusterClient& client, Instant now, ClusterReading& reading) {
    constexpr Duration askEvery = 15s;
    findReassignments(reading.layout);
    reading.replicasBefore = m_replicasBefore;

    QStringList lacking;
    const auto& topics = reading.layout.topics;
    for (auto topic = topics.begin(); topic != topics.end(); ++topic) {
        if (std::ranges::any_of(*topic, lacksReplica))
            lacking << topic.key();
    }
    if (!lacking.isEmpty() && std::chrono::abs(now - m_minInSyncAt) >= askEvery) {
        m_minInSyncAt = now;
        m_minInSync.insert(client.minInSync(lacking));
        m_minInSync.removeIf([&](const auto& each) { return !topics.contains(each.key()); });
    }
    reading.minInSync = m_minInSync;
}

/// Metadata lists a new replica like any other, so only the poll before shows that it is new.
void ReplicaSurvey::findReassignments(const ClusterLayout& layout) {
    const auto known = std::exchange(m_replicasBefore, {});
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            if (!lacksReplica(partition))
                continue;
            const PartitionId id{topic.key(), number};
            const ClusterLayout::Partition* last = m_lastLayout.find(id);
            if (!last)
                continue;
            if (const qsizetype before = known.value(id, last->replicas.size()); before < partition.replicas.size())
                m_replicasBefore.insert(id, before);
        }
    }
    m_lastLayout = layout;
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
