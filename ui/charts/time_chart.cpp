#include "ui/charts/time_chart.h"

#include "models/report/csv.h"
#include "ui/charts/clipping.h"
#include "ui/frame/saving.h"
#include "ui/widgets/parts.h"

#include <QAction>
#include <QMouseEvent>
#include <QPainter>
#include <QTimer>
#include <QToolTip>

namespace hw::ui {
namespace {

constexpr int leastDrag = 8;

QRect cornerOf(const QWidget& chart) {
    return {chart.width() - ChartPicture::cornerWidth - 8, 7, ChartPicture::cornerWidth, ChartPicture::cornerWidth};
}

/// Two opposite corners of a frame.
void paintEnlarger(QPainter& painter, const QRect& corner, const QColor& colour) {
    const QRect frame = corner.adjusted(7, 7, -7, -7);
    painter.fillRect(frame.right() - 5, frame.top(), 6, 1, colour);
    painter.fillRect(frame.right(), frame.top(), 1, 6, colour);
    painter.fillRect(frame.left(), frame.bottom(), 6, 1, colour);
    painter.fillRect(frame.left(), frame.bottom() - 5, 1, 6, colour);
}

Trace presentTrace(TimeRange range, Instant now) {
    const Instant end = std::min(range.to, now);
    return {{range.from, static_cast<double>(unixMs(range.from))}, {end, static_cast<double>(unixMs(end))}};
}

} // namespace

TimeChart::TimeChart(const ViewContext& context) : m_context(context), m_legend(context.theme) {
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    auto* enlarge = new QAction("Fill the page, or go back", this);
    connect(enlarge, &QAction::triggered, this, [this] { emit m_context.navigator.largeChartWanted(this); });
    addAction(enlarge);
    offerPicture(context, *this);
    offerCsv(context, *this, [this](const auto& deliver) { fetchCsv(deliver); });
    connect(&context.board, &Board::allChanged, this, &TimeChart::outdate);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&context.time, &TimeView::changed, this, &TimeChart::outdate);
    connect(&context.time, &TimeView::cursorMoved, this, &TimeChart::moveCrosshair);
    connect(&context.theme, &Theme::changed, this, &TimeChart::outdate);
    connect(&context.board, &Board::changed, this, [this](const QString& source) {
        if (source == m_spec.source)
            outdate();
    });
    connect(&context.board, &Board::timeChanged, this, [this] {
        const TimeRange range = m_context.range();
        if (std::chrono::abs(range.to - m_picture.data().range.to) > range.length() * 2 / std::max(1, width()))
            outdate();
    });
}

void TimeChart::setSpec(const ChartSpec& spec) {
    if (spec == m_spec)
        return;
    const bool sameLines = spec.lines == m_spec.lines;
    if (spec.title != m_spec.title)
        m_hidden.clear();
    m_spec = spec;
    setAccessibleName(spec.title);
    setAccessibleDescription(spec.help);
    // Another pipeline's lines must never stand under this one's title, even for a frame.
    if (!sameLines) {
        setPicture({});
        update();
    }
    outdate();
}

void TimeChart::toggleLine(qsizetype line) {
    if (line < 0 || line >= m_spec.lines.size())
        return;
    const QString label = m_spec.lines[line].label;
    bool anotherStays = false;
    for (qsizetype other = 0; other < m_spec.lines.size(); ++other) {
        if (other != line && !m_spec.lines[other].isPresent() && !m_picture.data().traces.value(other).isEmpty())
            anotherStays = true;
    }
    if (!m_hidden.removeOne(label) && anotherStays)
        m_hidden << label;
    outdate();
}

void TimeChart::outdate() {
    m_outdated = true;
    if (isVisible() && !window()->isMinimized() && !m_dragFrom && !std::exchange(m_fetching, true))
        QMetaObject::invokeMethod(this, &TimeChart::fetch, Qt::QueuedConnection);
}

void TimeChart::fetch() {
    m_outdated = false;
    QList<SeriesKey> keys;
    for (const ChartLine& line : std::as_const(m_spec.lines))
        keys << line.key;
    const TimeRange range = m_context.range();
    const auto take = [this, range, lines = m_spec.lines](const QList<Trace>& traces) {
        if (lines == m_spec.lines)
            receive(range, traces);
        else
            endFetch();
    };
    whenReady(m_context.feed.trace(keys, range, width() / pixelsPerBucket), this,
              [this, take](const QList<Trace>& traces) {
                  QTimer::singleShot(m_context.time.bookFrame(), this, [take, traces] { take(traces); });
              });
}

void TimeChart::endFetch() {
    m_fetching = false;
    if (m_outdated)
        outdate();
}

void TimeChart::fetchCsv(const std::function<void(const QByteArray&)>& deliver) {
    QList<SeriesKey> keys;
    QStringList labels;
    for (const ChartLine& line : std::as_const(m_spec.lines)) {
        if (line.isPresent())
            continue;
        keys << line.key;
        labels << line.label;
    }
    const TimeRange range = m_context.range();
    const auto convert = [this, labels, range, deliver](const QList<Trace>& traces) {
        const auto toCsv = [labels, traces, range](const Progress& /*progress*/) {
            return asCsv(labels, traces, range);
        };
        whenReady(inBackground<QByteArray>(toCsv), this, deliver);
    };
    whenReady(m_context.feed.trace(keys, range, std::numeric_limits<int>::max()), this, convert);
}

