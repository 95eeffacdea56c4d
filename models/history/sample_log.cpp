#include "models/history/sample_log.h"

#include "models/history/extremes.h"
#include "models/history/file_format.h"

#include <QSet>

#include <numeric>

namespace hw {
namespace {

constexpr Duration longestBlock = 1h;

/// A clock that was set back leaves blocks that overlap. No line joins one's samples to another's.
void putInOrder(std::vector<Point>& samples) {
    if (std::ranges::is_sorted(samples, {}, &Point::time))
        return;
    std::vector<Point> ordered;
    for (Point point : samples) {
        for (; !ordered.empty() && ordered.back().time > point.time; ordered.pop_back())
            point.afterGap = true;
        ordered.push_back(point);
    }
    samples = std::move(ordered);
}

Trace decimated(const std::vector<Point>& samples, TimeRange range, int buckets) {
    const auto first = std::ranges::lower_bound(samples, range.from, {}, &Point::time);
    const auto end = std::max(first, std::ranges::upper_bound(samples, range.to, {}, &Point::time));
    Trace trace = keepExtremes({first, end}, std::max(1ms, range.length() / std::max(1, buckets)), true);
    if (first != samples.begin() && first != samples.end() && !first->afterGap)
        trace.prepend(*std::prev(first));
    if (!trace.isEmpty() && end != samples.end() && !end->afterGap)
        trace << *end;
    return trace;
}

/// A figure that stands still needs only the two ends of its run.
Trace withoutRepeats(const Trace& samples) {
    Trace kept;
    for (const Point& point : samples) {
        const auto repeats = [&](qsizetype back) {
            const Point& earlier = kept.at(kept.size() - back);
            return earlier.value == point.value && earlier.exact == point.exact;
        };
        if (kept.size() >= 2 && !point.afterGap && !kept.last().afterGap && repeats(1) && repeats(2))
            kept.removeLast();
        kept << point;
    }
    return kept;
}

} // namespace

SampleLog::SampleLog(SqliteFile& database)
    : m_database(database),
      m_lastBlock(database.value("SELECT max(id) & 0x7fffffff FROM blocks").toLongLong()),
      m_lastSeries(database.value("SELECT max(id) & 0x7fffffff FROM series").toLongLong()) {
    recover();
    // Sealing deletes the logged polls, and ids that were not read would be used again.
    if (database.failedReads() > 0)
        database.stopWriting();
    sealAll();
}

void SampleLog::recover() {
    constexpr qint64 mostForeignBytes = qint64{96} * 1024 * 1024;
    constexpr qint64 bytesOfAChunk = 150;
    constexpr qint64 bytesOfASource = 10'000;
    qint64 bytes = 0;
    const auto takeUp = [&](const QSqlQuery& row) {
        Source& source = m_sources[row.value(1).toString()];
        Block& block = source.block;
        if (block.times.empty()) {
            block = {row.value(0).toLongLong(), row.value(1).toString()};
            bytes += bytesOfASource;
        }
        m_lastBlock = std::max(m_lastBlock, row.value(0).toLongLong());
        for (chunk::Entry entry : chunk::read(row.value(3).toByteArray(), m_lastSeries + 1)) {
            chunk::Writer& chunk = block.chunks[entry.index];
            entry.index = static_cast<quint32>(block.times.size());
            bytes += chunk.isEmpty() ? bytesOfAChunk : -chunk.size();
            chunk.append(entry);
            bytes += chunk.size();
        }
        source.latest = block.times.emplace_back(timeIn(row.value(2)));
        if (m_database.writable() || (bytes <= mostForeignBytes && block.times.size() <= Block::mostPolls))
            return true;
        m_database.markTooLarge();
        return false;
    };
    m_database.selectWhile("SELECT id >> 32, source, time, data FROM rounds ORDER BY id", {}, takeUp);
}

std::optional<qint64> SampleLog::idOf(const SeriesKey& key) {
    if (const auto source = m_sources.find(key.source); source != m_sources.end()) {
        if (const qint64 id = source->second.series.value({key.pipeline, key.name}).id)
            return id;
    }
    qint64 id = 0;
    if (!m_database.select("SELECT id FROM series WHERE source = ? AND pipeline = ? AND name = ?",
                           {key.source, sqlText(key.pipeline), sqlText(key.name)},
                           [&id](const QSqlQuery& row) { id = row.value(0).toLongLong(); }))
        return std::nullopt;
    return id;
}

void SampleLog::append(const QString& id, const Update& update) {
    backfill(id, update);
    Source& source = m_sources[id];
    source.round += update.afterGap || update.time < source.latest ? 1 : 0;
    add(source, id, {update.time, update.samples}, update.time);
}

void SampleLog::add(Source& source, const QString& id, const PastRound& round, Instant now) {
    Block& block = source.block;
    if (!block.times.empty() &&
        (round.time < block.times.back() || round.time - block.times.front() >= longestBlock ||
         source.loggedBytes > m_blockBytes || block.times.size() >= Block::mostPolls))
        seal(source);
    if (block.times.empty())
        block = {++m_lastBlock, id};
    const auto index = static_cast<quint32>(block.times.size());
    source.latest = block.times.emplace_back(round.time);
    ++source.round;

    // The log's form of a poll is a chunk too, numbered by series instead of by poll.
    std::vector<chunk::Entry> logged;
    logged.reserve(round.samples.size());
    for (const Sample& sample : round.samples) {
        Series& series = source.series[{sample.pipeline, sample.name}];
        const bool afterGap = series.lastRound + 1 != source.round;
        if (series.lastRound == source.round)
            continue;
        if (std::holds_alternative<Sample::NotDue>(sample.value)) {
            series.lastRound = afterGap ? series.lastRound : source.round;
            continue;
        }
        if (!series.chunk) {
            const auto known = series.id != 0 ? series.id : idOf({id, sample.pipeline, sample.name});
            // A new id would cut the series off from its past, so this sample is a gap instead.
            if (!known)
                continue;
            series.id = *known != 0 ? *known : ++m_lastSeries;
            series.chunk = &block.chunks[series.id];
            // A clock that is behind must not make the series look unused.
            m_database.queue(
                "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?, "
                "max(?, coalesce((SELECT used FROM series WHERE id = ?), 0)))",
                {series.id, id, sqlText(sample.pipeline), sqlText(sample.name), sqlTime(now), series.id});
        }
        series.lastRound = source.round;
        chunk::Entry entry{index, afterGap};
        if (const auto* integer = std::get_if<qint64>(&sample.value))
            entry.value = *integer;
        else
            entry.value = std::get<double>(sample.value);
        series.chunk->append(entry);
        logged.emplace_back(entry).index = static_cast<quint32>(series.id);
    }
    std::ranges::sort(logged, {}, &chunk::Entry::index);
    chunk::Writer log;
    for (const chunk::Entry& entry : logged)
        log.append(entry);
    source.loggedBytes += log.size();
    m_database.queue("INSERT OR REPLACE INTO rounds VALUES (?, ?, ?, ?)",
                     {format::rowId(block.id, index), id, sqlTime(round.time), log.bytes()});
}

void SampleLog::backfill(const QString& id, const Update& update) {
    if (update.past.isEmpty())
        return;
    std::ignore = m_database.commit();
    const QVariant stored = m_database.value("SELECT min(first) FROM blocks WHERE source = ?", {id});
    if (!stored.isValid())
        return;
    const std::vector<Instant>& open = m_sources[id].block.times;
    const Instant oldest = !stored.isNull() ? timeIn(stored) : open.empty() ? update.time : open.front();
    Source past;
    for (const PastRound& round : update.past) {
        if (round.time < oldest)
            add(past, id, round, update.time);
    }
    seal(past);
}

void SampleLog::seal(Source& source) {
    if (source.block.times.empty() || !m_database.writable())
        return;
    std::exchange(source.block, {}).write(m_database);
    source.loggedBytes = 0;
    source.series.removeIf([&](const auto& series) { return series.value().lastRound != source.round; });
    for (Series& series : source.series)
        series.chunk = nullptr;
    // Charts read only what is committed. A failure shows at the next regular commit.
    std::ignore = m_database.commit();
}

void SampleLog::seal(const QString& source) {
    if (const auto found = m_sources.find(source); found != m_sources.end())
        seal(found->second);
}

void SampleLog::sealAll() {
    for (auto& [id, source] : m_sources)
        seal(source);
}

void SampleLog::forget(const QString& source) {
    seal(source);
    m_sources.erase(source);
    m_lastTraced.erase(source);
}

std::vector<Point> SampleLog::samplesOf(const SeriesKey& key, const std::vector<Block>& stored) {
    std::vector<Point> samples;
    const qint64 id = key.name.isEmpty() ? 0 : idOf(key).value_or(0);
    if (id == 0)
        return samples;
    const auto found = m_sources.find(key.source);
    const size_t openPolls = found == m_sources.end() ? 0 : found->second.block.times.size();
    samples.reserve(std::transform_reduce(stored.begin(), stored.end(), openPolls, std::plus(),
                                          [](const Block& block) { return block.times.size(); }));
    const qint64 failedBefore = m_database.failedReads();
    Block::readSeries(m_database, stored, id, samples);
    // A line would be drawn straight across what could not be read.
    if (m_database.failedReads() != failedBefore)
        return {};
    bool open =
        !samples.empty() && !stored.back().times.empty() && samples.back().time == stored.back().times.back();
    if (openPolls > 0) {
        const Source& source = found->second;
        if (const auto chunk = source.block.chunks.find(id); chunk != source.block.chunks.end())
            source.block.decode(chunk->second.bytes(), samples);
        open = source.series.value({key.pipeline, key.name}).lastRound == source.round ||
               (!samples.empty() && samples.back().time == source.latest);
    }
    putInOrder(samples);
    if (!samples.empty())
        samples.back().open = open;
    return samples;
}

void SampleLog::forgetTracedIfMany(const QString& kept) {
    size_t polls = 0;
    for (const auto& [source, blocks] : m_lastTraced) {
        for (const Block& block : blocks)
            polls += block.times.size();
    }
    if (polls > Block::mostForeignPolls)
        std::erase_if(m_lastTraced, [&kept](const auto& each) { return each.first != kept; });
}

QList<Trace> SampleLog::trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) {
    constexpr Duration neighbourhood = 15min;
    QSet<QString> listed;
    QList<Trace> traces;
    m_database.readTogether([&] {
        for (const SeriesKey& key : keys) {
            std::vector<Block>& stored = m_lastTraced[key.source];
            if (!listed.contains(key.source) || stored.empty()) {
                stored =
                    Block::within(m_database, key.source, {range.from - neighbourhood, range.to + neighbourhood},
                                  std::exchange(stored, {}));
                forgetTracedIfMany(key.source);
            }
            listed << key.source;
            traces << decimated(samplesOf(key, stored), range, buckets);
        }
    });
    return traces;
}

