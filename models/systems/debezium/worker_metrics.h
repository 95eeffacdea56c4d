#pragma once

#include "models/clients/jolokia/jolokia.h"
#include "models/core/clock.h"

#include <QSet>

/// The figures that a Connect worker's JMX has: Debezium's, by topic prefix, and Connect's own, by Connect's name.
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

    bool lagFrozen() const { return EventLag{lag, sinceLastEvent}.frozen(); }
    bool operator==(const StreamingMetrics&) const = default;
    void fields(auto& field) {
        field("lag", lag)("since_event", sinceLastEvent)("queue", queueUsed)("connected", connected);
        field("rows", snapshotRows)("databases", databases)("queued", queued)("tasks", streamingTasks);
        field("changes", changes)("other_tables", seesOtherTables)("binlog", readsBinlog);
        field("snapshot_running", snapshotRunning);
    }
};

/// What Connect counts of one source task. The counts start again when Connect restarts the task.
struct TaskMetrics {
    QString state; ///< As the REST API spells it.
    /// Records taken from Debezium. Nothing if the task has no such bean, as a sink's has not.
    std::optional<qint64> polled;
    /// Those that Kafka has acknowledged, and those that it has yet to. Both move a whole batch at a time.
    qint64 written = 0;
    qint64 inFlight = 0;
    /// Records that failed and were not tried again.
    qint64 failed = 0;
    std::optional<Instant> lastFailure;
    /// From the task's producer: answers from Kafka of any kind, and records that it sent and did not get back.
    std::optional<qint64> responses;
    qint64 accepted = 0;
    bool throttled = false;
};

/// By the task's number.
using Tasks = QMap<QString, TaskMetrics>;

/// Connect's own beans, from every worker that was read.
struct WorkerMetrics {
    /// By Connect's name. A task is here only if it runs on one of these workers.
    QMap<QString, Tasks> tasks;
    /// As `worker_id` in a connector's status.
    QSet<QString> workerIds;
    /// The connectors whose class is Debezium's.
    QSet<QString> debeziumConnectors;
};

QList<jolokia::Query> workerQueries();
WorkerMetrics workerMetricsIn(const QList<jolokia::Bean>& beans);
/// By topic prefix. Any bean of Debezium's gives its connector an entry.
QMap<QString, StreamingMetrics> streamingMetricsIn(const QList<jolokia::Bean>& beans);

} // namespace hw::debezium
