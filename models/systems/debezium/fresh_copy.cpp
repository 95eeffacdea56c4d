#include "models/systems/debezium/fresh_copy.h"

#include "models/systems/debezium/table_filters.h"

#include <QSet>

namespace hw::debezium {
namespace {

/// A blocking snapshot, which a signal begins and which may leave tables out, looks just the same.
bool looksLikeItsOwn(const Operation& operation) {
    return !operation.incremental() && operation.ids.isEmpty() && operation.state == Operation::State::Completed &&
           std::ranges::any_of(operation.tables, &TableScan::copied) &&
           std::ranges::none_of(operation.tables, &TableScan::narrowed);
}

/// The tables that it has a topic for, or that a snapshot has copied.
QSet<QString> knownTables(const FirstLook& look, const QString& prefix) {
    QSet<QString> tables = tablesWithTopics(look.connector, prefix, look.topics);
    for (const Operation& operation : look.operations) {
        for (const TableScan& scan : operation.tables) {
            if (scan.copied())
                tables << scan.name;
        }
    }
    return tables;
}

bool leavesTablesOut(const Operation& operation, const FirstLook& look, const QString& prefix) {
    QSet<QString> others = knownTables(look, prefix);
    for (const TableScan& scan : operation.tables) {
        if (scan.copied() || scan.leftOut)
            others.remove(scan.name);
    }
    return std::ranges::any_of(others, [&look](const QString& table) { return mayCapture(look.connector, table); });
}

/// A connector acts on signals only once it streams.
bool beganBeforeStreaming(const Operation& operation, const Omissions& omissions) {
    const auto gap = omissions.constFind(allTables);
    return gap != omissions.cend() && operation.started < gap->resumed.value_or(endOfTime);
}

std::optional<Instant> notifiedCopy(const FirstLook& look, const PipelineSummary& summary,
                                    std::optional<Instant> after) {
    const auto latest = std::find_if(look.operations.crbegin(), look.operations.crend(), looksLikeItsOwn);
    if (latest == look.operations.crend() || latest->started <= after)
        return std::nullopt;
    const bool isWhole =
        beganBeforeStreaming(*latest, summary.transit.omissions) || !leavesTablesOut(*latest, look, summary.id);
    return isWhole ? latest->started : std::nullopt;
}

} // namespace

bool isStreaming(const PipelineSummary& summary) {
    return !summary.transit.firstCopy && (summary.state == "streaming" || summary.state == "quiet");
}

std::optional<QStringList> tablesNotCopiedSince(const FirstLook& look, const QString& prefix, Instant time) {
    if (tablesWithTopics(look.connector, prefix, look.topics).isEmpty() || look.connector.narrowsSnapshots)
        return std::nullopt;
    QSet<QString> tables = knownTables(look, prefix);
    QSet<QString> copied;
    for (const Operation& operation : look.operations) {
        for (const TableScan& scan : operation.tables) {
            // A table whose only changes were missed has no topic, but a snapshot of no rows still lists it.
            if (scan.leftOut && operation.latest > time)
                tables << scan.name;
            if (operation.started > time && scan.copied() && !scan.narrowed)
                copied << scan.name;
        }
    }
    tables -= copied;
    QStringList left = tables.values();
    left.removeIf([&look](const QString& table) { return !mayCapture(look.connector, table); });
    left.sort();
    return left;
}

FreshCopy followFreshCopy(const FirstLook& look, const PipelineSummary& summary, FreshCopy copy) {
    const ConnectStatus& connector = look.connector;
    // A small database is copied between two polls, but Connect commits the first offsets only a while later.
    if (!connector.copiesAtFirstStart || connector.narrowsSnapshots)
        copy.underWaySince.reset();
    else if (look.hasNoOffsets && connector.tasksRun())
        copy.underWaySince = look.now;
    if (isStreaming(summary))
        copy.lastBegan = std::max(copy.lastBegan, std::exchange(copy.underWaySince, std::nullopt));
    const bool hasUseForIt = !connector.slot.isEmpty() || look.gaps.lostPosition;
    if (!connector.narrowsSnapshots && hasUseForIt)
        copy.lastBegan = std::max(copy.lastBegan, notifiedCopy(look, summary, copy.lastBegan));
    return copy;
}

} // namespace hw::debezium