void SampleLog::coarsen(qint64 id) {
    Block block = Block::load(m_database, id).rewritten(m_database, [](const Trace& samples) {
        return withoutRepeats(keepExtremes(samples, 1min, false));
    });
    // Under a new id its rows go at the end, and fill their pages.
    Block::remove(m_database, id);
    block.id = ++m_lastBlock;
    block.coarse = true;
    block.write(m_database);
}

void SampleLog::copy(qint64 id, TimeRange range, SqliteFile& target) {
    const auto open = std::ranges::find(m_sources, id, [](const auto& source) { return source.second.block.id; });
    const Block whole = open == m_sources.end() ? Block::load(m_database, id) : open->second.block;
    Block block = whole.rewritten(m_database, [range](Trace samples) {
        samples.removeIf([range](const Point& point) { return !range.contains(point.time); });
        return samples;
    });
    block.times.erase(std::ranges::find_if(block.times, [range](Instant time) { return time > range.to; }),
                      block.times.end());
    block.write(target);
    for (const auto& [series, chunk] : block.chunks) {
        if (chunk.isEmpty())
            continue;
        m_database.select("SELECT * FROM series WHERE id = ?", {series}, [&](const QSqlQuery& row) {
            target.queue(
                "INSERT OR IGNORE INTO series VALUES (?, ?, ?, ?, ?)",
                {row.value(0), row.value(1), sqlText(row.value(2).toString()), row.value(3), row.value(4)});
        });
    }
}

} // namespace hw
