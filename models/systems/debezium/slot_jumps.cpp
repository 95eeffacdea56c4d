#include "models/systems/debezium/slot_jumps.h"

#include "models/systems/debezium/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

using Jump = SlotTrail::Jump;

bool streamsFromNamedSlot(const ConnectStatus& connector) {
    // A placeholder such as `${env:SLOT}` may stand for any name.
    return !connector.slot.isEmpty() && !connector.slot.contains("${") && !connector.snapshotOnly;
}

/// Its slot was lost or dropped, and it has not streamed since. `missed_changes` tells of that gap.
bool lossHasTold(const Neighbours& neighbours) {
    if (!neighbours.last)
        return false;
    const Omissions& omissions = neighbours.last->transit.omissions;
    return omissions.contains(allTables) && !omissions[allTables].resumed;
}

void noteJump(Jump jump, const FirstLook& look, const Neighbours& neighbours, SlotTrail& trail) {
    // The copy that makes up for it may have begun since the last poll.
    constexpr Duration sightingLasts = 1min;
    if (lossHasTold(neighbours))
        return;
    jump.noticed = look.now;
    jump.until = look.now - sightingLasts;
    if (neighbours.last)
        jump.until = std::max(jump.until, neighbours.last->transit.freshCopy.lastBegan.value_or(jump.until));
    jump.count = trail.jump ? trail.jump->count + 1 : 1;
    trail.jump = jump;
}

void followMove(const FirstLook& look, const Neighbours& neighbours, SlotTrail& trail) {
    if (look.connector.slot == trail.slot || !look.connector.tasksRun())
        return;
    noteJump({.leftSlot = trail.slot, .leftAt = trail.confirmed}, look, neighbours, trail);
    trail = {.slot = look.connector.slot, .jump = trail.jump};
}

/// `holding` is what is known of the slot in the connector's settings, if that is in sight.
void followPosition(const FirstLook& look, const Neighbours& neighbours, const Holding* holding, SlotTrail& trail) {
    // Over a longer time, the connector may have been started and stopped unseen.
    constexpr Duration longestLook = 5min;
    const bool wasIdle = trail.idleAt && look.now - *trail.idleAt < longestLook;
    trail.idleAt.reset();
    // A task that is restarted can deliver and fail again between two polls, which only its offsets show.
    const bool isStopped = look.connector.any("STOPPED");
    const bool standsStill = isStopped || (look.connector.any("FAILED") && look.offsetsDigest);
    trail.stillSince = standsStill ? std::optional(trail.stillSince.value_or(look.now)) : std::nullopt;
    if (!holding || !holding->confirmed || look.connector.slot != trail.slot)
        return;
    if (standsStill && holding->inactiveSince && holding->readAt >= trail.stillSince) {
        if (wasIdle && holding->confirmed > trail.confirmed)
            noteJump({.offsetsBefore = trail.idleOffsets}, look, neighbours, trail);
        trail.idleAt = look.now;
        trail.idleOffsets = isStopped ? std::nullopt : look.offsetsDigest;
    }
    trail.confirmed = holding->confirmed;
}

bool leftNoGap(const Jump& jump, const FirstLook& look, const Holding* holding) {
    if (jump.count > 1)
        return false;
    if (jump.leftSlot.isEmpty()) {
        const bool deliveredItself = jump.offsetsBefore && look.offsetsDigest != jump.offsetsBefore;
        return deliveredItself && look.offsetsDigest && !look.connector.tasksRun();
    }
    return holding && holding->clientBeganBy && holding->clientBeganBy <= jump.leftAt;
}

Diagnosis diagnoseJump(const Jump& jump, const FirstLook& look, const SlotTrail& trail, const QString& name) {
    const bool advanced = jump.leftSlot.isEmpty();
    const QString when = "At " + datedText(jump.noticed, Zone::Utc, look.now) + " UTC ";
    const QString sighting =
        advanced ? QString("its slot %1 was found further on, although the connector was not running. The slot was "
                           "advanced, created again or read by another client, and does not send what it passed.")
                       .arg(trail.slot)
                 : QString("it was found running on the slot %1, in place of %2. Highwater could not see that the "
                           "new slot held every change that the old one had yet to deliver.")
                       .arg(trail.slot, jump.leftSlot);
    const QString cause = advanced ? "advanced" : "replaced";
    return {.severity = rule::slotMoved.severity,
            .summary = "Connector " + name + " may have missed changes because its slot was " + cause,
            .evidence =
                when + sighting +
                " A snapshot does not replay deletes, so rows that were deleted meanwhile stay in the topics.",
            .nextStep = "Signal the connector to take an incremental snapshot of every table, unless they did not "
                        "change or that has been done. Then dismiss this finding.",
            .cause = jump.count == 1 ? cause : QString("moved %1 times").arg(jump.count),
            .dismissible = true,
            .role = Role::Backlog,
            .mayLoseData = true};
}

} // namespace

void judgeSlotJump(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary, Update& update) {
    std::optional<SlotTrail>& trail = summary.transit.slotTrail;
    if (neighbours.last)
        trail = neighbours.last->transit.slotTrail;
    const bool hasSlot = streamsFromNamedSlot(look.connector);
    const bool hasBegun = !summary.transit.firstCopy && (look.connector.tasksRun() || look.offsetsDigest);
    if (!trail && hasSlot && hasBegun)
        trail = SlotTrail{.slot = look.connector.slot};
    if (!trail)
        return;

    const bool slotIsSeen = neighbours.holder && !neighbours.holder->outOfSight;
    const Holding* holding = slotIsSeen ? &*neighbours.holder->transit.holding : nullptr;
    if (hasSlot)
        followMove(look, neighbours, *trail);
    followPosition(look, neighbours, holding, *trail);

    std::optional<Jump>& jump = trail->jump;
    const FreshCopy& copy = summary.transit.freshCopy;
    const bool isOnThatSlot = look.connector.slot == trail->slot;
    if (jump && (copy.lastBegan > jump->until || (isOnThatSlot && leftNoGap(*jump, look, holding))))
        jump.reset();
    if (jump && look.connector.tasksRun())
        jump->offsetsBefore.reset();

    const bool copyIsUnderWay = jump && copy.underWaySince > jump->until;
    if (jump && !copyIsUnderWay)
        update.judge(rule::slotMoved, summary.id, diagnoseJump(*jump, look, *trail, summary.name));
    else
        update.judge(rule::slotMoved, summary.id, std::nullopt);
}

} // namespace hw::debezium
