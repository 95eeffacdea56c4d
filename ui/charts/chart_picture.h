#pragma once

#include "ui/charts/line_painter.h"

#include <QImage>
#include <QPicture>

namespace hw::ui {

/// The part of a chart that changes only with its data: card, title, axes, lines and event markers. It is composed
/// on the GUI thread, which is quick, and rendered once on any, so that the crosshair costs only a blit.
class ChartPicture {
public:
    static constexpr int legendHeight = 30;
    /// What the heading leaves free at its right, for the button that enlarges the chart.
    static constexpr int cornerWidth = 24;

    struct Canvas {
        QSize size;
        qreal pixelRatio = 1;

        bool operator==(const Canvas&) const = default;
    };

    ChartPicture() = default;
    ChartPicture(Canvas canvas, const ChartSpec& spec, ChartData data, const Theme& theme, Zone zone,
                 LinePainter& lines);

    /// Makes `image`, in the memory of `spare` if that fits, since touching fresh memory is a third of the work.
    /// Copies of a picture must not be rendered or painted at the same time.
    void render(QImage spare = {});
    /// From the image if it has one, and otherwise stroke by stroke.
    void paint(QPainter& painter) const;
    /// At 4K a page's charts take tens of megabytes. The data stays.
    QImage takeImage() { return std::exchange(m_image, {}); }

    const Canvas& canvas() const { return m_canvas; }
    const QImage& image() const { return m_image; }
    const QRect& plot() const { return m_plot; }
    const ChartData& data() const { return m_data; }
    double xOf(Instant time) const;
    Instant timeAt(double x) const;
    /// Where the time axis has its labels.
    const QList<QRect>& timeLabels() const { return m_timeLabels; }

private:
    struct EventLine {
        double x = 0;
        QColor colour;
        std::optional<Health> severity;
    };

    void drawAxes(QPainter& painter, const Axis& across, const Axis& up, const Theme& theme);
    /// Draws the labels, and leaves the rest in `m_events`.
    void placeEvents(QPainter& painter, bool labelled, const Theme& theme);
    void paintEvents(QPainter& painter) const;

    Canvas m_canvas;
    /// All but the events and the lines, which are so many that a QPicture would slow them.
    QPicture m_frame;
    QList<EventLine> m_events;
    QList<Stroke> m_lines;
    QImage m_image;
    QRect m_plot;
    QList<QRect> m_timeLabels;
    ChartData m_data;
};

/// A card's title, with its note at the right.
void paintChartHeading(QPainter& painter, int width, const QString& title, const QString& note, const Theme& theme);

} // namespace hw::ui
