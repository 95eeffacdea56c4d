#include "ui/charts/line_painter.h"

#ifdef HIGHWATER_WITHOUT_QT_CHARTS
#include "ui/charts/plain_plotter.h"
#else
#include "ui/charts/qt_charts/charts_plotter.h"
#endif

#include <algorithm>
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

/// Where more than three points crowd into a column, only the lowest and the highest can be told apart.
QList<QPointF> withoutCrowding(const QList<QPointF>& run, double columnWidth) {
    QList<QPointF> kept;
    kept.reserve(run.size());
    for (auto first = run.begin(); first != run.end();) {
        const double columnEnd = first->x() + columnWidth;
        const auto end = std::find_if(first + 1, run.end(), [=](QPointF point) { return point.x() >= columnEnd; });
        const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &QPointF::y);
        const bool isCrowded = end - first > 3 && first != run.begin() && end != run.end();
        for (; first != end; ++first) {
            if (!isCrowded || first == lowest || first == highest)
                kept << *first;
        }
    }
    return kept;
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
        QList<QList<QPointF>> runs = unbrokenRuns(lines.traces[line], {across.least, up.least}, pixel);
        for (QList<QPointF>& run : runs)
            run = withoutCrowding(run, pixelsPerBucket * pixel);
        plotted << Plotter::Line{.pen = penFor(lines.styles[line], lines.pixelRatio, theme), .runs = runs};
    }
    return m_plotter->strokes(plot, extent, plotted);
}

} // namespace hw::ui
