#pragma once

#include "ui/charts/plotter.h"

#include <memory>

class QChart;
class QGraphicsScene;
class QLineSeries;
class QValueAxis;

namespace hw::ui {

/// Lays lines out with Qt Charts, and is the only part of Highwater that knows it.
class ChartsPlotter : public Plotter {
public:
    ChartsPlotter();
    ~ChartsPlotter() override;

    QList<Stroke> strokes(const QRect& plot, QSizeF extent, const QList<Line>& lines) override;

private:
    std::unique_ptr<QGraphicsScene> m_scene;
    QChart* m_chart;
    QValueAxis* m_across;
    QValueAxis* m_up;
    QLineSeries* m_series;
};

} // namespace hw::ui
