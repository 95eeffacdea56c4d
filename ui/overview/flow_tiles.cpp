#include "ui/overview/flow_tiles.h"

#include "models/board/labelled.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace hw::ui {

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

void FlowTile::showFigure(const FlowFigure& figure) {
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
    QList<FlowRow> rows = m_context.board.flows().rows();
    if (const QString label = m_context.choices.label(); !label.isEmpty())
        rows.removeIf([&](const FlowRow& row) { return !hasLabel(m_context.board, row.flow, label); });
    setVisible(!rows.isEmpty());
    if (rows.isEmpty())
        return;
    const Instant now = m_context.board.time();
    FlowFigure loss = nextLoss(rows, now);
    if (loss.health == Health::Ok && !m_context.choices.label().isEmpty())
        loss.detail = "Among the flows with this label";
    m_nextLoss->showFigure(loss);
    m_furthestBehind->showFigure(furthestBehind(rows, m_context.time.zone(), now));
    m_all->showFigure(allFlows(rows));
}

} // namespace hw::ui
