#pragma once

#include "models/text/wording.h"

#include <QList>

namespace hw::ui {

enum class Unit : std::uint8_t { Count, PerSecond, Seconds, Bytes, BytesPerSecond, Percent, Timestamp };

/// An axis: its extent, and round places along it with their labels.
struct Axis {
    struct Tick {
        double value = 0;
        QString label;
    };

    double least = 0;
    double greatest = 1;
    QList<Tick> ticks;

    /// From 0 at `least` to 1 at `greatest`.
    double along(double value) const { return (value - least) / (greatest - least); }
};

/// In Unix milliseconds, with ticks at round times of `zone`.
Axis timeAxis(TimeRange range, int mostTicks, Zone zone);
/// Widened to round values.
Axis valueAxis(double least, double greatest, int mostTicks, Unit unit, Zone zone);
/// A value in full, with its unit.
QString valueText(double value, Unit unit, Zone zone);

} // namespace hw::ui
