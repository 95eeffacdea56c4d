#include "models/debezium/connector_rules.h"

#include "models/core/json.h"
#include "models/core/wording.h"
#include "models/debezium/explanations.h"

namespace hw::debezium {
namespace {

std::optional<Diagnosis> taskFailed(const ConnectorView& view) {
    const auto& status = view.connector.status;
    if (!status || !status->any("FAILED"))
        return std::nullopt;
    const ConnectUnit failed = *std::ranges::find(status->units, QStringLiteral("FAILED"), &ConnectUnit::state);
    const qsizetype cause = failed.trace.lastIndexOf("Caused by: ");
    const QString reason = failed.trace.mid(cause < 0 ? 0 : cause + 11).section('\n', 0, 0).left(400);
    return Diagnosis{
        Health::Critical,
        failed.name == "connector" ? "Connector " + view.name + " has failed"
                                   : QString("Connector %1: %2 has failed").arg(view.name, failed.name),
        (status->units.first().state == "RUNNING" ? "The connector still says RUNNING, but captures nothing. "
                                                  : "") +
            sentence(reason),
        QString("Remove the cause, then restart the failed tasks of \"%1\" in Kafka Connect.").arg(status->name)};
}

void setState(const ConnectorView& view, PipelineSummary& summary) {
    const auto is = [&](const char* state, Health health, const QString& note) {
        summary.state = state;
        summary.health = health;
        summary.note = note;
    };
    const auto& status = view.connector.status;
    const StreamingMetrics metrics = view.connector.metrics.value_or(StreamingMetrics{});
    const Operation* running = view.snapshots.find(Operation::State::Running);
    const auto isRunning = [](const ConnectUnit& unit) { return unit.state == "RUNNING"; };
    if (status && status->any("FAILED"))
        is("failed", Health::Ok, {});
    else if (status && (status->any("PAUSED") || status->any("STOPPED")))
        is("paused", Health::Warning, "Kafka Connect has it paused or stopped, so it captures nothing.");
    else if (!view.blindness.isEmpty())
        is("unknown", Health::Unknown, view.blindness);
    else if (status && (status->units.size() < 2 || !std::ranges::all_of(status->units, isRunning)))
        is("unknown", Health::Unknown,
           "Kafka Connect is not running all of its tasks, as during a restart or a rebalance");
    else if (view.connectRead && !status)
        is(running ? "snapshotting" : "idle", Health::Warning,
           "Kafka Connect does not list it: it has been deleted, or runs in another Connect cluster.");
    else if (running)
        is("snapshotting", Health::Ok, explain(*running).detail);
    else if (view.snapshots.find(Operation::State::Paused))
        is("paused", Health::Warning, "Its incremental snapshot is paused. Streaming goes on.");
    else if (!metrics.connected.value_or(true))
        is("unknown", Health::Unknown, "JMX says that it is not connected to its database");
    else if (status || metrics.connected.has_value())
        is("streaming", Health::Ok, "No snapshot is open.");
    else
        is("idle", Health::Ok,
           "No snapshot is open. Only its notifications are read, which do not say whether it streams.");
}

Glance glanceAt(const ConnectorView& view) {
    const StreamingMetrics metrics = view.connector.metrics.value_or(StreamingMetrics{});
    Glance glance{.series = "lag", .seriesTitle = "streaming lag, seconds", .calmBelow = 10};
    if (metrics.lag && !metrics.lagFrozen())
        glance.behind = spelled(*metrics.lag);
    addSnapshotGlance(view.snapshots, glance);
    return glance;
}

} // namespace

PipelineSummary summarise(const ConnectorView& view) {
    PipelineSummary summary{view.name, view.name};
    setState(view, summary);
    summary.glance = glanceAt(view);
    QJsonArray operations;
    for (const Operation& operation : view.snapshots.operations)
        operations << operation.toJson();
    const StreamingMetrics metrics = view.connector.metrics.value_or(StreamingMetrics{});
    summary.values = {{"lag_seconds", metrics.lag ? QJsonValue(toSeconds(*metrics.lag)) : QJsonValue()},
                      {"lag_frozen", metrics.lag ? QJsonValue(metrics.lagFrozen()) : QJsonValue()},
                      {"operations", operations}};
    return summary;
}

void judgeConnector(const ConnectorView& view, Update& update) {
    if (view.connectRead)
        update.judge("connector.task_failed", view.name, Condition::Timing::AtOnce, taskFailed(view));
    judgeSnapshots(view.snapshots, update);
}

} // namespace hw::debezium
