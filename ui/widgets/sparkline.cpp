#include "ui/widgets/sparkline.h"

#include <QPainter>

#include <cmath>

namespace hw::ui {

void paintSparkline(QPainter& painter, const QRectF& rect, const Trace& trace, TimeRange range,
                    const SparklineStyle& style) {
    double greatest = style.leastScale > 0 ? style.leastScale : 1;
    for (const Point& point : trace)
        greatest = std::isfinite(point.value) ? std::max(greatest, point.value) : greatest;

    QColor fill = style.colour;
    fill.setAlphaF(0.14F);
    painter.save();
    painter.setClipRect(rect.adjusted(0, -2 * style.lineWidth, 1, 2 * style.lineWidth), Qt::IntersectClip);
    // Without the whole range to stand on, a short history looks like a speck of dirt.
    if (!trace.isEmpty())
        painter.fillRect(QRectF(rect.bottomLeft(), QSizeF(rect.width(), 1)), QColor(128, 128, 128, 56));
    QPolygonF run;
    const auto flush = [&] {
        if (run.isEmpty())
            return;
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setPen(Qt::NoPen);
        painter.setBrush(fill);
        painter.drawPolygon(QPolygonF(run)
                            << QPointF(run.last().x(), rect.bottom()) << QPointF(run.first().x(), rect.bottom()));
        painter.setRenderHint(QPainter::Antialiasing);
        // A round end takes several times as long, and shows only on a wide line.
        const bool isRound = style.lineWidth > 2 || run.size() == 1;
        painter.setPen(QPen(style.colour, style.lineWidth, Qt::SolidLine, isRound ? Qt::RoundCap : Qt::SquareCap));
        // As one path, a wide line that crosses itself takes many times as long.
        for (qsizetype at = 1; at < run.size(); ++at)
            painter.drawLine(run[at - 1], run[at]);
        if (run.size() == 1)
            painter.drawPoint(run.first());
        run.clear();
    };
    for (const Point& point : trace) {
        if (point.afterGap || !std::isfinite(point.value))
            flush();
        const double along = std::clamp(
            toSeconds(point.time - range.from) / std::max(0.001, toSeconds(range.length())), -10.0, 10.0);
        if (std::isfinite(point.value))
            run << QPointF(rect.left() + along * rect.width(),
                           rect.bottom() - std::max(0.0, point.value) / greatest * rect.height());
    }
    flush();
    painter.restore();
}

} // namespace hw::ui
