#include "models/systems/debezium/omissions.h"

#include "models/systems/debezium/fresh_copy.h"
#include "models/systems/debezium/publication.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/table_filters.h"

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
        const auto lastCopy = std::max(lastFinishedStart(look.operations), summary.transit.freshCopy.lastBegan);
        if (!noted)
            omissions.insert(allTables, {.noticed = look.now, .until = lastCopy});
        Omission& omission = omissions[allTables];
        omission.until = std::max(omission.until, std::optional(look.now - sightingLasts));
        omission.goesOn = lost;
        omission.resumed.reset();
    } else if (noted && (!neighbours.holder || !neighbours.holder->outOfSight)) {
        Omission& omission = omissions[allTables];
        omission.goesOn = false;
        if (!omission.resumed && isStreaming(summary))
            omission.resumed = look.now;
    }
}

bool isSettled(const FirstLook& look, const QString& table, const Omission& omission, const FreshCopy& copy) {
    if (omission.goesOn)
        return false;
    if (!omission.until)
        return true;
    if (table == allTables)
        return copy.lastBegan > omission.until;
    return !mayCapture(look.connector, table) || anyCopiedAllOf(look.operations, table, *omission.until);
}

Diagnosis missedWithItsSlot(const FirstLook& look, const QString& name) {
    // Whoever retires a connector stops it first, and then drops its slot.
    const bool halted = look.connector.any("STOPPED") || look.connector.any("PAUSED");
    return {.severity = halted ? Health::Warning : rule::missedChanges.severity,
            .summary = "Connector " + name + " has missed changes because its slot was lost",
            .evidence = "The slot " + look.connector.slot +
                        " was lost or dropped. The changes that it held are not in Kafka, and a new slot does not "
                        "have them. Highwater has seen no snapshot of every table complete since then, but it can "
                        "miss one if the connector sends no notifications. A snapshot "
                        "does not replay deletes, so rows that were deleted meanwhile stay in the topics.",
            .nextStep = look.copiesAll ? "Wait for the snapshot that is under way."
                                       : "Signal the connector to take an incremental snapshot of every table, or "
                                         "a blocking one if it has no signal table, unless that has been done. "
                                         "Once it has completed, dismiss this finding if it is still open.",
            .cause = "slot",
            .dismissible = true,
            .role = Role::Backlog};
}

Diagnosis missedWhileUnpublished(const FirstLook& look, const QString& name, const QStringList& tables) {
    return {.severity = rule::missedChanges.severity,
            .summary = "Connector " + name + " has missed changes to " + tablesText(tables),
            .evidence = "Any change that was made while the publication " + look.connector.publication +
                        " did not give it a table is not in Kafka. Highwater has seen no snapshot copy that table "
                        "since then, unless with a filter or a surrogate key, which can leave rows out. A "
                        "snapshot does not replay deletes, so rows that were deleted meanwhile stay in the topics.",
            .nextStep = look.copiesAll ? "Wait for the snapshot that is under way."
                                       : "Take an incremental snapshot of each table, or a blocking one if there "
                                         "is no signal table, unless it did not change or that has been done. Once "
                                         "it has completed, dismiss this finding if it is still open.",
            .cause = tablesText(tables),
            .dismissible = true,
            .details = tablesInFull(tables)};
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
    FreshCopy& copy = summary.transit.freshCopy;
    if (neighbours.last)
        copy = neighbours.last->transit.freshCopy;
    noteSlot(look, neighbours, summary);
    copy = followFreshCopy(look, summary, copy);
    Omissions& omissions = summary.transit.omissions;
    omissions.removeIf([&](const auto& each) { return isSettled(look, each.key(), each.value(), copy); });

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
