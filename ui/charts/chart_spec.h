#pragma once

#include "models/board/board.h"
#include "ui/charts/axis.h"
#include "ui/theme/theme.h"

namespace hw::ui {

/// How finely a trace is fetched and drawn.
inline constexpr int pixelsPerBucket = 4;

struct ChartLine {
    /// With no name, the line is the present itself, for timestamps to be read against.
    SeriesKey key;
    QString label;
    Ink ink = Ink::Blue;
    bool dashed = false;

    bool isPresent() const { return key.name.isEmpty(); }
    bool operator==(const ChartLine&) const = default;
};

/// What a chart shows.
struct ChartSpec {
    QString title;
    Unit unit = Unit::Count;
    QList<ChartLine> lines;
    /// Beside the title: what qualifies the figures.
    QString note;
    /// In place of the lines, when none has a sample in the range.
    QString whenEmpty = QStringLiteral("No samples in this range.");
    bool fromZero = true;
    /// Whose events are marked, and whether with their labels.
    QString source;
    QString pipeline;
    bool labelsEvents = false;
    /// A sentence or two on how to read it, for the title's tooltip.
    QString help;

    bool operator==(const ChartSpec&) const = default;
};

/// A chart's data for one range.
struct ChartData {
    TimeRange range;
    QList<Trace> traces; ///< One for each line.
    QList<Marker> markers;
};

/// The value that a trace had at `time`; nothing in a gap. `reach` is how far from a sample still counts as at it.
std::optional<double> sampleAt(const Trace& trace, Instant time, Duration reach);

} // namespace hw::ui
