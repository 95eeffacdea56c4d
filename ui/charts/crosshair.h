#pragma once

#include "ui/charts/chart_picture.h"

#include <QRegion>

namespace hw::ui {

/// The upright line on one chart, with its time under it.
class Crosshair {
public:
    /// One that is not on this chart.
    Crosshair() = default;
    Crosshair(const ChartPicture& picture, Instant time, QString text, const Theme& theme);

    /// What has to be painted again when it comes or goes.
    QRegion region() const;
    /// What it paints over in full, so that nothing need be painted under it.
    QRegion opaqueRegion() const;
    void paint(QPainter& painter, const Theme& theme) const;

private:
    QString m_text;
    qreal m_pixelRatio = 1;
    QRect m_line;
    QRect m_label;
    /// The label and the axis's labels that it touches, since half of a time reads as another.
    QRect m_covered;
};

} // namespace hw::ui
