#pragma once

#include "models/systems/kafka/cluster_reading.h"

namespace hw::kafka {

/// Finds out what it means that some partitions have a replica out of sync. It blocks.
class ReplicaSurvey {
public:
    /// Fills in the reading's `minInSync`.
    void take(ClusterClient& client, Instant now, ClusterReading& reading);

private:
    QHash<QString, qsizetype> m_minInSync;
    Instant m_minInSyncAt;
};

/// The brokers that the cluster lists, and that do not answer about a partition which they lead.
QList<int> findSilentBrokers(ClusterClient& client, const ClusterLayout& layout);

} // namespace hw::kafka
