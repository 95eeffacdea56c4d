#include "ui/charts/plain_plotter.h"

namespace hw::ui {

QList<Stroke> PlainPlotter::strokes(const QRect& plot, QSizeF extent, const QList<Line>& lines) {
    if (extent.isEmpty())
        return {};
    const auto inPixels = [&](QPointF value) {
        return QPointF(plot.left() + plot.width() * value.x() / extent.width(),
                       plot.top() + plot.height() * (1 - value.y() / extent.height()));
    };
    QList<Stroke> strokes;
    for (const Line& line : lines) {
        Stroke& stroke = strokes.emplaceBack(Stroke{.pen = line.pen});
        // A wide pen is very slow on a long path, so a solid line is separate segments. Dashes need the path, or
        // they would start again at each point.
        const bool solid = line.pen.style() == Qt::SolidLine;
        for (const QList<QPointF>& run : line.runs) {
            if (!solid)
                stroke.path.moveTo(inPixels(run.first()));
            for (qsizetype index = 1; index < run.size(); ++index) {
                if (solid)
                    stroke.segments << QLineF(inPixels(run[index - 1]), inPixels(run[index]));
                else
                    stroke.path.lineTo(inPixels(run[index]));
            }
        }
    }
    return strokes;
}

} // namespace hw::ui
