#include "ui/charts/line_painter.h"

#ifdef HIGHWATER_WITHOUT_QT_CHARTS
#include "ui/charts/plain_plotter.h"
#else
#include "ui/charts/qt_charts/charts_plotter.h"
#endif

#include <cmath>

namespace hw::ui {
namespace {

QPen penFor(const ChartLine& style, qreal pixelRatio, const Theme& theme) {
    QPen pen(theme.colour(style.ink), 1.5 * pixelRatio, Qt::SolidLine, style.dashed ? Qt::FlatCap : Qt::SquareCap,
             Qt::BevelJoin);
    pen.setCosmetic(true);
    if (style.dashed)
        pen.setDashPattern({3, 3});
    return pen;
}

/// Values are counted from `origin`, since Qt Charts takes large nearby numbers for equal. `pixel` is the time that
/// one pixel stands for.
QList<QList<QPointF>> unbrokenRuns(const Trace& trace, QPointF origin, double pixel) {
    QList<QList<QPointF>> runs;
    bool broken = true;
    for (const Point& point : trace) {
        if (!std::isfinite(point.value)) {
            broken = true;
            continue;
        }
        if (broken || point.afterGap)
            runs.emplaceBack();
        broken = false;
        runs.last() << QPointF(static_cast<double>(unixMs(point.time)), point.value) - origin;
    }
    // A sample alone between two gaps would be a line of no length.
    for (QList<QPointF>& run : runs) {
        if (run.last().x() - run.first().x() < pixel)
            run.prepend(run.first() - QPointF(2 * pixel, 0));
    }
    return runs;
}

} // namespace

#ifdef HIGHWATER_WITHOUT_QT_CHARTS
LinePainter::LinePainter() : LinePainter(std::make_unique<PlainPlotter>()) {}
#else
LinePainter::LinePainter() : LinePainter(std::make_unique<ChartsPlotter>()) {}
#endif

QList<Stroke> LinePainter::strokes(const QRect& plot, const Axis& across, const Axis& up, const Lines& lines,
                                   const Theme& theme) {
    const QSizeF extent(across.greatest - across.least, up.greatest - up.least);
    const double pixel = extent.width() / plot.width();
    QList<Plotter::Line> plotted;
    for (qsizetype line = 0; line < std::min(lines.styles.size(), lines.traces.size()); ++line) {
        plotted << Plotter::Line{.pen = penFor(lines.styles[line], lines.pixelRatio, theme),
                                 .runs = unbrokenRuns(lines.traces[line], {across.least, up.least}, pixel)};
    }
    return m_plotter->strokes(plot, extent, plotted);
}

} // namespace hw::ui
