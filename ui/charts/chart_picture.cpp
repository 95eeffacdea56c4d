#include "ui/charts/chart_picture.h"

#include <QPainter>

#include <cmath>

namespace hw::ui {
namespace {

constexpr int headingHeight = 42;
constexpr int timeLabelHeight = 18;

std::optional<std::pair<double, double>> extentOf(const ChartSpec& spec, const ChartData& data) {
    std::optional<std::pair<double, double>> extent;
    bool measured = false;
    for (qsizetype line = 0; line < data.traces.size(); ++line) {
        for (const Point& point : data.traces[line]) {
            if (!std::isfinite(point.value))
                continue;
            const auto [least, greatest] = extent.value_or(std::pair(spec.fromZero ? 0 : point.value, point.value));
            extent = {std::min(least, point.value), std::max(greatest, point.value)};
            measured = measured || !spec.lines.value(line).isPresent();
        }
    }
    return measured ? extent : std::nullopt;
}

} // namespace

void paintChartHeading(QPainter& painter, int width, const QString& title, const QString& note,
                       const Theme& theme) {
    QRect line(Theme::padding, 8, width - 2 * Theme::padding, 22);
    painter.setFont(Theme::font(Theme::Face::Heading));
    painter.setPen(theme.colours().text);
    painter.drawText(line, Qt::AlignVCenter, painter.fontMetrics().elidedText(title, Qt::ElideRight, line.width()));
    line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(title) + Theme::gap);
    painter.setFont(Theme::font(Theme::Face::Small));
    painter.setPen(theme.colours().muted);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight,
                     painter.fontMetrics().elidedText(note, Qt::ElideRight, line.width()));
}

double ChartPicture::xOf(Instant time) const {
    return m_plot.left() +
           toSeconds(time - m_data.range.from) / std::max(0.001, toSeconds(m_data.range.length())) * m_plot.width();
}

Instant ChartPicture::timeAt(double x) const {
    const double along = std::clamp((x - m_plot.left()) / std::max(1, m_plot.width()), 0.0, 1.0);
    return m_data.range.from + std::chrono::round<Duration>(m_data.range.length() * along);
}

void ChartPicture::render(QImage spare) {
    // Its data can come before its page has been laid out.
    if (m_canvas.size.isEmpty())
        return;
    const QSize pixels = m_canvas.size * m_canvas.pixelRatio;
    QImage image = spare.size() == pixels ? std::move(spare) : QImage(pixels, QImage::Format_RGB32);
    image.setDevicePixelRatio(m_canvas.pixelRatio);
    QPainter painter(&image);
    paint(painter);
    painter.end();
    m_image = std::move(image);
}

