#pragma once

#include "models/core/clock.h"

#include <QMap>
#include <QString>

#include <optional>

namespace hw::debezium {

/// The lag of the last event, which stands still when there are none.
struct EventLag {
    std::optional<Duration> lag;
    std::optional<Duration> sinceLastEvent;

    bool frozen() const { return lag && sinceLastEvent && *sinceLastEvent > 1min; }
    bool operator==(const EventLag&) const = default;
    void fields(auto& field) { field("lag", lag)("since_event", sinceLastEvent); }
};

/// A connector's figures from Debezium's beans, over all its tasks.
struct StreamingMetrics {
    /// Of several databases, the worst of those that have had an event lately.
    std::optional<Duration> lag;
    std::optional<Duration> sinceLastEvent;
    std::optional<double> queueUsed; ///< 0 to 100
    std::optional<bool> connected;
    std::optional<qint64> snapshotRows;
    /// SQL Server reports each database apart.
    QMap<QString, EventLag> databases;
    /// The records in each task's queue, by the task's number.
    QMap<QString, qint64> queued;
    /// How many tasks say whether they are connected.
    qint64 streamingTasks = 0;
    /// Changes to captured tables since the tasks started, where Debezium tells them from others.
    std::optional<qint64> changes;
    /// Changes to other tables count as events too, so a recent event need not be one to deliver.
    bool seesOtherTables = false;
    /// MySQL and MariaDB measure their lag at every event of the binlog, captured or not.
    bool readsBinlog = false;
    bool snapshotRunning = false;
    /// Events that it could not read or had no schema for, since the tasks started.
    qint64 erroneousEvents = 0;

    bool lagFrozen() const { return EventLag{lag, sinceLastEvent}.frozen(); }
    bool operator==(const StreamingMetrics&) const = default;
    void fields(auto& field) {
        field("lag", lag)("since_event", sinceLastEvent)("queue", queueUsed)("connected", connected);
        field("rows", snapshotRows)("databases", databases)("queued", queued)("tasks", streamingTasks);
        field("changes", changes)("other_tables", seesOtherTables)("binlog", readsBinlog);
        field("snapshot_running", snapshotRunning)("erroneous", erroneousEvents);
    }
};

} // namespace hw::debezium
