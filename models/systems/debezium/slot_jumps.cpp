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

void followSettings(const FirstLook& look, const Neighbours& neighbours, SlotTrail& trail) {
    const ConnectStatus& connector = look.connector;
    if (std::exchange(trail.server, connector.database) != connector.database) {
        // Another server's positions do not compare, and a standby's slot moves with no client until a failover.
        trail.confirmed.reset();
        trail.judgedUpTo = look.now;
    }
    if (connector.slot == trail.slot || !connector.tasksRun())
        return;
    noteJump({.leftSlot = trail.slot, .leftAt = trail.confirmed}, look, neighbours, trail);
    trail.slot = connector.slot;
    trail.confirmed.reset();
    trail.judgedUpTo = look.now;
}

void followOffsets(const FirstLook& look, const Neighbours& neighbours, SlotTrail& trail) {
    const std::optional<qint64> before = std::exchange(trail.offsets, look.offsetsDigest);
    // One that is back may show what it committed as it left, and only a person changes a stopped one's offsets.
    const bool wasAway = !neighbours.last || neighbours.last->outOfSight || neighbours.last->state == "gone";
    if (before && trail.offsets && before != trail.offsets && !wasAway && !look.connector.any("STOPPED"))
        trail.committedAt = look.now;
}

/// A task can connect, read and leave again between two polls of its slot.
bool mayBeItsOwn(const IdleAdvance& advance, const FirstLook& look, const Holding& holding,
                 const SlotTrail& trail) {
    const bool ranAndEnded = trail.ranAt > advance.before && !look.connector.tasksRun();
    const bool isStillUnread = holding.inactiveSince && holding.inactiveSince <= advance.after;
    const bool committed = trail.committedAt > advance.before && isStillUnread;
    const bool wouldNotShow = !look.offsetsDigest && !look.hasNoOffsets && !look.connector.any("STOPPED");
    return ranAndEnded || committed || wouldNotShow;
}

void followPosition(const FirstLook& look, const Neighbours& neighbours, const Holding& holding, SlotTrail& trail) {
    if (holding.confirmed)
        trail.confirmed = holding.confirmed;
    const std::optional<IdleAdvance>& advance = holding.lastIdleAdvance;
    // A worker that has just come back answers for its offsets a while later.
    if (!advance || advance->after <= trail.judgedUpTo || look.offsetsUnread)
        return;
    trail.judgedUpTo = advance->after;
    if (!mayBeItsOwn(*advance, look, holding, trail))
        noteJump({}, look, neighbours, trail);
}

bool leftNoGap(const Jump& jump, const Holding* holding, const SlotTrail& trail) {
    if (jump.count > 1)
        return false;
    // Where there are many connectors, the offsets of a brief run are read a few polls late.
    if (jump.leftSlot.isEmpty())
        return !trail.hasRunSinceJump() && trail.committedAt > jump.noticed;
    return holding && holding->clientBeganBy && holding->clientBeganBy <= jump.leftAt;
}

/// A dismissal does not cover a jump that is noticed only now.
bool isAccepted(const Jump& jump, const Neighbours& neighbours) {
    const std::optional<SlotTrail> before = neighbours.last ? neighbours.last->transit.slotTrail : std::nullopt;
    return before && before->jump == jump && neighbours.dismissed.contains(rule::slotMoved.idText());
}

Diagnosis diagnoseJump(const Jump& jump, const FirstLook& look, const SlotTrail& trail, const QString& name) {
    const bool advanced = jump.leftSlot.isEmpty();
    const QString when = "At " + datedText(jump.noticed, Zone::Utc, look.now) + " UTC ";
    const QString sighting =
        advanced
            ? QString("its slot %1 was found further on, although the connector was not reading it. The slot was "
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
            .nextStep = "Signal the connector to take a snapshot of every table, unless they did not change or "
                        "that has been done. Without a signal table, it must be a blocking one. Once it has "
                        "completed, dismiss this finding if it is still open.",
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
        trail = SlotTrail{.server = look.connector.database, .slot = look.connector.slot, .judgedUpTo = look.now};
    if (!trail)
        return;

    if (hasSlot)
        followSettings(look, neighbours, *trail);
    followOffsets(look, neighbours, *trail);
    const bool slotIsSeen =
        neighbours.holder && !neighbours.holder->outOfSight && look.connector.slot == trail->slot;
    const Holding* holding = slotIsSeen ? &*neighbours.holder->transit.holding : nullptr;
    if (holding)
        followPosition(look, neighbours, *holding, *trail);
    if (look.connector.tasksRun())
        trail->ranAt = look.now;

    std::optional<Jump>& jump = trail->jump;
    const FreshCopy& copy = summary.transit.freshCopy;
    if (jump &&
        (copy.lastBegan > jump->until || leftNoGap(*jump, holding, *trail) || isAccepted(*jump, neighbours)))
        jump.reset();
    const bool copyIsUnderWay = jump && copy.underWaySince > jump->until;
    if (jump && !copyIsUnderWay)
        update.judge(rule::slotMoved, summary.id, diagnoseJump(*jump, look, *trail, summary.name));
    else
        update.judge(rule::slotMoved, summary.id, std::nullopt);
}

} // namespace hw::debezium
