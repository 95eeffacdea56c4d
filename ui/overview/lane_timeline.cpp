#include "ui/overview/lane_timeline.h"

#include "models/report/csv.h"
#include "ui/charts/axis.h"
#include "ui/charts/chart_picture.h"
#include "ui/frame/saving.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace hw::ui {
namespace {

constexpr int lanesTop = 36;
constexpr int lanePitch = 25;
constexpr int laneHeight = 21;
constexpr int laneLabelWidth = 110;
constexpr int laneAxisHeight = 22;

} // namespace

LaneTimeline::LaneTimeline(const ViewContext& context, LaneTitles titles)
    : m_context(context), m_titles(std::move(titles)) {
    setAccessibleName("What happened");
    setAccessibleDescription("Left and Right step between events, and End returns to the present");
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::SizeHorCursor);
    offerPicture(context, *this);
    offerCsv(context, *this, [this](const auto& deliver) {
        QList<QStringList> rows{{"Lane", "From", "To", "Severity", "What", "Detail"}};
        QString title;
        for (const Lane& lane : std::as_const(m_lanes)) {
            title = lane.title.isEmpty() ? title : lane.title;
            for (const Lane::Item& item : lane.spans + lane.instants)
                rows << QStringList{title,
                                    rfc3339(item.time.from),
                                    rfc3339(item.time.to),
                                    item.severity ? healthName(*item.severity) : QString(),
                                    item.label,
                                    item.detail};
        }
        deliver(asCsv(rows));
    });
}

void LaneTimeline::refresh() {
    const Board& board = m_context.board;
    // It stands still under the pointer, and moves only to keep the time shown in sight.
    if (!m_dragging) {
        const Duration span = m_context.time.span();
        if (board.time() >= board.present() - span)
            m_range = {board.present() - span, board.present()};
        else if (!m_range.contains(board.time()) || m_range.length() != span)
            m_range = {board.time() - span / 2, board.time() + span / 2};
    }
    m_lanes = lanesOf(board, m_titles, m_range, m_context.choices.label());
    setFixedHeight(lanesTop + static_cast<int>(m_lanes.size()) * lanePitch + laneAxisHeight);
    update();
}

QRect LaneTimeline::track(qsizetype lane) const {
    return {laneLabelWidth, lanesTop + static_cast<int>(lane) * lanePitch,
            std::max(1, width() - laneLabelWidth - Theme::padding), laneHeight};
}

int LaneTimeline::xOf(Instant time) const {
    return track(0).left() +
           static_cast<int>(std::clamp(toSeconds(time - m_range.from) / toSeconds(m_range.length()), 0.0, 1.0) *
                            track(0).width());
}

Instant LaneTimeline::timeAt(int x) const {
    return m_range.from +
           m_range.length() * std::clamp(x - track(0).left(), 0, track(0).width()) / track(0).width();
}

void LaneTimeline::paintLane(QPainter& painter, const Lane& lane, const QRect& track) const {
    const Theme& theme = m_context.theme;
    const auto bar = [&](const QRect& rect, const QColor& colour) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRoundedRect(rect, 3, 3);
    };
    const auto label = [&](const QRect& rect, const QString& text) {
        painter.setPen(theme.colours().text);
        if (rect.width() > 30)
            painter.drawText(rect, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(plainLine(text), Qt::ElideRight, rect.width()));
    };
    painter.setFont(Theme::font(Theme::Face::Body));
    painter.setPen(theme.colours().muted);
    painter.drawText(QRect(Theme::padding, track.top(), laneLabelWidth, track.height()), Qt::AlignVCenter,
                     lane.title);
    bar(track, theme.colours().window);
    painter.setFont(Theme::font(Theme::Face::Small));
    for (const Lane::Run& run : lane.runs(m_range, track.width())) {
        const Lane::Item& item = lane.spans[run.item];
        QColor colour = item.severity ? theme.colour(*item.severity) : theme.colours().accent;
        colour.setAlphaF(0.3F);
        const QRect rect(track.left() + run.from, track.top(), std::max(2, run.to - run.from - 1), track.height());
        const bool marked = item.severity && rect.width() > 18;
        bar(rect, colour);
        if (marked)
            theme.paintMark(painter, QPointF(rect.left() + 10, QRectF(rect).center().y()), *item.severity, 7);
        label(rect.adjusted(marked ? 19 : 6, 0, -3, 0), item.label);
    }
    for (qsizetype at = 0; at < lane.instants.size(); ++at) {
        const int x = xOf(lane.instants[at].time.from);
        painter.fillRect(x - 1, lane.isNotes ? track.top() : track.bottom() - 3, 2,
                         lane.isNotes ? track.height() : 6, theme.colours().accent);
        const int end = at + 1 < lane.instants.size() ? xOf(lane.instants[at + 1].time.from) : track.right();
        if (lane.isNotes)
            label(QRect(x + 5, track.top(), end - x - 8, track.height()), lane.instants[at].label);
    }
}

