#pragma once

#include "ui/charts/chart_spec.h"
#include "ui/charts/stroke_recorder.h"

#include <memory>

class QChart;
class QGraphicsScene;
class QLineSeries;
class QValueAxis;

namespace hw::ui {

/// Lays lines out with Qt Charts, and is the only part of Highwater that knows it.
class LinePainter {
public:
    struct Lines {
        QList<ChartLine> styles;
        QList<Trace> traces;
        qreal pixelRatio = 1;
    };

    LinePainter();
    ~LinePainter();

    /// Qt Charts clips at its plot area, which would halve a line along the top or the bottom.
    static constexpr int bleed = 2;

    /// They may reach beyond the plot.
    QList<Stroke> strokes(const QRect& plot, const Axis& across, const Axis& up, const Lines& lines,
                          const Theme& theme);

private:
    std::unique_ptr<QGraphicsScene> m_scene;
    QChart* m_chart;
    QValueAxis* m_across;
    QValueAxis* m_up;
    QLineSeries* m_series;
};

} // namespace hw::ui
