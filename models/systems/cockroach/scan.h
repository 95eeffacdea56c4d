#pragma once

#include "models/core/trend.h"

#include <QString>

#include <cstdint>

namespace hw::cockroach {

/// Work that a feed does while its high-water stands, followed by the count of ranges that it has left.
///
/// The count falls as ranges are finished, reads 0 while the feed backs off, and rises when the feed starts again.
/// Only a fall is progress, and a scan that keeps starting again is getting nowhere, however fast it falls.
struct Scan {
    enum class Kind : std::uint8_t {
        Backfill, ///< An initial scan, or the one after a schema change. It counts pending ranges.
        CatchUp,  ///< The scan after a resume, a restart or a cursor. It counts lagging ranges.
    };

    Kind kind = Kind::Backfill;
    /// The nodes whose counts were added up. A total over other nodes cannot be compared.
    QString nodes;
    /// These three are of the counts above 0.
    qint64 left = 0;
    qint64 least = 0;
    qint64 most = 0;
    /// The last poll showed ranges left.
    bool underWay = false;
    Instant began;
    std::optional<Instant> lastUnderWay;
    /// The last fall of the count, and the fall or the beginning before that.
    std::optional<Instant> fell;
    Instant fellBefore;
    std::optional<Instant> restarted;
    qint64 restarts = 0;
    Trend pace;

    void observe(Kind seenKind, qint64 count, const QString& countedNodes, Instant now);

    bool looping() const { return restarts >= 2; }
    /// It has finished a range within `patience`, and is not going round in circles.
    bool advancing(Instant now, Duration patience) const;
    /// Since when it has finished no range.
    Instant stillSince() const { return std::max(began, fell.value_or(began)); }
    /// At the pace of at least the last `watched`.
    std::optional<Duration> timeLeft(Duration watched) const;

    void fields(auto& field) {
        field("kind", kind)("nodes", nodes)("left", left)("least", least)("most", most)("under_way", underWay);
        field("began", began)("last_under_way", lastUnderWay)("fell", fell)("fell_before", fellBefore);
        field("restarted", restarted)("restarts", restarts)("pace", pace);
    }
};

} // namespace hw::cockroach