void LaneTimeline::paintPlayhead(QPainter& painter, const QRect& tracks) const {
    const Theme::Colours& colours = m_context.theme.colours();
    const Instant time = m_context.board.time();
    const int x = xOf(time);
    QColor veil = colours.card;
    veil.setAlphaF(0.65F);
    painter.fillRect(QRect(QPoint(x, tracks.top()), tracks.bottomRight() + QPoint(1, 3)), veil);
    painter.fillRect(x - 1, tracks.top() - 3, 2, tracks.height() + 6, colours.violet);
    const QString text = datedText(time, m_context.time.zone(), m_context.board.present());
    const int textWidth = painter.fontMetrics().horizontalAdvance(text) + 12;
    const QRect label(std::min(x - textWidth / 2, width() - textWidth - 4), tracks.bottom() + 4, textWidth, 18);
    painter.fillRect(label, colours.violet);
    painter.setPen(colours.card);
    painter.drawText(label, Qt::AlignCenter, text);
}

void LaneTimeline::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_context.theme;
    QPainter painter(this);
    theme.paintCard(painter, rect(), theme.colours().card, hasFocus());
    paintChartHeading(painter, width(), accessibleName(), "drag to look back in time", theme);
    painter.setRenderHint(QPainter::Antialiasing);
    for (qsizetype lane = 0; lane < m_lanes.size(); ++lane)
        paintLane(painter, m_lanes[lane], track(lane));

    const QRect tracks = track(0) | track(std::max<qsizetype>(0, m_lanes.size() - 1));
    const Axis across = timeAxis(m_range, std::clamp(tracks.width() / 110, 2, 10), m_context.time.zone());
    painter.setFont(Theme::font(Theme::Face::Small));
    painter.setPen(theme.colours().muted);
    for (const Axis::Tick& tick : across.ticks) {
        const int x = tracks.left() + static_cast<int>(across.along(tick.value) * tracks.width());
        if (x + painter.fontMetrics().horizontalAdvance(tick.label) / 2 < width() - 4)
            painter.drawText(QRect(x - 50, tracks.bottom() + 4, 100, 18), Qt::AlignCenter, tick.label);
    }
    if (m_context.replay.away())
        paintPlayhead(painter, tracks);
}

QString LaneTimeline::tipAt(QPoint place) const {
    constexpr int mostLines = 8;
    if (place.y() < lanesTop)
        return "Findings, snapshots and notes over time. Drag along a lane to see every page as it was then.";
    const Lane lane = m_lanes.value((place.y() - lanesTop) / lanePitch);
    QStringList lines;
    for (const Lane::Item& item : lane.spans + lane.instants) {
        if (place.x() >= xOf(item.time.from) - 4 && place.x() <= xOf(item.time.to) + 4)
            lines << plainLine(datedText(item.time.from, m_context.time.zone(), m_context.board.present()) + ' ' +
                               (item.severity ? item.detail : item.label + ' ' + item.detail));
    }
    if (lines.size() > mostLines)
        lines = lines.mid(0, mostLines) << "and " + grouped(lines.size() - mostLines) + " more";
    return lines.join('\n');
}

bool LaneTimeline::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(tipAt(help->pos())), this);
    return true;
}

void LaneTimeline::mousePressEvent(QMouseEvent* event) {
    m_dragging =
        event->button() == Qt::LeftButton && event->pos().x() >= laneLabelWidth && event->pos().y() >= lanesTop;
    emit draggingChanged(m_dragging);
    mouseMoveEvent(event);
}

void LaneTimeline::mouseMoveEvent(QMouseEvent* event) {
    const bool pastTheEnd = event->pos().x() >= track(0).right() && m_context.board.present() - m_range.to < 5min;
    if (m_dragging)
        m_context.replay.goTo(pastTheEnd ? std::nullopt : std::optional(timeAt(event->pos().x())));
}

void LaneTimeline::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_dragging = false;
    emit draggingChanged(false);
}

void LaneTimeline::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        m_context.replay.step(event->key() == Qt::Key_Right);
    else if (event->key() == Qt::Key_End)
        m_context.replay.goTo(std::nullopt);
    else
        QWidget::keyPressEvent(event);
}

} // namespace hw::ui
