#pragma once

#include "models/clients/jolokia/jolokia.h"
#include "models/core/clock.h"
#include "models/systems/debezium/streaming_metrics.h"

#include <QSet>

/// The figures that a Connect worker's JMX has: Debezium's, by topic prefix, and Connect's own, by Connect's name.
namespace hw::debezium {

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
    /// Those of a sink's that its dead letter queue did not take either.
    qint64 deadLetterFailures = 0;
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
