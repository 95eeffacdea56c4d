#pragma once

#include "models/systems/kafka/cluster_reading.h"

namespace hw::kafka {

/// Finds out what it means that some partitions have a replica out of sync. It blocks.
class ReplicaSurvey {
public:
    /// Fills in the reading's `replicasBefore` and `minInSync`.
    void take(ClusterClient& client, Instant now, ClusterReading& reading);

private:
    void findReassignments(const ClusterLayout& layout);

    ClusterLayout m_lastLayout;
    /// For each partition that is copying to a new replica, how many replicas it had before.
    QHash<PartitionId, qsizetype> m_replicasBefore;
    QHash<QString, qsizetype> m_minInSync;
    Instant m_minInSyncAt;
};

/// The brokers that the cluster lists, and that do not answer about a partition which they lead.
QList<int> findSilentBrokers(ClusterClient& client, const ClusterLayout& layout);

} // namespace hw::kafka
