#include "models/systems/debezium/table_progress.h"

namespace hw::debezium {
namespace {

/// How far the table had come with `now`, given its first report.
std::optional<double> fractionAt(const Notification& now, const Notification& first) {
    const auto ratio = [](qint64 part, qint64 whole) {
        return whole > 0
                   ? std::optional(std::clamp(static_cast<double>(part) / static_cast<double>(whole), 0.0, 1.0))
                   : std::nullopt;
    };
    const auto chunk = now.number("chunk_index");
    const auto chunks = now.number("total_chunks");
    if (chunk && chunks)
        return ratio(*chunk, *chunks);
    // Only a single numeric key measures anything. No minimum is given, so the first key seen stands in for it.
    const auto key = now.number("last_processed_key");
    const auto last = now.number("maximum_key");
    const auto start = first.number("last_processed_key");
    return key && last && start && key > start ? ratio(*key - *start, *last - *start) : std::nullopt;
}

} // namespace

void estimateProgress(TableScan& table, Instant since) {
    table.fractionDone.reset();
    table.expectedEnd.reset();
    if (table.stage != TableScan::Stage::Scanning || table.notifications.isEmpty())
        return;
    const QList<Notification>& all = table.notifications;
    const Notification& latest = all.last();
    auto paceFrom = std::ranges::lower_bound(all, since, {}, &Notification::order);
    std::optional<double> earlier;

    if (latest.snapshot() == Notification::Snapshot::Initial) {
        // An initial snapshot's chunks run side by side and finish in any order, so they are counted.
        const auto chunks = latest.number("total_chunks");
        const auto done = std::ranges::count(all, QStringLiteral("TABLE_CHUNK_COMPLETED"), &Notification::type);
        if (chunks > 0)
            table.fractionDone = std::min(1.0, static_cast<double>(done) / static_cast<double>(chunks.value_or(1)));
        paceFrom = all.begin();
        earlier = 0;
    } else if (paceFrom != all.end()) {
        table.fractionDone = fractionAt(latest, all.first());
        earlier = fractionAt(*paceFrom, all.first()).value_or(0);
    }
    if (!table.fractionDone || !earlier || !latest.time || *table.fractionDone <= *earlier)
        return;
    const Duration taken = latest.order - paceFrom->order;
    const double multiple = (1 - *table.fractionDone) / (*table.fractionDone - *earlier);
    if (taken >= 5s && multiple < 1000)
        table.expectedEnd = *latest.time + std::chrono::round<Duration>(taken * multiple);
}

} // namespace hw::debezium
