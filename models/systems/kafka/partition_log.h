#pragma once

#include "models/core/marks.h"
#include "models/systems/kafka/cluster_reading.h"

namespace hw::kafka {

/// How one partition has grown, and been cut, while it was watched.
struct PartitionLog {
    Marks ends;
    qint64 end = 0;
    /// Nothing until it has been needed.
    std::optional<qint64> start;
    /// Its end was read at this poll.
    bool current = false;
    /// Messages a second: of late, and at the fastest of late.
    double rate = 0;
    double fastest = 0;
    /// How many messages retention has been seen to leave at the least, less one cut's worth.
    std::optional<qint64> surelyKept;
    /// The lowest position of any group at this poll.
    qint64 slowest = 0;

    void follow(qint64 newEnd, std::optional<qint64> newStart, Instant time);

private:
    std::optional<Instant> m_readAt;
    bool m_startIsCurrent = false;
};

using PartitionLogs = QHash<PartitionId, PartitionLog>;

/// Brings the logs up to date, and drops those of partitions that are gone.
void followPartitions(const ClusterReading& reading, PartitionLogs& logs);

} // namespace hw::kafka
