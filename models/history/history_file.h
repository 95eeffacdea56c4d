#pragma once

#include "models/core/history_limits.h"
#include "models/history/sample_log.h"
#include "models/history/state_log.h"

#include <utility>

namespace hw {

/// One open history file: series, the journal of states, entries that have a life of their own (findings, events,
/// annotations), and what trackers remember. It keeps itself within its limits.
///
/// Nothing is deleted or thinned on the clock's word alone, nor after a read that failed.
class HistoryFile {
public:
    struct Entry {
        Record record;
        /// From when it was first known until it no longer matters.
        TimeRange life;
        /// The key of an entry that it must last as long as.
        QString about;
    };
    static constexpr Instant stillOpen = endOfTime;

    explicit HistoryFile(std::unique_ptr<SqliteFile> database);
    ~HistoryFile();
    Q_DISABLE_COPY_MOVE(HistoryFile)

    SqliteFile& database() { return *m_database; }
    SampleLog& series() { return m_series; }
    StateLog& states() { return m_states; }

    /// An entry that is put again keeps the start of its life.
    void put(const Entry& entry);
    enum class Order : std::uint8_t { OldestFirst, NewestFirst };
    /// Visits those that were alive within `range`, without their types, until `visit` returns false. An empty
    /// `kind` is every kind. False if the read failed.
    bool entries(const QString& kind, TimeRange range, Order order, const std::function<bool(const Entry&)>& visit);
    void remember(const QString& owner, const QByteArray& memory);
    QByteArray memoryOf(const QString& owner);
    void setMeta(const QString& key, const QVariant& value);
    QVariant meta(const QString& key);
    /// From the earliest state to the one that was written last, which a wrong clock can make differ from the
    /// latest; nothing if there is none.
    std::optional<TimeRange> extent();
    /// Visits, in order, the times between two states of any source that are longer than `longestPause` and reach
    /// into `range`.
    void gaps(TimeRange range, Duration longestPause, const std::function<void(TimeRange)>& visit);

    void setLimits(HistoryLimits limits);
    /// Makes the next flushes look for damage in the large tables, before they tidy again. Nothing may have been
    /// appended yet.
    void checkLargeTables() { m_sweep = digest::Sweep::begin(*m_database); }
    /// Commits, and does a little of the thinning and deleting that is due at `now`.
    Result<void> flush(Instant now);
    /// Whether, since this was last asked, writes were given up because too many were waiting for the disk.
    bool takeLostWrites() { return std::exchange(m_lostWrites, false); }

private:
    Instant agedBefore(Instant now, Duration age);
    void thinOut(Instant before);
    /// Deletes the oldest block and segment that ended before then. False if there is neither.
    bool deleteOldest(Instant before);

    std::unique_ptr<SqliteFile> m_database;
    SampleLog m_series;
    StateLog m_states;
    HistoryLimits m_limits;
    std::optional<digest::Sweep> m_sweep;
    bool m_lostWrites = false;
};

} // namespace hw
