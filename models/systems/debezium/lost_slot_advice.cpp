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
    for (const Rule& rule : {rule::paused, rule::notRunning, rule::taskFailed, rule::missedChanges}) {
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

} // namespace

void adviseWithoutSlot(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary,
                       Update& update) {
    const bool isLost = neighbours.holder && neighbours.holder->state == "lost";
    const bool hasGap = summary.transit.omissions.contains(QString());
    const bool isGone = hasGap && (!neighbours.holder || neighbours.holderIsGone);
    if (!look.fault || !hasGap)
        return;
    const bool isHalted = look.connector.any("PAUSED") || look.connector.any("STOPPED");
    if (isHalted && (isLost || isGone)) {
        adviseOnHalt(look, isLost, summary, update);
    } else if (isLost || isGone) {
        adviseOnFailure(look, isLost, summary, update);
    } else if (Diagnosis* missed = diagnosisOf(rule::missedChanges, summary, update);
               missed && look.fault->due && look.fault->kind != Fault::Kind::FallingBehind) {
        // It has a new slot, but must run again before it can read a signal.
        missed->nextStep = look.fault->diagnosis.nextStep;
        missed->commands = look.fault->diagnosis.commands;
    }
}

} // namespace hw::debezium
