#pragma once

#include "models/report/story.h"

namespace hw {

/// What one incident did to the data, and what people did about it. A report opens with these.
struct Impact {
    /// Past this many delays, losses or deeds, the rest are only counted.
    static constexpr qsizetype mostOfAKind = 10;

    /// A pipeline that held data up.
    struct Delay {
        QString source;
        QString pipeline;
        Instant from;
        /// Nothing if it goes on at the end of the report.
        std::optional<Instant> to;

        /// The seconds by which its data was behind its origin.
        SeriesKey series() const { return {source, pipeline, behindOriginSeries}; }
    };

    /// The cause comes first.
    QList<FindingRow> findings;
    Health health = Health::Unknown;
    Instant from;
    std::optional<Instant> to;
    QList<Delay> delays;

    /// Names and sentences: when, what was late or missing, the cause, and who did what. The amounts come from the
    /// Story's traces.
    QList<std::pair<QString, QString>> facts(const Story& story) const;
};

/// The worst first, and among equals those that lost data, then those that delayed it, then the earliest.
QList<Impact> impactsOf(const Story& story);
/// A sentence or two on all of them.
QString impactSummary(const QList<Impact>& impacts);

/// A report tells of this many in full. The rest are among its findings.
inline constexpr qsizetype mostImpacts = 30;

} // namespace hw
