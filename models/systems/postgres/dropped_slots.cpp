#include "models/systems/postgres/dropped_slots.h"

#include "models/systems/postgres/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::postgres {

void DroppedSlots::note(const QString& name, const LastSighting& last, Instant now) {
    Drop& drop = m_drops[name];
    if (drop.count == 0)
        drop.confirmedUpTo = last.confirmedUpTo;
    drop.afterLoss = last.lost && (drop.count == 0 || drop.afterLoss);
    ++drop.count;
    drop.time = now;
    drop.lastSeen = last.time;
}

void DroppedSlots::forgetOld(Instant now) {
    m_drops.removeIf([now](const auto& each) { return now - each.value().time > 7 * 24h; });
}

std::optional<Diagnosis> DroppedSlots::judge(const QString& name, Instant now) const {
    const auto drop = m_drops.constFind(name);
    if (drop == m_drops.cend())
        return std::nullopt;
    QString evidence =
        QString("At %1 UTC it was found dropped. A new slot begins at the end of the WAL, so it does "
                "not send what the old one still held, or what was written between the two.")
            .arg(datedText(drop->time, Zone::Utc, now));
    if (drop->confirmedUpTo)
        evidence += QString(" Its client had confirmed all changes up to %1 UTC.")
                        .arg(datedText(*drop->confirmedUpTo, Zone::Utc, now));
    return Diagnosis{
        .severity = rule::recreated.severity,
        .summary = "Slot " + name + " was created again, so its client may have missed changes",
        .evidence = evidence,
        .nextStep =
            "Have its client copy every table afresh, unless it has done so since. Look downstream for rows "
            "that were deleted meanwhile. Then dismiss this finding.",
        .cause = drop->count == 1 ? "dropped" : QString("dropped %1 times").arg(drop->count),
        .dismissible = true,
        .mayLoseData = true};
}

void DroppedSlots::sharpen(PipelineSummary& slot, const Neighbours& neighbours, Update& update) const {
    const auto drop = m_drops.constFind(slot.id);
    if (drop == m_drops.cend())
        return;
    // The slot remembers, since its reader may be deleted and created again with its offsets.
    std::optional<Instant>& lastCopy = slot.transit.freshCopy.lastBegan;
    for (const PipelineSummary* witness : {neighbours.last, neighbours.reader}) {
        if (witness)
            lastCopy = std::max(lastCopy, witness->transit.freshCopy.lastBegan);
    }
    const auto underWay = neighbours.reader ? neighbours.reader->transit.freshCopy.underWaySince : std::nullopt;
    const bool isMadeUpFor = std::max(lastCopy, underWay) > drop->lastSeen;
    const bool readerTells = neighbours.reader && neighbours.reader->transit.omissions.contains(allTables);
    // A lost slot's own finding has asked for a new snapshot, and only a watched reader can show that it took none.
    const bool lossHasTold = drop->afterLoss && !neighbours.reader;
    if (!readerTells && !lossHasTold && !isMadeUpFor)
        return;
    update.conditions.removeIf(
        [&slot](const Condition& each) { return each.pipeline == slot.id && each.rule == rule::recreated.id; });
    update.judge(rule::recreated, slot.id, std::nullopt);
}

} // namespace hw::postgres
