#pragma once

#include "ui/charts/plotter.h"

#include <QPaintDevice>
#include <QPaintEngine>

namespace hw::ui {

/// Notes the segments and paths that are painted on it, so that another thread can paint them. A QPicture does the
/// same, but its serialising takes longer than the painting.
class StrokeRecorder : public QPaintDevice, private QPaintEngine {
public:
    explicit StrokeRecorder(QSize size) : QPaintEngine(AllFeatures), m_size(size) {}

    const QList<Stroke>& strokes() const { return m_strokes; }
    QPaintEngine* paintEngine() const override { return m_engine; }

private:
    int metric(PaintDeviceMetric metric) const override;

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*changes*/) override {}
    void drawPixmap(const QRectF& /*to*/, const QPixmap& /*pixmap*/, const QRectF& /*from*/) override {}
    void drawTextItem(const QPointF& /*place*/, const QTextItem& /*text*/) override {}
    using QPaintEngine::drawLines;
    void drawLines(const QLineF* lines, int count) override;
    void drawPath(const QPainterPath& path) override;
    Stroke& strokeOfPresentPen();

    QSize m_size;
    QPaintEngine* m_engine = this;
    QList<Stroke> m_strokes;
};

} // namespace hw::ui
