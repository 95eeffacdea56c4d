#pragma once

#include "models/core/series.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace hw::ui {

struct SparklineStyle {
    QColor colour;
    /// The least that its full height stands for, so that what is normal looks calm.
    double leastScale = 1;
    double lineWidth = 1.1;
};

/// A filled line from zero, on a faint base and with no scale, broken at its gaps.
void paintSparkline(QPainter& painter, const QRectF& rect, const Trace& trace, TimeRange range,
                    const SparklineStyle& style);

} // namespace hw::ui
