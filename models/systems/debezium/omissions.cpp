#include "models/systems/debezium/omissions.h"

#include "models/systems/debezium/publication.h"
#include "models/systems/debezium/rule_catalogue.h"

#include <QSet>

namespace hw::debezium {
namespace {

/// When the latest snapshot that is over began.
std::optional<Instant> lastFinishedStart(const QList<Operation>& operations) {
    std::optional<Instant> latest;
    for (const Operation& operation : operations)
        latest = std::max(latest, operation.open() ? std::nullopt : operation.started);
    return latest;
}

void noteSlot(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary) {
    // The slot's source is polled apart from this one, so a new snapshot may have begun since it was read.
    constexpr Duration sightingLasts = 1min;
    Omissions& omissions = summary.transit.omissions;
    const bool lost = neighbours.holder && neighbours.holder->state == "lost";
    // A slot cannot be dropped while it is read, so then the two sources see different servers.
    const bool dropped =
        neighbours.holderIsGone && !look.copiesAll && summary.state != "streaming" && summary.state != "quiet";
    const bool noted = omissions.contains(allTables);
    if (lost || dropped) {
        if (!noted)
            omissions.insert(allTables, {.noticed = look.now, .until = lastFinishedStart(look.operations)});
        Omission& omission = omissions[allTables];
        omission.until = std::max(omission.until, std::optional(look.now - sightingLasts));
        omission.goesOn = lost;
    } else if (noted && (!neighbours.holder || !neighbours.holder->outOfSight)) {
        omissions[allTables].goesOn = false;
    }
}

/// A snapshot on a signal may leave tables out, so only the connector's own counts for all of them.
bool makesUpFor(const Operation& operation, const QString& table, Instant until) {
    const auto copies = [&](const TableScan& scan) {
        return scan.copied() && (table.isEmpty() || scan.name == table);
    };
    const bool isWhole =
        !operation.incremental() && operation.ids.isEmpty() && operation.state == Operation::State::Completed;
    return operation.started > until && (isWhole || !table.isEmpty()) &&
           std::ranges::any_of(operation.tables, copies);
}

std::optional<Instant> lastFreshStart(const FirstLook& look, const Neighbours& neighbours) {
    // That a snapshot is under way would not do, since one that a signal began may leave tables out.
    if (look.hasNoOffsets && look.connector.copiesAtFirstStart && look.connector.tasksRun())
        return look.now;
    std::optional<Instant> latest = neighbours.last ? neighbours.last->transit.startedAfresh : std::nullopt;
    for (const Operation& operation : look.operations) {
        if (makesUpFor(operation, allTables, Instant()))
            latest = std::max(latest, operation.started);
    }
    return latest;
}

/// `copiedAll` is when a copy of every table began that has since ended.
bool isSettled(const FirstLook& look, const QString& table, const Omission& omission,
               std::optional<Instant> copiedAll) {
    if (omission.goesOn)
        return false;
    if (!omission.until || (!table.isEmpty() && !mayCapture(look.connector, table)))
        return true;
    if (table == allTables && copiedAll > std::max(omission.noticed, *omission.until))
        return true;
    return std::ranges::any_of(look.operations,
                               [&](const Operation& each) { return makesUpFor(each, table, *omission.until); });
}

Diagnosis missedWithItsSlot(const FirstLook& look, const QString& name) {
    // Whoever retires a connector stops it first, and then drops its slot.
    const bool halted = look.connector.any("STOPPED") || look.connector.any("PAUSED");
    return {
        .severity = halted ? Health::Warning : rule::missedChanges.severity,
        .summary = "Connector " + name + " has missed changes because its slot was lost",
        .evidence = "The slot " + look.connector.slot +
                    " was lost or dropped. The changes that it held are not in Kafka, and a new slot does not "
                    "have them. Highwater has seen no snapshot of every table complete since then, but it can "
                    "miss one if the connector sends no notifications. A snapshot "
                    "does not replay deletes, so rows that were deleted meanwhile stay in the topics.",
        .nextStep =
            look.copiesAll
                ? "Wait for the snapshot that is under way."
                : "Signal the connector to take an incremental snapshot of every table, unless that has been done. "
                  "Then dismiss this finding if it is still open.",
        .cause = "slot",
        .dismissible = true,
        .role = Role::Backlog};
}

Diagnosis missedWhileUnpublished(const FirstLook& look, const QString& name, const QStringList& tables) {
    return {.severity = rule::missedChanges.severity,
            .summary = "Connector " + name + " has missed changes to " + tablesText(tables),
            .evidence =
                "Any change that was made while the publication " + look.connector.publication +
                " lacked a table is not in Kafka. Highwater has seen no snapshot copy that table since then. A "
                "snapshot does not replay deletes, so rows that were deleted meanwhile stay in the topics.",
            .nextStep =
                look.copiesAll
                    ? "Wait for the snapshot that is under way."
                    : "Take an incremental snapshot of each table, unless it did not change or that has been done. "
                      "Then dismiss this finding if it is still open.",
            .cause = tablesText(tables),
            .dismissible = true};
}

} // namespace

void noteUnpublished(const FirstLook& look, const QStringList& lacking, Instant readAt, Omissions& omissions) {
    for (const QString& table : lacking) {
        if (!omissions.contains(table))
            omissions.insert(table, {.noticed = look.now});
        // A migration makes a table, and publishes it a moment later.
        if (Omission& omission = omissions[table]; look.now - omission.noticed >= look.openAfter)
            omission.until = readAt;
    }
    const QSet<QString> stillLacking(lacking.begin(), lacking.end());
    for (auto each = omissions.begin(); each != omissions.end(); ++each) {
        if (each.key() != allTables)
            each->goesOn = stillLacking.contains(each.key());
    }
}

void judgeOmissions(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary, Update& update) {
    noteSlot(look, neighbours, summary);
    summary.transit.startedAfresh = lastFreshStart(look, neighbours);
    Omissions& omissions = summary.transit.omissions;
    const std::optional<Instant> copiedAll =
        look.runs && !summary.transit.firstCopy ? summary.transit.startedAfresh : std::nullopt;
    omissions.removeIf([&](const auto& each) { return isSettled(look, each.key(), each.value(), copiedAll); });

    // A snapshot that is under way may be the repair. Then no finding opens, but one that is open waits for its
    // end.
    const bool isKnown = neighbours.last && neighbours.last->transit.afterLoss;
    const bool staysQuiet = look.copiesAll && !isKnown;
    // While the cause is there, its own finding tells of it.
    QStringList missed;
    for (auto each = omissions.cbegin(); each != omissions.cend() && !staysQuiet; ++each) {
        if (!each->goesOn)
            missed << each.key();
    }
    // The gap begins with the last change that it delivered.
    const std::optional<Instant> gapSince = neighbours.last ? neighbours.last->transit.passedUpTo : std::nullopt;
    if (missed.isEmpty())
        update.judge(rule::missedChanges, summary.id, std::nullopt);
    else if (missed.contains(allTables))
        update.judge(rule::missedChanges.heldIf(true), summary.id, missedWithItsSlot(look, summary.name), gapSince);
    else
        update.judge(rule::missedChanges, summary.id, missedWhileUnpublished(look, summary.name, missed));
}

} // namespace hw::debezium
