#include "models/systems/debezium/lost_slot_advice.h"

#include "models/systems/debezium/connect_commands.h"
#include "models/systems/debezium/rule_catalogue.h"

namespace hw::debezium {
namespace {

/// The diagnosis of that rule, if the Update has found it true of the connector.
Diagnosis* diagnosisOf(const Rule& rule, const PipelineSummary& summary, Update& update) {
    for (Condition& condition : update.conditions) {
        if (condition.truth == Condition::Truth::True && condition.pipeline == summary.id &&
            condition.rule == rule.id)
            return &condition.amendDiagnosis();
    }
    return nullptr;
}

void giveOneInstruction(const QString& nextStep, const QList<Command>& commands, PipelineSummary& summary,
                        Update& update) {
    summary.nextStep = nextStep;
    for (const Rule& rule :
         {rule::paused, rule::notRunning, rule::taskFailed, rule::missedChanges, rule::slotMoved}) {
        if (Diagnosis* diagnosis = diagnosisOf(rule, summary, update)) {
            diagnosis->nextStep = nextStep;
            diagnosis->commands = commands;
        }
    }
}

void adviseOnHalt(const FirstLook& look, bool slotIsLost, PipelineSummary& summary, Update& update) {
    // A pause that has lost data is not waited out.
    if (look.fault && look.fault->kind == Fault::Kind::Paused && !diagnosisOf(rule::paused, summary, update))
        update.judge(rule::paused, summary.id, look.fault->diagnosis, look.fault->since);
    const Advice lost = adviseOn({Trouble::Kind::SlotLost}, look.connector, false);
    const QString reason = slotIsLost ? lost.reason : "the replication slot " + look.connector.slot + " is gone";
    for (const Rule& rule : {rule::paused, rule::notRunning}) {
        if (Diagnosis* diagnosis = diagnosisOf(rule, summary, update))
            diagnosis->evidence = "It delivers nothing, and cannot simply be resumed, because " + reason + '.';
    }
    if (slotIsLost) {
        giveOneInstruction(lost.nextStep, {}, summary, update);
        return;
    }
    giveOneInstruction("Set snapshot.mode to when_needed and resume it, so that it takes a new snapshot. Rows that "
                       "were deleted meanwhile stay in the topics. If it is no longer wanted, delete it.",
                       {resumeWithSnapshotCommand(look.connectUrl, look.connector.name)}, summary, update);
}

void adviseOnFailure(const FirstLook& look, bool slotIsLost, PipelineSummary& summary, Update& update) {
    Diagnosis* failure = diagnosisOf(rule::taskFailed, summary, update);
    if (!failure)
        return;
    const Advice advice =
        adviseOn({slotIsLost ? Trouble::Kind::SlotLost : Trouble::Kind::PositionLost}, look.connector, false);
    if (failure->cause == advice.cause) {
        const Diagnosis own = *failure;
        giveOneInstruction(own.nextStep, own.commands, summary, update);
        return;
    }
    failure->evidence += " A restart does not help now, because " + advice.reason + '.';
    giveOneInstruction("Fix the error under Details, but do not restart yet. " + advice.nextStep, {}, summary,
                       update);
}

/// It must run again before it can read a signal.
void deferToFault(const Rule& rule, const Fault& fault, const PipelineSummary& summary, Update& update) {
    Diagnosis* diagnosis = diagnosisOf(rule, summary, update);
    if (!diagnosis || !fault.due || fault.kind == Fault::Kind::FallingBehind)
        return;
    diagnosis->nextStep = fault.diagnosis.nextStep;
    diagnosis->commands = fault.diagnosis.commands;
}

void adviseAfterJump(const FirstLook& look, const Fault& fault, PipelineSummary& summary, Update& update) {
    const std::optional<SlotTrail>& trail = summary.transit.slotTrail;
    if (!trail || !trail->jump)
        return;
    if (trail->hasRunSinceJump() || !look.connector.any("STOPPED")) {
        deferToFault(rule::slotMoved, fault, summary, update);
        return;
    }
    giveOneInstruction(
        "Set snapshot.mode to when_needed and resume it. Debezium may refuse a slot that is past its "
        "offsets, and then takes a new snapshot instead.",
        {resumeWithSnapshotCommand(look.connectUrl, look.connector.name)}, summary, update);
}

} // namespace

void adviseWithoutSlot(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary,
                       Update& update) {
    const bool isLost = neighbours.holder && neighbours.holder->state == "lost";
    const bool hasGap = summary.transit.omissions.contains(QString());
    const bool isGone = hasGap && (!neighbours.holder || neighbours.holderIsGone);
    if (!look.fault)
        return;
    adviseAfterJump(look, *look.fault, summary, update);
    if (!hasGap)
        return;
    const bool isHalted = look.connector.any("PAUSED") || look.connector.any("STOPPED");
    if (isHalted && (isLost || isGone))
        adviseOnHalt(look, isLost, summary, update);
    else if (isLost || isGone)
        adviseOnFailure(look, isLost, summary, update);
    else
        deferToFault(rule::missedChanges, *look.fault, summary, update);
}

} // namespace hw::debezium
