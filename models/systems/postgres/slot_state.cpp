#include "models/systems/postgres/slot_state.h"

#include "models/systems/postgres/rule_catalogue.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::postgres {
namespace {

using State = SlotView::State;

constexpr auto quietOrCutOff = "Highwater cannot tell whether the slot's client is idle or cannot deliver. Add the "
                               "Debezium deployment that reads the slot as a source.";
constexpr auto needsMonitor =
    "Highwater cannot see whether the slot's client receives the WAL. Grant pg_monitor to the source's role.";

void describeState(const SlotView& view, PipelineSummary& summary) {
    const QString readBy = "It is read by " + view.slot.client;
    summary.health = Health::Ok;
    switch (view.state()) {
    case State::KeepingUp:
        summary.state = "keeping_up";
        summary.note = readBy + ", which keeps up.";
        if (view.slot.sent || view.course.confirmedUpTo)
            summary.evidence = "Its client takes the WAL about as fast as it is written.";
        if (!view.expiresSoon())
            return;
        break;
    case State::Quiet:
        summary.state = "quiet";
        summary.note = readBy + ", which has confirmed nothing lately. Its tables may be idle. Meanwhile the slot "
                                "keeps the WAL of every other table.";
        if (view.readerHasStopped)
            summary.note = readBy + ", which has stopped. Meanwhile the slot keeps all new WAL.";
        if (view.slot.sent)
            summary.evidence = "Its client has received all the WAL that there is.";
        summary.blindSpots << quietOrCutOff;
        if (!view.expiresSoon())
            return;
        break;
    case State::Behind:
        summary.state = "behind";
        summary.note = readBy + ", which is not up to date.";
        summary.nextStep = "Check the slot's client, and the database for a large transaction.";
        break;
    case State::Inactive:
        summary.state = "inactive";
        summary.note = "No client reads it, so it keeps all new WAL.";
        summary.nextStep = "Start the slot's client.";
        break;
    case State::Lost:
        summary.state = "lost";
        summary.note = "PostgreSQL has invalidated the slot, and it can never be read again.";
        summary.health = Health::Critical;
        return;
    }
    summary.health = Health::Warning;
    // The slot's own rules speak first.
    summary.patience = std::max<Duration>(view.stallLimit(), 30s) + 2 * view.rules.openAfter;
}

Transit transitOf(const SlotView& view) {
    const SlotReading& slot = view.slot;
    const SlotCourse& course = view.course;
    const State state = view.state();
    Transit transit{
        .isStage = true,
        .writes = {{.kind = Endpoint::Kind::Slot, .name = slot.name, .addresses = {view.reading.server}}},
        .passedUpTo = course.confirmedUpTo};
    transit.mayBeCurrent =
        (state == State::Quiet || state == State::KeepingUp) && course.confirmedUpTo < view.now - 15s;
    transit.failsItsReader = state == State::Lost || view.since(course.unsentSince) >= view.stallLimit() / 2;
    if (state == State::Behind || state == State::Inactive)
        transit.waitingSince = course.unconfirmedSince;
    if (!course.confirmedUpTo)
        transit.caveat = "Its client has not yet confirmed what had been written when Highwater began to watch.";
    else if (transit.mayBeCurrent)
        transit.caveat = "Its client has confirmed nothing since then. Its tables may be idle.";
    if (const auto expires = view.expires())
        transit.deadline = {*expires, "PostgreSQL invalidates the slot " + slot.name, "slot lost"};

    const QString limit =
        view.reading.limitBytes ? " of " + inBytes(static_cast<double>(*view.reading.limitBytes)) : "";
    if (const auto retained = view.retained())
        transit.headline = "Holds " + inBytes(static_cast<double>(*retained)) + limit;
    const double perMinute = view.pace.usual().value_or(0) * 60;
    if (view.hoards() && perMinute > 0)
        transit.detail = "Grows by " + inBytes(perMinute) + " a minute";
    else if (state == State::Inactive)
        transit.detail = "No client reads it";

    Holding holding{.confirmedUpTo = course.confirmedUpTo,
                    .confirmed = slot.isLost() ? std::nullopt : slot.confirmed,
                    .clientBeganBy = course.clientBeganBy,
                    .lastIdleAdvance = course.lastIdleAdvance,
                    .receiptIsSeen = slot.sent.has_value(),
                    .received = course.received,
                    .inactiveSince = course.inactiveSince,
                    .unsentSince = course.unsentSince,
                    .clockAhead = view.reading.clockAhead};
    holding.publicationsAreAwaited = !view.reading.publications.contains(slot.database);
    if (const auto read = view.reading.publications.constFind(slot.database);
        read != view.reading.publications.cend() && read->catalogue) {
        holding.unpublished = read->catalogue->byPublication;
        holding.tables = read->catalogue->tables;
        holding.tables.detachedAndUnwritten = view.detached.unwritten(slot.database, *read->catalogue);
        holding.tables.attachments = view.attached.in(slot.database);
        holding.publicationsReadAt = read->readAt;
    }
    transit.holding = Shared<Holding>(std::make_shared<const Holding>(holding));
    return transit;
}

} // namespace

