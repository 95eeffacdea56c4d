#pragma once

#include "models/systems/debezium/explanations.h"
#include "models/systems/debezium/snapshot_signal.h"

#include <QHash>

namespace hw::debezium {

/// What one snapshot was to copy and did not, and no snapshot has copied since.
struct Shortfall {
    enum class Kind : std::uint8_t { TableNotCopied, Aborted, Interrupted };

    Kind kind = Kind::TableNotCopied;
    /// Debezium's result for the table, if it gave one.
    QString status;
    /// Both are empty if the snapshot ended before it named a table, and its signal was not read.
    QStringList tables;
    QStringList patterns;
    bool incremental = false;
    /// An initial snapshot that the connector takes again by itself when it restarts, as far as can be told.
    bool retriedAtRestart = false;
    /// The snapshot is still open.
    bool open = false;
    /// A later snapshot has scanned one of its tables, but with a filter or a surrogate key.
    bool mayBeMadeUp = false;
    /// When the snapshot began, and when it fell short.
    Instant began;
    Instant since;
    Explanation explanation;

    void fields(auto& field) {
        field("kind", kind)("status", status)("tables", tables)("patterns", patterns)("incremental", incremental);
        field("retried", retriedAtRestart)("began", began)("since", since)("headline", explanation.headline);
        field("detail", explanation.detail);
    }
};

/// When each table was last copied, by any kind of snapshot.
class Copies {
public:
    /// `operations` are one connector's, oldest first.
    explicit Copies(const QList<Operation>& operations);

    /// Whether a later snapshot has made up for that scan. One that is narrowed makes up only for another such.
    bool madeUpFor(const TableScan& scan, Instant time, qsizetype place) const;
    /// A narrowed snapshot has scanned the table since then.
    bool narrowedAfter(const QString& table, Instant time, qsizetype place = -1) const;

    /// Without times, the `place` of an operation among the others decides.
    bool copiedAfter(const QString& table, Instant time, qsizetype place = -1) const;
    bool anyCopiedAfter(const QString& pattern, Instant time) const;

private:
    using Latest = QHash<QString, std::pair<Instant, qsizetype>>;

    static bool isAfter(const Latest& copies, const QString& table, Instant time, qsizetype place);

    Latest m_latest;
    Latest m_latestNarrowed;
};

/// One connector's shortfalls, oldest first. `earlier` are those of the last poll, of which it keeps the ones whose
/// snapshots have been forgotten since: to forget a snapshot does not copy its tables.
QList<Shortfall> shortfallsOf(const QList<Operation>& operations, const QList<Signal>& sentSignals,
                              const QList<Shortfall>& earlier);

} // namespace hw::debezium
