#include "models/systems/debezium/worker_metrics.h"

#include "models/text/json.h"

#include <algorithm>

namespace hw::debezium {
namespace {

constexpr qint64 largestFigure = qint64{1} << 46;

/// Kafka's counters are doubles. Debezium says -1 for a figure that it does not have yet.
std::optional<qint64> figureOf(const QJsonValue& value) {
    if (!value.isDouble() || value.toDouble() < 0)
        return std::nullopt;
    return static_cast<qint64>(std::min(value.toDouble(), static_cast<double>(largestFigure)));
}

std::optional<Duration> elapsed(const QJsonValue& milliseconds) {
    const auto value = figureOf(milliseconds);
    return value ? std::optional(Duration(*value)) : std::nullopt;
}

/// A binlog's counts do not tell captured tables from others: one change to another counts as filtered twice.
void addChanges(const QJsonObject& values, StreamingMetrics& metrics) {
    std::optional<qint64> seen;
    for (const char* operation : {"Create", "Update", "Delete"}) {
        if (const auto count = figureOf(values[QString("TotalNumberOf%1EventsSeen").arg(operation)]))
            seen = seen.value_or(0) + *count;
    }
    if (!seen)
        seen = figureOf(values["TotalNumberOfEventsSeen"]);
    const qint64 filtered = figureOf(values["NumberOfEventsFiltered"]).value_or(0);
    if (seen && !metrics.readsBinlog)
        metrics.changes = metrics.changes.value_or(0) + *seen - filtered;
    metrics.seesOtherTables = metrics.seesOtherTables || metrics.readsBinlog || filtered > 0;
}

/// A quiet database's last lag must hide neither the lag of a busy one, nor that the busy one has events.
void addLag(const EventLag& own, StreamingMetrics& metrics) {
    const auto rank = [](const EventLag& each) { return std::pair(each.lag && !each.frozen(), each.lag); };
    if (rank(own) > rank({metrics.lag, metrics.sinceLastEvent}))
        metrics.lag = own.lag;
    if (own.sinceLastEvent)
        metrics.sinceLastEvent = std::min(*own.sinceLastEvent, metrics.sinceLastEvent.value_or(Duration::max()));
}

void addDebeziumBean(const jolokia::Bean& bean, StreamingMetrics& metrics) {
    const QJsonObject& values = bean.attributes;
    const qint64 capacity = figureOf(values["QueueTotalCapacity"]).value_or(0);
    if (const auto remaining = figureOf(values["QueueRemainingCapacity"]); remaining && capacity > 0) {
        // A task's snapshot and streaming beans describe the same queue.
        qint64& queued = metrics.queued[bean.keys.value("task", "0")];
        queued = std::max(queued, capacity - *remaining);
        const double used = 100 * static_cast<double>(queued) / static_cast<double>(capacity);
        metrics.queueUsed = std::max(metrics.queueUsed.value_or(0), used);
    }
    for (const auto& rows : values["RowsScanned"].toObject())
        metrics.snapshotRows = metrics.snapshotRows.value_or(0) + figureOf(rows).value_or(0);
    metrics.snapshotRunning = metrics.snapshotRunning || values["SnapshotRunning"].toBool();
    if (bean.keys["context"] != "streaming")
        return;

    metrics.readsBinlog = bean.domain == "debezium.mysql" || bean.domain == "debezium.mariadb";
    addChanges(values, metrics);
    metrics.erroneousEvents += figureOf(values["NumberOfErroneousEvents"]).value_or(0);
    const EventLag own{elapsed(values["MilliSecondsBehindSource"]), elapsed(values["MilliSecondsSinceLastEvent"])};
    addLag(own, metrics);
    if (bean.keys.contains("database"))
        metrics.databases.insert(bean.keys["database"], own);
    if (values["Connected"].isBool()) {
        metrics.connected = metrics.connected.value_or(true) && values["Connected"].toBool();
        ++metrics.streamingTasks;
    }
}

void addTaskBean(const jolokia::Bean& bean, TaskMetrics& task) {
    const auto figure = [&](const char* name) { return figureOf(bean.attributes[name]).value_or(0); };
    const QString type = bean.keys["type"];
    if (type == "connector-task-metrics") {
        task.state = bean.attributes["status"].toString().toUpper();
    } else if (type == "source-task-metrics") {
        task.polled = figureOf(bean.attributes["source-record-poll-total"]);
        task.written = figure("source-record-write-total");
        task.inFlight = figure("source-record-active-count");
        // The two others are enough to go by.
        if (!task.polled && bean.attributes["source-record-active-count"].isDouble())
            task.polled = task.written + task.inFlight;
    } else if (type == "task-error-metrics") {
        // A record that the producer refuses counts as a failure, but not as skipped.
        task.failed =
            std::max(figure("total-records-skipped"), figure("total-record-failures") - figure("total-retries"));
        task.deadLetterFailures = figure("deadletterqueue-produce-failures");
        if (const qint64 time = figure("last-error-timestamp"); time > 0)
            task.lastFailure = fromUnixMs(time);
    } else if (type == "producer-metrics") {
        task.responses = figureOf(bean.attributes["response-total"]);
        task.accepted = figure("record-send-total") - figure("record-retry-total") - figure("record-error-total");
        task.throttled = figure("produce-throttle-time-max") > 0;
    }
}

} // namespace

QList<jolokia::Query> workerQueries() {
    return {{"kafka.connect:type=connector-task-metrics,*", {"status"}},
            {"kafka.connect:type=source-task-metrics,*",
             {"source-record-poll-total", "source-record-write-total", "source-record-active-count"}},
            {"kafka.connect:type=task-error-metrics,*", {}},
            {"kafka.connect:type=connector-metrics,*", {"connector-class", "connector-type"}},
            {"kafka.connect:type=app-info,*", {}},
            {"kafka.producer:type=producer-metrics,*",
             {"response-total", "record-send-total", "record-retry-total", "record-error-total",
              "produce-throttle-time-max"}}};
}

WorkerMetrics workerMetricsIn(const QList<jolokia::Bean>& beans) {
    WorkerMetrics metrics;
    for (const jolokia::Bean& bean : beans) {
        const QString connector = bean.keys["connector"];
        if (!connector.isEmpty() && bean.keys.contains("task"))
            addTaskBean(bean, metrics.tasks[connector][bean.keys["task"]]);
        else if (bean.keys["type"] == "app-info" && bean.keys.contains("id"))
            metrics.workerIds << bean.keys["id"];
        else if (bean.attributes["connector-class"].toString().contains("debezium") &&
                 bean.attributes["connector-type"] != "sink")
            metrics.debeziumConnectors << connector;
    }
    // A task's producer is named connector-producer-NAME-TASK.
    for (const jolokia::Bean& bean : beans) {
        const QString client = bean.keys["client-id"];
        const QString connector = client.section('-', 2, -2);
        const QString task = client.section('-', -1);
        if (client.startsWith("connector-producer-") && metrics.tasks.value(connector).contains(task))
            addTaskBean(bean, metrics.tasks[connector][task]);
    }
    return metrics;
}

QMap<QString, StreamingMetrics> streamingMetricsIn(const QList<jolokia::Bean>& beans) {
    QMap<QString, StreamingMetrics> metrics;
    for (const jolokia::Bean& bean : beans) {
        if (const QString prefix = bean.keys["server"]; !prefix.isEmpty())
            addDebeziumBean(bean, metrics[prefix]);
    }
    return metrics;
}

} // namespace hw::debezium