void ChartPicture::paint(QPainter& painter) const {
    if (!m_image.isNull()) {
        painter.drawImage(0, 0, m_image);
        return;
    }
    painter.drawPicture(0, 0, m_frame);
    painter.save();
    paintEvents(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(m_plot.adjusted(0, -Plotter::bleed, 0, Plotter::bleed));
    for (const Stroke& stroke : m_lines) {
        painter.setPen(stroke.pen);
        painter.drawLines(stroke.segments);
        painter.strokePath(stroke.path, stroke.pen);
    }
    painter.restore();
}

ChartPicture::ChartPicture(Canvas canvas, const ChartSpec& spec, ChartData data, const Theme& theme, Zone zone,
                           LinePainter& lines)
    : m_canvas(canvas), m_data(std::move(data)) {
    const QSize size = canvas.size;
    const Theme::Colours& colours = theme.colours();
    QPainter painter(&m_frame);
    paintRoundedBox(painter, {{}, size},
                    {.fill = colours.card, .border = colours.border, .behind = colours.window});
    paintChartHeading(painter, size.width() - cornerWidth, spec.title, spec.note, theme);

    m_plot = QRect(QPoint(), size)
                 .adjusted(Theme::padding, headingHeight, -Theme::padding - 6, -legendHeight - timeLabelHeight);
    const auto extent = extentOf(spec, m_data);
    if (!extent || m_plot.height() < 10) {
        painter.setFont(Theme::font(Theme::Face::Body));
        painter.drawText(m_plot.adjusted(0, -8, 0, legendHeight), Qt::AlignCenter | Qt::TextWordWrap,
                         m_data.traces.isEmpty() && !spec.lines.isEmpty() ? "Loading…" : spec.whenEmpty);
        m_plot = {};
        return;
    }

    const Axis up =
        valueAxis(extent->first, extent->second, std::clamp(m_plot.height() / 24, 2, 6), spec.unit, zone);
    int labelWidth = 30;
    for (const Axis::Tick& tick : up.ticks)
        labelWidth = std::max(labelWidth, painter.fontMetrics().horizontalAdvance(tick.label));
    m_plot.setLeft(Theme::padding + labelWidth + 8);
    const Axis across = timeAxis(m_data.range, std::clamp(m_plot.width() / 72, 2, 10), zone);
    drawAxes(painter, across, up, theme);
    placeEvents(painter, spec.labelsEvents, theme);
    m_lines = lines.strokes(m_plot, across, up, {spec.lines, m_data.traces, canvas.pixelRatio}, theme);
}

void ChartPicture::drawAxes(QPainter& painter, const Axis& across, const Axis& up, const Theme& theme) {
    for (const Axis::Tick& tick : up.ticks) {
        const int y = m_plot.top() + static_cast<int>(std::lround((1 - up.along(tick.value)) * m_plot.height()));
        painter.fillRect(m_plot.left(), y, m_plot.width(), 1, theme.colours().border);
        painter.drawText(QRect(0, y - 10, m_plot.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter, tick.label);
    }
    for (const Axis::Tick& tick : across.ticks) {
        const int x = m_plot.left() + static_cast<int>(across.along(tick.value) * m_plot.width());
        const int half = painter.fontMetrics().horizontalAdvance(tick.label) / 2;
        if (x + half < m_plot.right() + Theme::padding)
            painter.drawText(
                m_timeLabels.emplaceBack(x - half - 2, m_plot.bottom() + 6, 2 * half + 4, timeLabelHeight - 4),
                Qt::AlignCenter, tick.label);
    }
}

void ChartPicture::placeEvents(QPainter& painter, bool labelled, const Theme& theme) {
    constexpr int labelGap = 7;
    // Where labels would collide the earlier one is shown, since it is more often the cause.
    double usedUpTo = m_plot.left();
    double lastX = 0;
    for (const Marker& marker : std::as_const(m_data.markers)) {
        const double x = std::round(xOf(marker.time)) + 0.5;
        if (!m_data.range.contains(marker.time) || (x - lastX < 3 && marker.severity != Health::Critical))
            continue;
        lastX = x;
        const QColor colour = marker.severity ? theme.colour(*marker.severity) : theme.colours().muted;
        m_events << EventLine{.x = x, .colour = colour, .severity = marker.severity};

        const double room = x - labelGap - std::exchange(usedUpTo, x + 6);
        if (!labelled || room <= 0)
            continue;
        const QString label = plainLine(marker.label);
        const double width = painter.fontMetrics().horizontalAdvance(label);
        if (width < room) {
            painter.setPen(colour);
            painter.drawText(QPointF(x - labelGap - width, m_plot.top() - 4), label);
        }
    }
}

void ChartPicture::paintEvents(QPainter& painter) const {
    for (const EventLine& event : m_events) {
        const int top = m_plot.top() - (event.severity ? 0 : 12);
        painter.setPen(QPen(event.colour, 1, Qt::DotLine));
        painter.drawLine(QPointF(event.x, top), QPointF(event.x, m_plot.bottom()));
        if (event.severity)
            paintHealthShape(painter, QPointF(event.x, m_plot.top() - 7), *event.severity, event.colour, 6);
    }
}

} // namespace hw::ui