void TimeChart::receive(TimeRange range, QList<Trace> traces) {
    for (qsizetype line = 0; line < traces.size(); ++line) {
        if (m_spec.lines[line].isPresent())
            traces[line] = presentTrace(range, m_context.board.time());
    }
    // A chart with nothing drawn has no legend, with which a hidden line could be brought back.
    bool anyIsDrawn = false;
    for (qsizetype line = 0; line < traces.size(); ++line) {
        const ChartLine& style = m_spec.lines.at(line);
        anyIsDrawn =
            anyIsDrawn || (!style.isPresent() && !m_hidden.contains(style.label) && !traces.at(line).isEmpty());
    }
    if (!anyIsDrawn)
        m_hidden.clear();
    for (qsizetype line = 0; line < traces.size(); ++line) {
        if (m_hidden.contains(m_spec.lines.at(line).label))
            traces[line].clear();
    }
    const ChartPicture composed =
        compose({range, traces, m_context.board.markers(m_spec.source, m_spec.pipeline, range)});
    // Under a crosshair the old image is still being painted from.
    const auto spare = std::make_shared<QImage>(m_context.time.cursor() ? QImage() : m_picture.takeImage());
    const auto render = [composed, spare](const Progress& /*progress*/) {
        ChartPicture picture = composed;
        picture.render(std::move(*spare));
        return picture;
    };
    whenReady(inBackground<ChartPicture>(render), this, [this, lines = m_spec.lines](const ChartPicture& picture) {
        if (lines == m_spec.lines) {
            setPicture(picture);
            update();
        }
        endFetch();
    });
}

ChartPicture TimeChart::compose(const ChartData& data) {
    if (!m_lines)
        m_lines.emplace();
    ChartSpec spec = m_spec;
    if (m_context.feed.notices().hasNoData())
        spec.whenEmpty = "No data while the hub is lost.";
    return {canvas(), spec, data, m_context.theme, m_context.time.zone(), *m_lines};
}

void TimeChart::setPicture(const ChartPicture& picture) {
    m_picture = picture;
    if (!isVisible())
        m_picture.takeImage();
    placeOverlays();
}

QList<ChartLegend::Entry> TimeChart::legendEntries() const {
    const ChartData& data = m_picture.data();
    const auto cursor = m_context.time.cursor();
    const Instant time = cursor.value_or(data.range.to);
    const Duration reach = cursor ? data.range.length() * pixelsPerBucket / std::max(1, width()) : 0ms;

    QList<ChartLegend::Entry> entries;
    entries.reserve(m_spec.lines.size());
    for (const ChartLine& style : m_spec.lines) {
        const Trace trace = data.traces.value(entries.size());
        auto value = sampleAt(trace, time, reach);
        if (!value && !trace.isEmpty() && trace.last().open && time > trace.last().time)
            value = trace.last().value;
        ChartLegend::Entry entry{
            .label = style.label, .colour = m_context.theme.colour(style.ink), .dashed = style.dashed};
        if (m_hidden.contains(style.label)) {
            entry.value = "hidden";
            entry.colour = m_context.theme.colours().border;
        } else if (!style.isPresent()) {
            entry.value = value ? valueText(*value, m_spec.unit, m_context.time.zone()) : QString("–");
        }
        entries << entry;
    }
    return entries;
}

QStringList TimeChart::legend() const {
    QStringList texts;
    for (const ChartLegend::Entry& entry : legendEntries())
        texts << entry.text();
    return texts;
}

QRegion TimeChart::placeOverlays() {
    const bool hasPlot = m_picture.plot().isValid();
    const auto cursor = m_context.time.cursor();
    const Crosshair before = std::exchange(m_crosshair, {});
    if (hasPlot && cursor && m_picture.data().range.contains(*cursor)) {
        const QString text = datedText(*cursor, m_context.time.zone(), m_context.board.time());
        m_crosshair = Crosshair(m_picture, *cursor, text, m_context.theme);
    }
    const QRect room(Theme::padding, height() - ChartPicture::legendHeight, width() - 2 * Theme::padding,
                     ChartPicture::legendHeight - 6);
    const QRegion legend =
        m_legend.show(hasPlot ? legendEntries() : QList<ChartLegend::Entry>(), room, cursor.has_value());
    return before.region() + m_crosshair.region() + legend;
}

void TimeChart::moveCrosshair() {
    if (!isVisible())
        return;
    const QRegion changed = placeOverlays();
    update(m_dragFrom ? rect() : changed);
}

void TimeChart::paintDrag(QPainter& painter) const {
    if (!m_dragFrom)
        return;
    const QRect& plot = m_picture.plot();
    const QRect dragged(QPoint(std::min(*m_dragFrom, m_dragTo), plot.top()),
                        QPoint(std::max(*m_dragFrom, m_dragTo), plot.bottom()));
    QColor shade = m_context.theme.colours().accent;
    shade.setAlphaF(0.18F);
    clipTo(painter, plot);
    painter.fillRect(dragged & plot, shade);
}

