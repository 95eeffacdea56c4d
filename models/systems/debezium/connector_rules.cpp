#include "models/systems/debezium/connector_rules.h"

#include "models/systems/debezium/rule_catalogue.h"

namespace hw::debezium {
namespace {

Rule ruleOf(Fault::Kind kind) {
    switch (kind) {
    case Fault::Kind::Failed: return rule::taskFailed;
    case Fault::Kind::Paused: return rule::paused;
    case Fault::Kind::NotRunning: return rule::notRunning;
    case Fault::Kind::Stalled: return rule::stalled;
    case Fault::Kind::FallingBehind: break;
    }
    return rule::fallingBehind;
}

/// A fault that has only given way to a worse one has not cleared.
bool seenClear(Fault::Kind kind, const ConnectorView& view, const Assessment& assessment) {
    const ConnectStatus& connector = view.seen.connector;
    const bool statesKnown = !connector.units.isEmpty();
    switch (kind) {
    case Fault::Kind::Failed:
        // A connector that cannot make its tasks has none that could say FAILED.
        if (!connector.inEngine && connector.units.size() == 1 && !connector.any("STOPPED"))
            return false;
        return statesKnown || (view.logRead && view.connectUrl.isEmpty());
    case Fault::Kind::Paused: return statesKnown && !connector.any("PAUSED") && !connector.any("STOPPED");
    case Fault::Kind::NotRunning:
        if (connector.inEngine)
            return !view.log.endedAt() || view.seen.metrics;
        return connector.tasksRun() && (view.seen.jmx != Sighting::Jmx::Unread || assessment.sound);
    case Fault::Kind::Stalled:
        if (assessment.fault && assessment.fault->kind == Fault::Kind::FallingBehind)
            return view.delivery.stuckSince.value_or(view.now) == view.now;
        break;
    case Fault::Kind::FallingBehind: break;
    }
    // "Running" does not clear what JMX or the offsets have shown. Without JMX, the log can take its own word back.
    const bool shown = !assessment.summary.evidence.isEmpty() && assessment.summary.state != "running";
    const bool byLog = view.logRead && view.seen.jmx == Sighting::Jmx::NotConfigured;
    // With Debezium's own metrics and nothing else, as in Debezium Server, they take their word back too.
    const auto& metrics = view.seen.metrics;
    const bool queueMoves = view.delivery.stuckSince.value_or(view.now) == view.now;
    const bool byQueue = view.connectUrl.isEmpty() && !view.seen.hasTaskCounts() && metrics &&
                         metrics->connected.value_or(false) && queueMoves;
    return assessment.sound && (shown || byQueue || byLog || connector.isSink());
}

/// A failed connector is not stopped, nor does it say RUNNING over an idle slot. The ledger withdraws such
/// findings.
bool isReplacedByFailure(Fault::Kind kind, const ConnectorView& view, const RaisedFaults& raised) {
    const ConnectStatus& connector = view.seen.connector;
    if (!connector.any("FAILED") || connector.any("STOPPED"))
        return false;
    const auto earlier = raised.constFind(ruleOf(kind).id);
    if (earlier != raised.cend())
        return kind == Fault::Kind::NotRunning && earlier->diagnosis.cause == "stopped";
    return kind == Fault::Kind::NotRunning || kind == Fault::Kind::Stalled;
}

void judgeFault(Fault::Kind kind, const ConnectorView& view, const Assessment& assessment, RaisedFaults& raised,
                Update& update) {
    const auto& fault = assessment.fault;
    // What a one-off check has not waited for, it must be able to take back.
    const Rule rule = ruleOf(kind).heldIf(view.rules.oneOff && kind != Fault::Kind::Failed);
    const bool held = rule.timing == Condition::Timing::Held;
    if (fault && fault->kind == kind) {
        if (!fault->due && !raised.contains(rule.id))
            return;
        // A stopped connector that is resumed has no task for a moment, which must not make its finding worse.
        if (const Diagnosis earlier = raised.value(rule.id).diagnosis;
            !fault->due && fault->diagnosis.severity > earlier.severity) {
            update.judge(rule, view.seen.id, earlier);
            return;
        }
        raised.insert(rule.id, {fault->diagnosis, raised.value(rule.id, {.first = view.now}).first, view.now});
        update.judge(rule, view.seen.id, fault->diagnosis, fault->since);
    } else if (seenClear(kind, view, assessment) || isReplacedByFailure(kind, view, raised)) {
        raised.remove(rule.id);
        update.judge(rule, view.seen.id, std::nullopt);
    } else if (fault && raised.contains(rule.id) && !view.rules.oneOff) {
        // A finding that is open stays so, and follows the present fault's instruction.
        const RaisedFault earlier = raised.value(rule.id);
        if (!held || earlier.last - earlier.first >= view.rules.openAfter)
            update.judge(rule, view.seen.id, earlier.diagnosis);
    }
}

} // namespace

void judgeConnector(const ConnectorView& view, const Assessment& assessment, RaisedFaults& raised, Update& update) {
    using enum Fault::Kind;
    const qsizetype first = update.conditions.size();
    for (const Fault::Kind kind : {Failed, Paused, NotRunning, Stalled, FallingBehind})
        judgeFault(kind, view, assessment, raised, update);
    if (view.dropped.count)
        update.judge(rule::droppedRecords, view.seen.id, droppedRecords(view), view.dropped.last);
    if (!view.seen.connector.isSink())
        judgeSnapshots(view.snapshots, update);

    const auto& fault = assessment.fault;
    if (!fault || !fault->due || fault->kind == FallingBehind)
        return;
    for (qsizetype at = first; at < update.conditions.size(); ++at) {
        Diagnosis& diagnosis = update.conditions[at].amendDiagnosis();
        diagnosis.nextStep = fault->diagnosis.nextStep;
        diagnosis.commands = fault->diagnosis.commands;
    }
}

} // namespace hw::debezium
