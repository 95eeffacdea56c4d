#include "models/systems/kafka/reassignments.h"

namespace hw::kafka {
namespace {

QString keyOf(const PartitionId& id) {
    return id.topic + '/' + QString::number(id.number);
}

} // namespace

void Reassignments::follow(const ClusterLayout& layout, Instant now) {
    // In a long gap a reassignment can end, and one of its replicas then fall behind.
    constexpr Duration longestGap = 10min;
    if (m_seen && now - *m_seen > longestGap)
        m_replicasBefore.clear();

    QMap<QString, qint64> underWay;
    for (auto topic = layout.topics.begin(); topic != layout.topics.end(); ++topic) {
        for (int number = 0; number < topic->size(); ++number) {
            const ClusterLayout::Partition& partition = topic->at(number);
            if (!partition.lacksReplica())
                continue;
            const PartitionId id{topic.key(), number};
            std::optional<qsizetype> before = replicasBefore(id);
            if (const ClusterLayout::Partition* last = m_lastLayout.find(id); last && !before)
                before = last->replicas.size();
            if (before && *before < partition.replicas.size())
                underWay.insert(keyOf(id), *before);
        }
    }
    m_replicasBefore = underWay;
    m_seen = underWay.isEmpty() ? std::nullopt : std::optional(now);
    m_lastLayout = layout;
}

std::optional<qsizetype> Reassignments::replicasBefore(const PartitionId& id) const {
    const auto found = m_replicasBefore.constFind(keyOf(id));
    return found == m_replicasBefore.cend() ? std::nullopt : std::optional<qsizetype>(*found);
}

} // namespace hw::kafka
