#pragma once

#include "models/core/series.h"
#include "models/history/chunk.h"
#include "models/history/sqlite_file.h"

#include <map>

namespace hw {

/// Up to an hour of one source's series. The times of its polls are kept once, and each series' chunk refers to
/// them by number.
struct Block {
    /// No poll has a higher number, whatever a file says.
    static constexpr quint64 mostPolls = 100'000;
    /// The most polls that are fetched at once from a file that is only read, and so may come from anywhere.
    static constexpr size_t mostForeignPolls = 4'000'000;

    qint64 id = 0;
    QString source;
    std::vector<Instant> times;
    bool coarse = false;
    /// By series id. A block that was read from a file has none here; they are fetched one by one.
    std::map<qint64, chunk::Writer> chunks;

    /// The source's blocks that reach into `range`, oldest first, with their times. Those that are among
    /// `known`, an earlier answer, are not read again.
    static std::vector<Block> within(SqliteFile& database, const QString& source, TimeRange range,
                                     std::vector<Block> known = {});
    static Block load(SqliteFile& database, qint64 id);
    /// Appends one series' samples in those blocks, which are in the file.
    static void readSeries(SqliteFile& database, const std::vector<Block>& blocks, qint64 series,
                           std::vector<Point>& samples);
    static void remove(SqliteFile& database, qint64 id);

    void write(SqliteFile& database) const;
    /// Appends those of one chunk to `samples`.
    void decode(QByteArray chunk, std::vector<Point>& samples) const;
    /// A block with the same times, and with each of this one's series as `change` leaves it.
    Block rewritten(SqliteFile& database, const std::function<Trace(const Trace&)>& change) const;
};

} // namespace hw
