#pragma once

#include "ui/charts/chart_spec.h"
#include "ui/charts/plotter.h"

#include <memory>

namespace hw::ui {

/// Turns a chart's traces into strokes: a pen for each, and a break at each gap.
class LinePainter {
public:
    struct Lines {
        QList<ChartLine> styles;
        QList<Trace> traces;
        qreal pixelRatio = 1;
    };

    /// With Qt Charts, if this build has it.
    LinePainter();
    explicit LinePainter(std::unique_ptr<Plotter> plotter) : m_plotter(std::move(plotter)) {}

    /// They may reach beyond the plot.
    QList<Stroke> strokes(const QRect& plot, const Axis& across, const Axis& up, const Lines& lines,
                          const Theme& theme);

private:
    std::unique_ptr<Plotter> m_plotter;
};

} // namespace hw::ui
