#include "models/systems/postgres/slot_rules.h"

#include "models/systems/postgres/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::postgres {
namespace {

using Found = std::optional<Diagnosis>;

QString heldText(const SlotView& view) {
    QString text = "The slot holds " + inBytes(static_cast<double>(view.retained().value_or(0))) + " of WAL";
    if (const double perMinute = view.pace.usual().value_or(0) * 60; perMinute > 0)
        text += ", and grows by " + inBytes(perMinute) + " a minute";
    if (!view.reading.limitBytes)
        return text + ". max_slot_wal_keep_size sets no limit, so the WAL can fill the disk.";
    return text + ". max_slot_wal_keep_size is " + inBytes(static_cast<double>(*view.reading.limitBytes)) + '.';
}

/// It drops the slot only while `condition` holds of it. A slot's name has only letters, digits and underscores.
Command dropCommand(const QString& title, const SlotView& view, const QString& condition) {
    return {title, QString("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots\n"
                           "WHERE slot_name = '%1' AND %2;")
                       .arg(QString(view.slot.name).replace('\'', "''"), condition)};
}

Found lost(const SlotView& view) {
    if (!view.slot.isLost())
        return std::nullopt;
    const bool forItsWal = view.slot.walStatus == "lost";
    return Diagnosis{
        .severity = rule::lost.severity,
        .summary = "Slot " + view.slot.name + " is lost",
        .evidence = QString(forItsWal ? "PostgreSQL has removed WAL that the slot's client had not confirmed."
                                      : "PostgreSQL has invalidated the slot.") +
                    " The changes since then can no longer be read from the slot, and a restart does not help.",
        .nextStep = "Drop the slot, and have its client take a new snapshot of every table. That does not replay "
                    "deletes, so look downstream for rows that were deleted meanwhile.",
        .commands = {dropCommand("Drop the lost slot", view, forItsWal ? "wal_status = 'lost'" : "NOT active")}};
}

Found expiring(const SlotView& view) {
    const auto expires = view.expires();
    if (!expires || !view.expiresSoon())
        return std::nullopt;
    const Duration left = std::chrono::floor<std::chrono::seconds>(*expires - view.now);
    const QString when = left > 0ms ? "will reach its limit in " + roughly(left) : "has reached its limit";
    const QString risk = left > 0ms ? "Nothing is lost yet. At the limit PostgreSQL invalidates the slot"
                                    : "PostgreSQL invalidates the slot at the next checkpoint";
    // A burst that is over shortens the countdown, but is no reason to wake anyone.
    const bool presses = view.expiresAt(view.pace.lately()).value_or(endOfTime) <= view.now + 1h;
    const double fastest = view.pace.fastest().value_or(0);
    const QString assumed =
        fastest > 2 * view.pace.usual().value_or(0)
            ? " The countdown assumes the fastest recent rate, " + inBytes(fastest * 60) + " a minute."
            : QString();
    const QString cure = view.state() == SlotView::State::KeepingUp
                             ? "look in pg_stat_activity for a transaction that has been open for a long time, "
                               "since the slot's client keeps up."
                             : "get the slot's client to confirm its changes.";
    return Diagnosis{
        .severity = presses ? rule::expiring.severity : Health::Warning,
        .summary = "Slot " + view.slot.name + ' ' + when,
        .evidence = risk + ", and after that every table needs a new snapshot. " + heldText(view) + assumed,
        .nextStep = "If the disk has room, raise max_slot_wal_keep_size, which needs no restart. Then " + cure};
}

Found inactive(const SlotView& view) {
    constexpr Duration abandonedAfter = 24h;
    const Duration idle = view.since(view.course.inactiveSince);
    if (view.state() != SlotView::State::Inactive || (idle < view.stallLimit() && !view.rules.oneOff))
        return std::nullopt;
    const bool datedByServer = view.course.everActive || view.slot.inactiveSince;
    Diagnosis diagnosis{.severity = rule::inactive.severity,
                        .summary = "Slot " + view.slot.name + " has no client",
                        .evidence = heldText(view),
                        .nextStep =
                            "Start the client that reads this slot, or read its log if it should be "
                            "running. A client that is taking its first snapshot connects when the snapshot ends. "
                            "If its client has moved to another slot for good, drop this one.",
                        .cause = "no client"};
    if (idle >= 1min)
        diagnosis.summary = QString("Slot %1 has had no client for %2%3")
                                .arg(view.slot.name, datedByServer ? "" : "at least ", roughly(idle));
    if (idle >= abandonedAfter) {
        diagnosis.summary += ", and may be abandoned";
        diagnosis.nextStep = "Find out who owns the slot. Drop it only if nothing will read it again: its changes "
                             "are then gone for good.";
        diagnosis.commands = {dropCommand("Drop the slot, if nothing will read it again", view, "NOT active")};
        diagnosis.cause = "abandoned";
    }
    return diagnosis;
}

Found growing(const SlotView& view) {
    constexpr qint64 gigabyte = qint64{1} << 30;
    const SlotView::State state = view.state();
    Diagnosis diagnosis{.severity = rule::growing.severity, .evidence = heldText(view)};
    const QString subject = "Slot " + view.slot.name;
    // What was written before its client connected, as during a snapshot, has not waited for that client.
    const Duration waited = view.since(std::max(view.course.unconfirmedSince, view.course.connected));
    if (state == SlotView::State::Behind && (waited >= view.stallLimit() || view.rules.oneOff)) {
        diagnosis.summary = subject + " is behind: its client does not keep up with the WAL";
        diagnosis.nextStep = "Check " + view.slot.client + ", and the database for a large transaction.";
        diagnosis.cause = "behind";
        return diagnosis;
    }
    const qint64 much = std::min(gigabyte, view.reading.limitBytes.value_or(2 * gigabyte) / 2);
    if (!view.slot.active || !view.hoards() || view.retained() <= much)
        return std::nullopt;
    diagnosis.role = Role::Backlog;
    if (state == SlotView::State::Quiet) {
        diagnosis.summary = subject + " keeps WAL because its client confirms nothing";
        diagnosis.nextStep = "If its tables are idle, give the connector heartbeat.interval.ms, and a "
                             "heartbeat.action.query that writes to a published table.";
        diagnosis.cause = "quiet";
    } else {
        diagnosis.summary = subject + " keeps old WAL although its client keeps up";
        diagnosis.nextStep = "Look in pg_stat_activity for a transaction that has been open for a long time.";
        diagnosis.cause = "transaction";
    }
    return diagnosis;
}

} // namespace

void judgeSlot(const SlotView& view, Update& update) {
    const QString& id = view.slot.name;
    update.judge(rule::lost, id, lost(view));
    // Without a pace, which takes two polls, nothing shows that a slot is no longer running out.
    if (view.pace.fastest() || view.expires() || view.slot.isLost())
        update.judge(rule::expiring, id, expiring(view));
    update.judge(rule::inactive, id, inactive(view), view.course.inactiveSince);
    update.judge(rule::growing, id, growing(view));
}

UnreadSlot::UnreadSlot(SlotView view) {
    view.readerHasStopped = true;
    m_summary = summarise(view);
    m_expiring = expiring(view);
}

void UnreadSlot::replace(PipelineSummary& slot, Update& update) const {
    slot = m_summary;
    if (m_expiring)
        update.judge(rule::expiring, slot.id, m_expiring);
}

} // namespace hw::postgres
