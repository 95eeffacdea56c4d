#include "ui/overview/flow_tiles.h"

#include "models/flows/flow_words.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace hw::ui {
namespace {

FlowTile::Figure nextLoss(const QList<FlowRow>& rows, Instant now) {
    const Flow& soonest = std::ranges::min_element(rows, {}, [](const FlowRow& row) {
                              return row.flow.deadline ? row.flow.deadline->time : endOfTime;
                          })->flow;
    const auto lossy = std::ranges::find_if(rows, [](const FlowRow& row) { return row.flow.afterLoss; });
    if (soonest.deadline && (lossy == rows.end() || soonest.deadline->time - now < 24h))
        return {.value = timeLeftText(*soonest.deadline, now),
                .detail = soonest.deadline->what,
                .health = soonest.deadline->time - now <= 1h ? Health::Critical : Health::Warning,
                .flow = soonest.origin};
    if (lossy != rows.end())
        return {"Already missing", lossy->flow.origin.name + " lacks data", lossy->health(), lossy->flow.origin};
    const qsizetype unseen =
        std::ranges::count(rows, Flow::Pace::Unknown, [](const FlowRow& row) { return row.flow.pace; });
    if (unseen > 0)
        return {"Not known", counted(unseen, "flow") + " cannot be checked", Health::Unknown};
    return {"None in sight", "No watched flow is heading for a limit"};
}

FlowTile::Figure furthestBehind(const QList<FlowRow>& rows, Zone zone, Instant now) {
    const Flow& last = std::ranges::min_element(rows, {}, [](const FlowRow& row) {
                           return row.flow.behindSince().value_or(endOfTime);
                       })->flow;
    if (!last.behindSince()) {
        if (std::ranges::all_of(rows, [](const FlowRow& row) { return row.flow.mayBeCurrent; }))
            return {"All idle", "Nothing is known to be waiting"};
        return {"Not known", last.caveat, Health::Unknown, last.origin};
    }
    const QString time = datedText(*last.behindSince(), zone, now);
    return {.value = behindText(last, now),
            .detail =
                last.origin.name +
                (last.behindSince() == last.completeUpTo ? " is complete up to " : " has had data waiting since ") +
                time,
            .health = last.pace == Flow::Pace::Current ? Health::Ok : last.health,
            .flow = last.origin};
}

FlowTile::Figure allFlows(const QList<FlowRow>& rows) {
    using enum Flow::Pace;
    QStringList parts;
    for (const auto& [pace, word] :
         {std::pair(Stopped, "stopped"), {Slow, "slow"}, {Unknown, "unknown"}, {Current, "current"}}) {
        if (const qsizetype count =
                std::ranges::count(rows, pace, [](const FlowRow& row) { return row.flow.pace; });
            count > 0)
            parts << grouped(count) + ' ' + word;
    }
    const qsizetype partly = std::ranges::count_if(rows, [](const FlowRow& row) { return row.flow.partlyChecked; });
    if (partly == 0)
        return {parts.join(", "), "None has a blind spot"};
    return {parts.join(", "), counted(partly, "flow") + (partly == 1 ? " is" : " are") + " only partly checked"};
}

} // namespace

FlowTile::FlowTile(const ViewContext& context, const QString& title) : m_theme(context.theme) {
    setText(title);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QAbstractButton::clicked, this, [this, &context] {
        const StageName flow = m_figure.flow.value_or(StageName());
        emit context.navigator.flowWanted(flow.source, flow.id);
    });
}

void FlowTile::showFigure(const Figure& figure) {
    if (figure == m_figure)
        return;
    m_figure = figure;
    setAccessibleName(text() + ": " + figure.value + ". " + figure.detail);
    setToolTip(plainToolTip(accessibleName()));
    update();
}

void FlowTile::paintEvent(QPaintEvent* /*event*/) {
    const Theme::Colours& colours = m_theme.colours();
    QPainter painter(this);
    m_theme.paintCard(painter, rect(), colours.card, hasFocus());
    const int room = width() - 2 * Theme::padding;
    const auto write = [&](int top, int height, const QString& line, const QFont& font, const QColor& colour) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(QRect(Theme::padding, top, room, height), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(plainLine(line), Qt::ElideRight, room));
    };
    constexpr int smallest = 14;
    int pixels = 22;
    while (pixels > smallest &&
           QFontMetrics(Theme::font(Theme::Face::Strong, pixels)).horizontalAdvance(m_figure.value) > room)
        --pixels;
    write(9, 18, text(), Theme::font(Theme::Face::Small), colours.muted);
    write(27, 32, m_figure.value, Theme::font(Theme::Face::Strong, pixels),
          m_figure.health == Health::Ok ? colours.text : m_theme.colour(m_figure.health));
    write(59, 20, m_figure.detail, Theme::font(Theme::Face::Body), colours.muted);
}

FlowTiles::FlowTiles(const ViewContext& context)
    : m_context(context),
      m_nextLoss(new FlowTile(context, "Next loss of data")),
      m_furthestBehind(new FlowTile(context, "Furthest behind")),
      m_all(new FlowTile(context, "Flows")) {
    setLayout(rowOf({m_nextLoss, m_furthestBehind, m_all}, 8));
}

void FlowTiles::refresh() {
    const QList<FlowRow>& rows = m_context.board.flows().rows();
    setVisible(!rows.isEmpty());
    if (rows.isEmpty())
        return;
    const Instant now = m_context.board.time();
    m_nextLoss->showFigure(nextLoss(rows, now));
    m_furthestBehind->showFigure(furthestBehind(rows, m_context.time.zone(), now));
    m_all->showFigure(allFlows(rows));
}

} // namespace hw::ui
