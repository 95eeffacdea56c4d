#include "models/history/history_file.h"

#include "models/history/packing.h"

namespace hw {

HistoryFile::HistoryFile(std::unique_ptr<SqliteFile> database)
    : m_database(std::move(database)), m_series(*m_database), m_states(*m_database) {}

HistoryFile::~HistoryFile() {
    m_series.sealAll();
    std::ignore = m_database->commit();
}

void HistoryFile::put(const Entry& entry) {
    m_database->queue(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (key, kind) DO UPDATE SET last = max(first, excluded.last), data = excluded.data",
        {entry.record.kind(), entry.record.key(), sqlTime(entry.life.from), sqlTime(entry.life.to),
         sqlText(entry.about), entry.record.bytes()});
}

bool HistoryFile::entries(const QString& kind, TimeRange range, Order order,
                          const std::function<bool(const Entry&)>& visit) {
    // Keys sort by time, and have an index.
    constexpr auto oldestFirst = "SELECT * FROM entries WHERE ? IN ('', kind) AND first <= ? AND (last >= ? OR "
                                 "about IN (SELECT key FROM entries WHERE last >= ?)) ORDER BY key";
    static const QByteArray newestFirst = QByteArray(oldestFirst) + " DESC";
    std::ignore = m_database->commit();
    return m_database->selectWhile(
        order == Order::OldestFirst ? oldestFirst : newestFirst.constData(),
        {sqlText(kind), sqlTime(range.to), sqlTime(range.from), sqlTime(range.from)}, [&](const QSqlQuery& row) {
            return visit(
                {Record::stored(row.value(0).toString(), row.value(1).toString(), row.value(5).toByteArray()),
                 {timeIn(row.value(2)), timeIn(row.value(3))},
                 row.value(4).toString()});
        });
}

void HistoryFile::remember(const QString& owner, const QByteArray& memory) {
    if (memory.isEmpty())
        m_database->queue("DELETE FROM memories WHERE owner = ?", {owner});
    else
        m_database->queue("INSERT OR REPLACE INTO memories VALUES (?, ?)", {owner, pack(memory)});
}

QByteArray HistoryFile::memoryOf(const QString& owner) {
    std::ignore = m_database->commit();
    const QVariant packed = m_database->value("SELECT data FROM memories WHERE owner = ?", {owner});
    if (!packed.isValid())
        return {};
    return unpack(packed.toByteArray()).value_or(QByteArray());
}

void HistoryFile::setMeta(const QString& key, const QVariant& value) {
    m_database->queue("INSERT OR REPLACE INTO meta VALUES (?, ?)", {key, value});
}

QVariant HistoryFile::meta(const QString& key) {
    return m_database->value("SELECT value FROM meta WHERE key = ?", {key});
}

std::optional<TimeRange> HistoryFile::extent() {
    std::optional<TimeRange> range;
    // Setting the clock back begins a segment. So the newest segment is on the clock that counts, and so is each
    // other source's newest, unless it began after the time that the newest has reached.
    m_database->select("SELECT (SELECT min(first) FROM segments), max(last) FROM segments "
                       "WHERE id IN (SELECT max(id) FROM segments GROUP BY source) "
                       "AND first <= (SELECT last + 60000 FROM segments ORDER BY id DESC LIMIT 1)",
                       {}, [&](const QSqlQuery& row) {
                           if (!row.isNull(1))
                               range = {timeIn(row.value(0)), timeIn(row.value(1))};
                       });
    return range;
}

void HistoryFile::gaps(TimeRange range, Duration longestPause, const std::function<void(TimeRange)>& visit) {
    std::optional<Instant> reached;
    std::ignore = m_database->commit();
    m_database->selectWhile("SELECT first, last FROM segments ORDER BY first", {}, [&](const QSqlQuery& row) {
        const Instant first = timeIn(row.value(0));
        if (reached && first - *reached > longestPause && first > range.from)
            visit({*reached, first});
        reached = std::max(timeIn(row.value(1)), reached.value_or(first));
        return *reached < range.to;
    });
}

void HistoryFile::setLimits(HistoryLimits limits) {
    // Only finished blocks and segments can be deleted, so a small limit needs small ones.
    const qint64 piece = std::min(limits.bytes / 32, qint64{32} * 1024 * 1024);
    m_limits = limits;
    m_series.setBlockBytes(piece);
    m_states.setSegmentBytes(piece);
}

/// The time before which history is `age` old. A jump of the clock looks the same as time for which Highwater did
/// not run, so neither counts until a day has been recorded since, or all of `age` if that is less.
Instant HistoryFile::agedBefore(Instant now, Duration age) {
    constexpr Duration longestPause = 5min;
    const Duration proof = std::min<Duration>(age, 24h);
    Duration wanted = proof;
    Instant reached = now;
    const auto goBack = [&](const QSqlQuery& row) {
        const Instant first = timeIn(row.value(0));
        const Instant last = std::min(reached, timeIn(row.value(1)));
        if (first >= reached)
            return true;
        const Duration pause = std::min({reached - last, longestPause, wanted});
        wanted -= pause;
        reached -= pause;
        if (wanted == 0ms)
            return false;
        const Duration recorded = std::clamp<Duration>(last - first, 0ms, wanted);
        wanted -= recorded;
        reached = last - recorded;
        return wanted > 0ms;
    };
    m_database->selectWhile("SELECT first, last FROM segments ORDER BY last DESC", {}, goBack);
    return wanted > 0ms ? Instant() : reached - (age - proof);
}

void HistoryFile::thinOut(Instant before) {
    if (const QVariant block =
            m_database->value("SELECT id FROM blocks WHERE NOT coarse AND last < ? LIMIT 1", {sqlTime(before)});
        block.isValid())
        m_series.coarsen(block.toLongLong());
    const QVariant segment = m_database->value(
        "SELECT id FROM segments WHERE NOT coarse AND last < ? ORDER BY last LIMIT 1", {sqlTime(before)});
    if (segment.isValid() && !m_states.isOpen(segment.toLongLong()))
        m_states.coarsen(segment.toLongLong());
}

bool HistoryFile::deleteOldest(Instant before) {
    Instant horizon;
    const auto choose = [&](const QSqlQuery& row) {
        const qint64 id = row.value(0).toLongLong();
        const bool isBlock = row.value(2).toBool();
        if (horizon != Instant() || (!isBlock && m_states.isOpen(id)))
            return;
        horizon = timeIn(row.value(1)) + 1ms;
        isBlock ? Block::remove(*m_database, id) : StateLog::remove(*m_database, id);
    };
    m_database->select("SELECT id, last, 1 FROM blocks WHERE last < ? UNION ALL SELECT id, last, 0 FROM segments "
                       "WHERE last < ? ORDER BY 2 LIMIT 1000",
                       {sqlTime(before), sqlTime(before)}, choose);
    if (horizon == Instant())
        return false;
    m_database->queue("DELETE FROM entries WHERE last < ? AND about NOT IN (SELECT key FROM entries)",
                      {sqlTime(horizon)});
    m_database->queue("DELETE FROM series WHERE used < ?", {sqlTime(horizon - 2h)});
    return true;
}

Result<void> HistoryFile::flush(Instant now) {
    constexpr qint64 mostQueued = qint64{64} * 1024 * 1024;
    constexpr qint64 sweptAtOnce = qint64{16} * 1024 * 1024;
    constexpr int mostSteps = 16;
    if (!m_database->writable())
        return {};
    if (auto committed = m_database->commit(); !committed) {
        if (m_database->queuedBytes() > mostQueued) {
            m_database->dropQueue();
            m_states.restart();
            m_lostWrites = true;
            // So that the next commit has something to write, and shows whether the disk is back.
            m_database->queue("UPDATE meta SET value = value WHERE key = 'name'");
        }
        return committed;
    }
    if (m_sweep) {
        if (!m_sweep->step(*m_database, sweptAtOnce))
            m_sweep.reset();
        return {};
    }
    m_database->ensureDigests();
    // A step at a time, so that charts never wait long.
    m_database->readsAll([&] {
        if (!deleteOldest(agedBefore(now, m_limits.age)))
            thinOut(agedBefore(now, m_limits.fullResolution));
    });
    for (int step = 0; step < mostSteps && m_database->commit() && m_database->usedBytes() > m_limits.bytes;
         ++step) {
        bool deleted = false;
        if (!m_database->readsAll([&] { deleted = deleteOldest(stillOpen); }) || !deleted)
            break;
    }
    return m_database->commit();
}

} // namespace hw