std::optional<qint64> SlotView::retained() const {
    if (!slot.restart || slot.isLost())
        return std::nullopt;
    return std::max<qint64>(0, reading.head - *slot.restart);
}

State SlotView::state() const {
    // A client says what it has received only every ten seconds or so.
    constexpr Duration betweenReports = 30s;
    constexpr qint64 farBehind = qint64{64} * 1024 * 1024;
    if (slot.isLost())
        return State::Lost;
    if (!slot.active)
        return State::Inactive;
    const bool neverCaughtUp = !course.receivedUpTo && slot.sent && reading.head - *slot.sent > farBehind;
    if (neverCaughtUp || since(course.unreceivedSince) >= std::max(stallLimit(), betweenReports))
        return State::Behind;
    if (readerHasStopped)
        return State::Quiet;
    if (since(course.unconfirmedSince) < stallLimit())
        return State::KeepingUp;
    const bool confirms = course.lastConfirmed && since(course.lastConfirmed) < stallLimit() / 2;
    return confirms && !slot.sent ? State::Behind : State::Quiet;
}

bool SlotView::hoards() const {
    if (slot.isLost())
        return false;
    // A long transaction makes a slot keep its WAL even while the client confirms.
    const auto hasLessThan = [this](qint64 part) {
        return slot.safeBytes && reading.limitBytes && *slot.safeBytes < *reading.limitBytes / part;
    };
    const Duration usual = hasLessThan(2) ? 90s : 10min;
    const Duration longest = std::max(stallLimit(), usual);
    // With nothing written the restart point stands too, so either WAL must wait or the client must be passing it.
    const bool heldBack = (since(course.restartStandsSince) >= longest && since(course.unconfirmedSince) > 0ms) ||
                          (course.confirmedPastRestartFor >= longest && since(course.lastConfirmed) < stallLimit());
    const bool nearLimit = hasLessThan(4);
    return state() != State::KeepingUp || nearLimit || heldBack;
}

std::optional<Instant> SlotView::expiresAt(std::optional<double> bytesPerSecond) const {
    constexpr double earlyBy = 0.9;
    constexpr double longestSeconds = 90 * 86400;
    if (!slot.safeBytes || !hoards())
        return std::nullopt;
    if (*slot.safeBytes <= 0 || slot.walStatus == "unreserved")
        return now;
    const double rate = bytesPerSecond.value_or(0);
    const double seconds = earlyBy * static_cast<double>(*slot.safeBytes) / std::max(rate, 1e-6);
    if (seconds > longestSeconds)
        return std::nullopt;
    return now + std::chrono::floor<Duration>(std::chrono::duration<double>(seconds));
}

