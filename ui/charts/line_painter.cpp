#include "ui/charts/line_painter.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace hw::ui {

LinePainter::LinePainter()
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
}

LinePainter::~LinePainter() = default;

QList<Stroke> LinePainter::strokes(const QRect& plot, const Axis& across, const Axis& up, const Lines& lines,
                                   const Theme& theme) {
    StrokeRecorder recorder(QSize(plot.right() + 1, plot.bottom() + 1 + bleed));
    QPainter painter(&recorder);
    const QRectF area(0, 0, plot.width(), plot.height() + 2 * bleed);
    const double extent = up.greatest - up.least;
    const double spare = extent * bleed / plot.height();
    m_chart->resize(area.size());
    m_chart->setPlotArea(area);
    // Values are given from the axes' starts, since Qt Charts takes large nearby numbers for equal.
    m_across->setRange(0, across.greatest - across.least);
    m_up->setRange(-spare, extent + spare);
    m_chart->layout()->activate();

    // Each unbroken run is drawn by itself, since a dashed pen would bridge a NaN. They take turns in one series:
    // adding a series takes time in proportion to those that are there.
    const double pixel = (across.greatest - across.least) / plot.width();
    const auto draw = [&](QList<QPointF> run) {
        if (run.isEmpty())
            return;
        // A sample alone between two gaps would be a line of no length.
        if (run.last().x() - run.first().x() < pixel)
            run.prepend(run.first() - QPointF(2 * pixel, 0));
        // append() on an attached series takes quadratic time.
        m_series->replace(run);
        m_scene->render(&painter, area.translated(plot.left(), plot.top() - bleed), area);
    };
    for (qsizetype line = 0; line < std::min(lines.styles.size(), lines.traces.size()); ++line) {
        const ChartLine& style = lines.styles[line];
        QPen pen(theme.colour(style.ink), 1.5 * lines.pixelRatio, Qt::SolidLine,
                 style.dashed ? Qt::FlatCap : Qt::SquareCap, Qt::BevelJoin);
        pen.setCosmetic(true);
        if (style.dashed)
            pen.setDashPattern({3, 3});
        m_series->setPen(pen);
        QList<QPointF> run;
        for (const Point& point : lines.traces[line]) {
            if (point.afterGap)
                draw(std::exchange(run, {}));
            run << QPointF(static_cast<double>(unixMs(point.time)) - across.least, point.value - up.least);
        }
        draw(run);
        // A series that holds points works out its outline again at each change of size, range or pen.
        m_series->replace(QList<QPointF>());
    }
    return recorder.strokes();
}

} // namespace hw::ui
