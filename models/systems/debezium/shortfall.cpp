#include "models/systems/debezium/shortfall.h"

#include <QSet>

#include <algorithm>

namespace hw::debezium {
namespace {

const Signal* blockingSignalOf(const Operation& operation, const QList<Signal>& sentSignals) {
    const auto found = std::ranges::find_if(
        sentSignals, [&](const Signal& signal) { return signal.blocking && signal.operation == operation.key; });
    return found == sentSignals.end() ? nullptr : &*found;
}

/// A connector that has once finished or skipped its initial snapshot takes another only when it is signalled.
bool isOnlyInitialSnapshot(const QList<Operation>& operations) {
    return std::ranges::none_of(operations, [](const Operation& each) {
        return each.incremental() || each.completed() || each.state == Operation::State::Skipped;
    });
}

QList<Shortfall> tablesNotCopied(const Operation& operation, qsizetype place, const Copies& copies) {
    QList<Shortfall> found;
    for (const TableScan& table : operation.tables) {
        const Instant since = table.ended.value_or(operation.latest);
        if ((table.failed() || operation.lacksResultFor(table)) && !copies.madeUpFor(table, since, place))
            found << Shortfall{.status = table.status,
                               .tables = {table.name},
                               .incremental = operation.incremental(),
                               .open = operation.open(),
                               .began = operation.first,
                               .since = since,
                               .explanation = explain(table, operation)};
    }
    return found;
}

/// A blocking snapshot whose patterns match no table says so only by an empty list, and then completes.
bool foundNoTable(const Operation& operation) {
    return operation.completed() && operation.tables.isEmpty() &&
           std::ranges::count(operation.notifications, QStringLiteral("DATA_COLLECTIONS_RESOLVED"),
                              &Notification::type) > 0;
}

Shortfall nothingMatched(const Operation& operation, const Signal& signal) {
    return {.status = "UNKNOWN_SCHEMA",
            .patterns = signal.collections,
            .began = operation.first,
            .since = operation.latest,
            .explanation = {signal.collections.value(signal.collections.size() - 1) +
                                " was not copied: it matches no captured table",
                            "The blocking snapshot still reports COMPLETED."}};
}

std::optional<Shortfall> earlyEnd(const Operation& operation, qsizetype place, const Copies& copies,
                                  const Signal* signal) {
    using enum Operation::State;
    if (operation.state != Aborted && operation.state != Interrupted)
        return std::nullopt;
    Shortfall shortfall{.kind =
                            operation.state == Aborted ? Shortfall::Kind::Aborted : Shortfall::Kind::Interrupted,
                        .incremental = operation.incremental(),
                        .began = operation.first,
                        .since = operation.latest};
    for (const TableScan& table : operation.tables) {
        const bool scanned = table.stage == TableScan::Stage::Scanned && !table.failed();
        if (!scanned && !table.leftOut && !copies.madeUpFor(table, operation.first, place))
            shortfall.tables << table.name;
    }
    if (!operation.tables.isEmpty() && shortfall.tables.isEmpty())
        return std::nullopt;
    if (operation.tables.isEmpty() && signal)
        shortfall.patterns = signal->collections;
    shortfall.explanation = explain(operation);
    return shortfall;
}

/// Takes out what has been copied since. False if nothing is left.
bool stillStands(Shortfall& shortfall, const QList<Operation>& operations, const QList<Signal>& sentSignals,
                 const Copies& copies) {
    if (shortfall.tables.isEmpty() && shortfall.patterns.isEmpty()) {
        // Nothing says which tables it was for, so a later snapshot of its kind stands in, unless that one is known
        // to have been for chosen tables.
        return std::ranges::none_of(operations, [&](const Operation& later) {
            return later.completed() && !foundNoTable(later) && later.incremental() == shortfall.incremental &&
                   later.first >= shortfall.since && !blockingSignalOf(later, sentSignals);
        });
    }
    shortfall.patterns.removeIf([&](const QString& each) { return copies.anyCopiedAfter(each, shortfall.since); });
    return !shortfall.tables.isEmpty() || !shortfall.patterns.isEmpty();
}

/// Leaves each table with the newest shortfall of each kind that has it.
QList<Shortfall> withoutRepeats(const QList<Shortfall>& all) {
    constexpr qsizetype mostShortfalls = 10'000;
    QList<Shortfall> kept;
    QSet<std::pair<int, QString>> seen;
    for (auto each = all.crbegin(); each != all.crend() && kept.size() < mostShortfalls; ++each) {
        const auto repeats = [&](const QString& name) {
            const qsizetype before = seen.size();
            seen.insert({static_cast<int>(each->kind), name});
            return seen.size() == before;
        };
        Shortfall shortfall = *each;
        const bool namesNothing = shortfall.tables.isEmpty() && shortfall.patterns.isEmpty();
        // Not `removeIf`, which may ask about a name twice.
        shortfall.tables.clear();
        shortfall.patterns.clear();
        std::ranges::remove_copy_if(each->tables, std::back_inserter(shortfall.tables), repeats);
        std::ranges::remove_copy_if(each->patterns, std::back_inserter(shortfall.patterns), repeats);
        if (namesNothing ? !repeats({}) : !shortfall.tables.isEmpty() || !shortfall.patterns.isEmpty())
            kept.prepend(shortfall);
    }
    return kept;
}

} // namespace

Copies::Copies(const QList<Operation>& operations) {
    for (qsizetype place = 0; place < operations.size(); ++place) {
        const Operation& operation = operations[place];
        for (const TableScan& table : operation.tables) {
            // A table that a snapshot leaves out, such as the signal table, needs no copy.
            if (!table.leftOut && (table.stage != TableScan::Stage::Scanned || table.failed()))
                continue;
            auto& latest = (table.narrowed ? m_latestNarrowed : m_latest)[table.name];
            latest = std::max(latest, std::pair(table.ended.value_or(operation.first), place));
        }
    }
}

bool Copies::isAfter(const Latest& copies, const QString& table, Instant time, qsizetype place) {
    const auto latest = copies.constFind(table);
    return latest != copies.cend() && *latest > std::pair(time, place);
}

bool Copies::copiedAfter(const QString& table, Instant time, qsizetype place) const {
    return isAfter(m_latest, table, time, place);
}

bool Copies::narrowedAfter(const QString& table, Instant time, qsizetype place) const {
    return isAfter(m_latestNarrowed, table, time, place);
}

bool Copies::madeUpFor(const TableScan& scan, Instant time, qsizetype place) const {
    return copiedAfter(scan.name, time, place) || (scan.narrowed && narrowedAfter(scan.name, time, place));
}

bool Copies::anyCopiedAfter(const QString& pattern, Instant time) const {
    const QRegularExpression name = collectionPattern(pattern);
    return std::any_of(m_latest.keyBegin(), m_latest.keyEnd(), [&](const QString& table) {
        return copiedAfter(table, time) && name.match(table).hasMatch();
    });
}

QList<Shortfall> shortfallsOf(const QList<Operation>& operations, const QList<Signal>& sentSignals,
                              const QList<Shortfall>& earlier) {
    const Copies copies(operations);
    QList<Shortfall> all;
    for (Shortfall shortfall : earlier) {
        if (!operations.isEmpty() && shortfall.began >= operations.first().first)
            continue;
        const qsizetype removed = shortfall.tables.removeIf(
            [&](const QString& table) { return copies.copiedAfter(table, shortfall.since); });
        shortfall.open = false;
        if (removed == 0 || !shortfall.tables.isEmpty())
            all << shortfall;
    }
    const bool neverFinished = isOnlyInitialSnapshot(operations);
    for (qsizetype place = 0; place < operations.size(); ++place) {
        const Operation& operation = operations[place];
        const Signal* signal = operation.incremental() ? nullptr : blockingSignalOf(operation, sentSignals);
        QList<Shortfall> found = tablesNotCopied(operation, place, copies);
        if (signal && foundNoTable(operation))
            found << nothingMatched(operation, *signal);
        if (const auto shortfall = earlyEnd(operation, place, copies, signal))
            found << *shortfall;
        for (Shortfall& shortfall : found)
            shortfall.retriedAtRestart = neverFinished && !signal;
        all << found;
    }
    QList<Shortfall> standing;
    for (Shortfall& shortfall : all) {
        if (!stillStands(shortfall, operations, sentSignals, copies))
            continue;
        shortfall.mayBeMadeUp = std::ranges::any_of(std::as_const(shortfall.tables), [&](const QString& table) {
            return copies.narrowedAfter(table, shortfall.since);
        });
        standing << shortfall;
    }
    std::ranges::stable_sort(standing, {}, &Shortfall::since);
    return withoutRepeats(standing);
}

} // namespace hw::debezium
