#include "ui/charts/qt_charts/charts_plotter.h"

#include "ui/charts/qt_charts/stroke_recorder.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QGraphicsTextItem>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace hw::ui {

ChartsPlotter::ChartsPlotter()
    : m_scene(std::make_unique<QGraphicsScene>()),
      m_chart(new QChart),
      m_across(new QValueAxis),
      m_up(new QValueAxis),
      m_series(new QLineSeries) {
    m_scene->setItemIndexMethod(QGraphicsScene::NoIndex);
    m_scene->addItem(m_chart);
    m_chart->legend()->hide();
    m_chart->setBackgroundVisible(false);
    m_chart->setMargins({});
    m_chart->layout()->setContentsMargins(0, 0, 0, 0);
    m_chart->addAxis(m_across, Qt::AlignBottom);
    m_chart->addAxis(m_up, Qt::AlignLeft);
    m_across->hide();
    m_up->hide();
    m_chart->addSeries(m_series);
    m_series->attachAxis(m_across);
    m_series->attachAxis(m_up);
    // The hidden axes' empty titles would be laid out and painted with every run.
    for (QGraphicsItem* item : m_scene->items()) {
        if (item->type() == QGraphicsTextItem::Type)
            item->hide();
    }
}

ChartsPlotter::~ChartsPlotter() = default;

QList<Stroke> ChartsPlotter::strokes(const QRect& plot, QSizeF extent, const QList<Line>& lines) {
    StrokeRecorder recorder(QSize(plot.right() + 1, plot.bottom() + 1 + bleed));
    QPainter painter(&recorder);
    // Qt Charts clips at its plot area, so that is taller than the plot.
    const QRectF area(0, 0, plot.width(), plot.height() + 2 * bleed);
    const double spare = extent.height() * bleed / plot.height();
    m_chart->resize(area.size());
    m_chart->setPlotArea(area);
    m_across->setRange(0, extent.width());
    m_up->setRange(-spare, extent.height() + spare);
    m_chart->layout()->activate();

    // Each run is drawn by itself, since a dashed pen would bridge a NaN. They take turns in one series: adding a
    // series takes time in proportion to those that are there.
    for (const Line& line : lines) {
        m_series->setPen(line.pen);
        for (const QList<QPointF>& run : line.runs) {
            // append() on an attached series takes quadratic time.
            m_series->replace(run);
            m_scene->render(&painter, area.translated(plot.left(), plot.top() - bleed), area);
        }
        // A series that holds points works out its outline again at each change of size, range or pen.
        m_series->replace(QList<QPointF>());
    }
    return recorder.strokes();
}

} // namespace hw::ui