PipelineSummary summarise(const SlotView& view) {
    const SlotReading& slot = view.slot;
    PipelineSummary summary{.id = slot.name, .name = slot.name};
    describeState(view, summary);
    if (slot.active && !slot.sent)
        summary.blindSpots << needsMonitor;
    const auto publications = view.reading.publications.value(slot.database).catalogue;
    if (!publications)
        summary.blindSpots
            << QString("The publications of the database %1 cannot be read (%2). Let the source's "
                       "role connect to that database, or raise the source's timeout if it was too slow.")
                   .arg(slot.database, publications.error().message);

    const auto textOrNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : QJsonValue(text); };
    summary.values = {{"active", slot.active},
                      {"wal_status", textOrNull(slot.walStatus)},
                      {"retained_bytes", orNull(view.retained())},
                      {"safe_wal_bytes", orNull(slot.safeBytes)},
                      {"limit_bytes", orNull(view.reading.limitBytes)},
                      {"wal_bytes_per_second", orNull(view.pace.usual())},
                      {"database", slot.database},
                      {"client", textOrNull(slot.client)},
                      {"confirmed_lsn", textOrNull(slot.confirmed ? lsnText(*slot.confirmed) : QString())}};
    summary.transit = transitOf(view);

    constexpr double calmBytes = 64 * 1024 * 1024;
    summary.glance = {.headline = summary.transit.headline,
                      .series = retainedSeries,
                      .seriesTitle = "WAL held by the slot",
                      .calmBelow = calmBytes,
                      .unit = Glance::Unit::Bytes,
                      .limitSeries = view.reading.limitBytes ? limitSeries : ""};
    if (const auto retained = view.retained())
        summary.glance.behind = inBytes(static_cast<double>(*retained)) + " of WAL";
    if (const auto& deadline = summary.transit.deadline) {
        summary.glance.deadline = deadline->time;
        summary.glance.outlook = deadline->time > view.now ? "lost in " + roughly(deadline->time - view.now)
                                                           : QString("lost at the next checkpoint");
    }
    return summary;
}

bool readerHasStopped(const Neighbours& neighbours, Instant now) {
    const PipelineSummary* reader = neighbours.reader;
    if (!reader || reader->outOfSight)
        return false;
    const Transit& transit = reader->transit;
    return transit.hold == Transit::Hold::Stopped && !transit.afterLoss && !transit.mayBeCurrent &&
           transit.passedUpTo < now - 10s;
}

void sharpenByReader(PipelineSummary& slot, const Neighbours& neighbours, Update& update) {
    const PipelineSummary* reader = neighbours.reader;
    if (!reader || reader->outOfSight || slot.state == "lost")
        return;
    Transit& transit = slot.transit;
    slot.blindSpots.removeAll(quietOrCutOff);

    // What has passed the reader has passed the slot, confirmed or not.
    if (reader->transit.passedUpTo > transit.passedUpTo && slot.state != "inactive")
        transit.passedUpTo = reader->transit.passedUpTo;
    transit.mayBeCurrent = transit.mayBeCurrent && reader->transit.mayBeCurrent;
    if (reader->transit.firstCopy && reader->health == Health::Ok && slot.state == "inactive") {
        slot.health = Health::Ok;
        slot.note = slot.evidence = "Its connector is taking a snapshot, and reads the slot after that.";
        slot.nextStep.clear();
        transit.passedUpTo.reset();
        transit.waitingSince.reset();
        transit.caveat = reader->transit.caveat;
        update.judge(rule::inactive, slot.id, std::nullopt);
    }
    // A paused connector stays connected, so that its slot looks like that of idle tables.
    if (reader->transit.hold != Transit::Hold::Stopped || reader->nextStep.isEmpty() || slot.state != "quiet")
        return;
    for (Condition& condition : update.conditions) {
        if (condition.pipeline == slot.id && condition.rule == rule::growing.id)
            condition.amendDiagnosis().role = Role::Unread;
    }
}

void doubtIfNothingIsSent(PipelineSummary& slot, const Neighbours& neighbours, Instant now) {
    constexpr Duration harmless = 4s;
    const Duration unsent = now - slot.transit.holding->unsentSince.value_or(now);
    // Until a transaction has been sent whole, the slot's position stands still.
    const PipelineSummary* reader = neighbours.reader;
    const bool readerDelivers = reader && reader->state == "streaming" && reader->transit.rate > 0;
    const bool readerIsAtFault = reader && reader->health != Health::Ok;
    if (slot.health != Health::Ok || unsent < harmless || readerDelivers || readerIsAtFault)
        return;
    slot.state = "unknown";
    slot.health = Health::Unknown;
    slot.evidence.clear();
    slot.note = "WAL is waiting, and for " + roughly(unsent) + " PostgreSQL has not been seen to send any";
    slot.nextStep = "Its walsender may hang, or be working through a large transaction. Run check again with "
                    "--for 3m.";
    slot.transit.mayBeCurrent = false;
}

} // namespace hw::postgres