void TimeChart::paintEvent(QPaintEvent* event) {
    if (m_picture.canvas() != canvas()) {
        setPicture(compose(m_picture.data()));
        outdate();
    }
    QPainter painter(this);
    if (m_picture.image().isNull()) {
        m_picture.paint(painter);
    } else {
        for (const QRect& part : event->region() - m_crosshair.opaqueRegion()) {
            clipTo(painter, part);
            m_picture.paint(painter);
        }
    }
    m_legend.paint(painter, event->region());
    paintDrag(painter);
    m_crosshair.paint(painter, m_context.theme);
    painter.setClipping(false);
    if (event->region().intersects(cornerOf(*this)))
        paintEnlarger(painter, cornerOf(*this), m_context.theme.colours().muted);
    if (hasFocus())
        m_context.theme.paintCard(painter, rect(), Qt::transparent, true);
}

QString TimeChart::tipAt(QPoint place) const {
    constexpr int mostEvents = 6;
    if (cornerOf(*this).contains(place))
        return "Fill the page with this chart, or go back (Enter)";
    if (place.y() < m_picture.plot().top() - 12 || !m_picture.plot().isValid())
        return (m_spec.help + '\n' + capitalised(m_spec.note)).trimmed();
    if (place.y() > height() - ChartPicture::legendHeight)
        return legend().join('\n') + "\nClick an entry to hide or show its line.";
    QStringList lines;
    for (const Marker& event : m_picture.data().markers) {
        if (std::abs(m_picture.xOf(event.time) - place.x()) < leastDrag && lines.size() < mostEvents)
            lines << timeText(event.time, m_context.time.zone()) + ' ' + event.label +
                         (event.detail.isEmpty() ? "" : ": " + event.detail);
    }
    return lines.join('\n');
}

bool TimeChart::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(tipAt(help->pos())), this);
        return true;
    }
    if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut)
        m_context.time.setCursor(std::nullopt);
    if (event->type() == QEvent::Show) {
        placeOverlays();
        outdate();
    }
    if (event->type() == QEvent::Hide)
        m_picture.takeImage();
    return QWidget::event(event);
}

void TimeChart::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    if (m_picture.plot().contains(event->pos()))
        m_dragFrom = m_dragTo = event->pos().x();
    else if (cornerOf(*this).contains(event->pos()))
        emit m_context.navigator.largeChartWanted(this);
    else
        toggleLine(m_legend.entryAt(event->pos()));
}

void TimeChart::mouseMoveEvent(QMouseEvent* event) {
    m_dragTo = event->pos().x();
    const bool inside = m_dragFrom || m_picture.plot().contains(event->pos());
    const bool onButton = cornerOf(*this).contains(event->pos()) || m_legend.entryAt(event->pos()) >= 0;
    const Qt::CursorShape outside = onButton ? Qt::PointingHandCursor : Qt::ArrowCursor;
    setCursor(inside ? Qt::CrossCursor : outside);
    m_context.time.setCursor(inside ? std::optional(m_picture.timeAt(event->position().x())) : std::nullopt);
}

void TimeChart::mouseReleaseEvent(QMouseEvent* event) {
    const int to = event->pos().x();
    const int from = std::exchange(m_dragFrom, std::nullopt).value_or(to);
    if (std::abs(to - from) >= leastDrag) {
        const Instant start = m_picture.timeAt(std::min(from, to));
        m_context.time.setZoom(TimeRange{start, std::max(m_picture.timeAt(std::max(from, to)), start + 5s)});
    }
    outdate();
}

void TimeChart::keyPressEvent(QKeyEvent* event) {
    const TimeRange range = m_context.range();
    const Instant cursor = m_context.time.cursor().value_or(range.to);
    const int key = event->key();
    if (key == Qt::Key_Left || key == Qt::Key_Right)
        m_context.time.setCursor(
            std::clamp(cursor + range.length() / (key == Qt::Key_Left ? -60 : 60), range.from, range.to));
    else if ((key == Qt::Key_Plus || key == Qt::Key_Equal) && range.length() > 10s)
        m_context.time.setZoom(TimeRange{cursor - (cursor - range.from) / 2, cursor + (range.to - cursor) / 2});
    else if (key == Qt::Key_Minus)
        m_context.time.setZoom(
            range.length() * 2 >= m_context.time.span()
                ? std::nullopt
                : std::optional(TimeRange{range.from - (cursor - range.from), range.to + (range.to - cursor)}));
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        emit m_context.navigator.largeChartWanted(this);
    else if (key >= Qt::Key_1 && key <= Qt::Key_9)
        toggleLine(key - Qt::Key_1);
    else
        QWidget::keyPressEvent(event);
}

void TimeChart::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_legend.entryAt(event->pos()) >= 0)
        mousePressEvent(event);
    else if (!cornerOf(*this).contains(event->pos()))
        m_context.time.setZoom(std::nullopt);
}

} // namespace hw::ui
