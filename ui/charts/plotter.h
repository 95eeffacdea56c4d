#pragma once

#include <QList>
#include <QPainterPath>
#include <QPen>

namespace hw::ui {

/// What one pen drew.
struct Stroke {
    QPen pen;
    QList<QLineF> segments;
    QPainterPath path;
};

/// Turns values into strokes in a plot's pixels.
class Plotter {
public:
    struct Line {
        QPen pen;
        /// The unbroken stretches, each of two points or more. Values are counted from the starts of the axes.
        QList<QList<QPointF>> runs;
    };

    /// How far a stroke may reach above and below the plot, so that a line along its edge is not halved.
    static constexpr int bleed = 2;

    virtual ~Plotter() = default;

    /// `extent` is the length of each axis, in its own values.
    virtual QList<Stroke> strokes(const QRect& plot, QSizeF extent, const QList<Line>& lines) = 0;
};

} // namespace hw::ui
