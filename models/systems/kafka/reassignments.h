#pragma once

#include "models/clients/kafka/cluster_client.h"

namespace hw::kafka {

/// The partitions that are copying to a new replica. Metadata lists a new replica like any other, so only the poll
/// before shows that it is new.
class Reassignments {
public:
    void follow(const ClusterLayout& layout, Instant now);
    /// How many replicas it had before. Nothing, unless it is copying to a new one.
    std::optional<qsizetype> replicasBefore(const PartitionId& id) const;

    void fields(auto& field) { field("replicas_before", m_replicasBefore)("seen", m_seen); }

private:
    ClusterLayout m_lastLayout;
    /// By "topic/number".
    QMap<QString, qint64> m_replicasBefore;
    /// When any was last seen.
    std::optional<Instant> m_seen;
};

} // namespace hw::kafka
