#include "models/history/block.h"

#include "models/history/file_format.h"

namespace hw {

using format::rowId;

std::vector<Block> Block::within(SqliteFile& database, const QString& source, TimeRange range,
                                 std::vector<Block> known) {
    std::ranges::sort(known, {}, &Block::id);
    std::vector<Block> blocks;
    size_t polls = 0;
    const auto add = [&](const QSqlQuery& row) {
        constexpr size_t pollsThatABlockWeighs = 20;
        const qint64 id = row.value(0).toLongLong();
        const auto held = std::ranges::lower_bound(known, id, {}, &Block::id);
        // Another instance, writing an emptied file, may use an id again.
        const bool same = held != known.end() && held->id == id && !held->times.empty() &&
                          held->times.back() == timeIn(row.value(1));
        blocks.push_back(same ? std::move(*held) : load(database, id));
        polls += blocks.back().times.size() + pollsThatABlockWeighs;
        if (database.writable() || polls <= mostForeignPolls)
            return true;
        database.markTooLarge();
        blocks.clear();
        return false;
    };
    database.selectWhile(
        "SELECT id, last FROM blocks WHERE source = ? AND last >= ? AND first <= ? ORDER BY first, id",
        {source, sqlTime(range.from), sqlTime(range.to)}, add);
    return blocks;
}

Block Block::load(SqliteFile& database, qint64 id) {
    Block block{id};
    database.select("SELECT source, coarse, (SELECT data FROM chunks WHERE id = ?) FROM blocks WHERE id = ?",
                    {rowId(id, 0), id}, [&](const QSqlQuery& row) {
                        block.source = row.value(0).toString();
                        block.coarse = row.value(1).toBool();
                        for (const chunk::Entry& entry : chunk::read(row.value(2).toByteArray(), mostPolls)) {
                            const auto* milliseconds = std::get_if<qint64>(&entry.value);
                            block.times.push_back(timeIn(milliseconds ? *milliseconds : 0));
                        }
                        if (block.times.empty())
                            database.markDamaged();
                    });
    return block;
}

void Block::readSeries(SqliteFile& database, const std::vector<Block>& blocks, qint64 series,
                       std::vector<Point>& samples) {
    QByteArrayList ids;
    for (const Block& block : blocks)
        ids << QByteArray::number(rowId(block.id, series));
    // One statement for a week's blocks costs much less than one for each. A cross join keeps the list's order.
    database.select("SELECT key, data FROM json_each(?) CROSS JOIN chunks ON chunks.id = value",
                    {QString::fromLatin1('[' + ids.join(',') + ']')}, [&](const QSqlQuery& row) {
                        blocks.at(row.value(0).toULongLong()).decode(row.value(1).toByteArray(), samples);
                    });
}

void Block::remove(SqliteFile& database, qint64 id) {
    database.queue("DELETE FROM blocks WHERE id = ?", {id});
    for (const char* sql :
         {"DELETE FROM chunks WHERE id BETWEEN ? AND ?", "DELETE FROM rounds WHERE id BETWEEN ? AND ?"})
        database.queue(sql, {rowId(id, 0), rowId(id, format::lastNumber)});
}

void Block::write(SqliteFile& database) const {
    constexpr auto insertChunk = "INSERT INTO chunks VALUES (?, ?)";
    // One by one, so that the digest's log of changed rows need not hold all of them at once.
    for (quint32 index = 0; index < times.size() && !coarse; ++index)
        database.queue("DELETE FROM rounds WHERE id = ?", {rowId(id, index)});
    remove(database, id);
    if (times.empty())
        return;
    database.queue("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)",
                   {id, source, sqlTime(times.front()), sqlTime(times.back()), coarse});
    chunk::Writer polls;
    for (quint32 index = 0; index < times.size(); ++index)
        polls.append({index, false, qint64{unixMs(times[index])}});
    database.queue(insertChunk, {rowId(id, 0), polls.bytes()});
    for (const auto& [series, chunk] : chunks) {
        if (!chunk.isEmpty() && series != 0)
            database.queue(insertChunk, {rowId(id, series), chunk.bytes()});
    }
}

void Block::decode(QByteArray chunk, std::vector<Point>& samples) const {
    chunk::Reader reader(std::move(chunk), times.size());
    while (const std::optional<chunk::Entry> entry = reader.next()) {
        Point& point = samples.emplace_back();
        point.time = times[entry->index];
        point.value = entry->number();
        point.afterGap = entry->afterGap;
        if (const auto* integer = std::get_if<qint64>(&entry->value))
            point.exact = *integer;
    }
}

Block Block::rewritten(SqliteFile& database, const std::function<Trace(const Trace&)>& change) const {
    Block result{id, source, times, coarse};
    const auto rewrite = [&](qint64 series, const QByteArray& bytes) {
        std::vector<Point> samples;
        decode(bytes, samples);
        chunk::Writer& writer = result.chunks[series];
        auto poll = times.begin();
        for (const Point& point : change(Trace(samples.begin(), samples.end()))) {
            poll = std::find(poll, times.end(), point.time);
            if (poll == times.end())
                break;
            chunk::Entry entry{static_cast<quint32>(poll++ - times.begin()), point.afterGap, point.value};
            if (point.exact)
                entry.value = *point.exact;
            writer.append(entry);
        }
    };
    for (const auto& [series, chunk] : chunks)
        rewrite(series, chunk.bytes());
    if (chunks.empty())
        database.select("SELECT id, data FROM chunks WHERE id BETWEEN ? AND ?",
                        {rowId(id, 1), rowId(id, format::lastNumber)}, [&](const QSqlQuery& row) {
                            rewrite(row.value(0).toLongLong() & format::lastNumber, row.value(1).toByteArray());
                        });
    return result;
}

} // namespace hw
