#include "ui/charts/qt_charts/stroke_recorder.h"

#include <QPainter>

#include <span>

namespace hw::ui {

int StrokeRecorder::metric(PaintDeviceMetric metric) const {
    constexpr int usualDpi = 96;
    switch (metric) {
    case PdmWidth: return m_size.width();
    case PdmHeight: return m_size.height();
    case PdmDevicePixelRatio: return 1;
    case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
    default: return usualDpi;
    }
}

Stroke& StrokeRecorder::strokeOfPresentPen() {
    if (m_strokes.isEmpty() || m_strokes.last().pen != painter()->pen())
        m_strokes << Stroke{.pen = painter()->pen()};
    return m_strokes.last();
}

void StrokeRecorder::drawLines(const QLineF* lines, int count) {
    for (const QLineF& line : std::span(lines, count))
        strokeOfPresentPen().segments << painter()->transform().map(line);
}

void StrokeRecorder::drawPath(const QPainterPath& path) {
    strokeOfPresentPen().path.addPath(painter()->transform().map(path));
}

} // namespace hw::ui
