#pragma once

#include "models/core/update.h"
#include "models/history/block.h"

namespace hw {

/// Every series. Each source's newest block is built in memory, and its polls are logged meanwhile, so that a crash
/// loses none of them.
class SampleLog {
public:
    /// Takes up the polls that an earlier run logged and never made into a block.
    explicit SampleLog(SqliteFile& database);

    /// A block is finished early when it, or the log of its polls, has grown this large.
    void setBlockBytes(qint64 bytes) { m_blockBytes = bytes; }
    void append(const QString& id, const Update& update);
    /// Writes the source's open block, or every source's.
    void seal(const QString& source);
    void sealAll();
    /// Seals, and begins the source's series afresh, after a gap.
    void forget(const QString& source);

    /// For each key, the samples in `range`, and the one on either side so that lines reach its edges. Each bucket
    /// keeps its first, least, greatest and last sample, so no spike and no gap is lost.
    QList<Trace> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets);

    /// Leaves a block with each minute's minimum and maximum.
    void coarsen(qint64 id);
    /// Copies what a block has within `range`.
    void copy(qint64 id, TimeRange range, SqliteFile& target);

private:
    using Name = std::pair<QString, QString>; ///< Pipeline and name.
    struct Series {
        qint64 id = 0;
        quint64 lastRound = 0;
        /// Its chunk in the open block, once it has one.
        chunk::Writer* chunk = nullptr;
    };
    struct Source {
        QHash<Name, Series> series;
        quint64 round = 1;
        Block block;
        qint64 loggedBytes = 0;
        std::optional<Instant> latest;
    };

    void recover();
    void add(Source& source, const QString& id, const PastRound& round, Instant now);
    void seal(Source& source);
    void backfill(const QString& id, const Update& update);
    /// 0 if the series is new, and nothing if that could not be read.
    std::optional<qint64> idOf(const SeriesKey& key);
    void forgetTracedIfMany(const QString& kept);
    std::vector<Point> samplesOf(const SeriesKey& key, const std::vector<Block>& stored);

    SqliteFile& m_database;
    std::map<QString, Source> m_sources;
    /// By source. Every chart of a page asks for the same range.
    std::map<QString, std::vector<Block>> m_lastTraced;
    qint64 m_lastBlock = 0;
    qint64 m_lastSeries = 0;
    qint64 m_blockBytes = qint64{32} * 1024 * 1024;
};

} // namespace hw
