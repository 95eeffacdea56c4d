#include "ui/flows/flow_diagram.h"

#include <QPainter>

namespace hw::ui {
namespace {

constexpr int narrowestBox = 176;
constexpr int widestBox = 250;
constexpr int narrowestGap = 56;
constexpr int widestGap = 90;
constexpr int rowGap = 12;
/// Under the boxes, for the arrows that lead back.
constexpr int returnRoom = 16;

int heightOf(int rows) {
    return rows * (StageBox::boxHeight + rowGap) - rowGap;
}

} // namespace

FlowDiagram::FlowDiagram(const Theme& theme) : m_theme(theme) {
    setAccessibleName("The flow's stages");
}

StageBox* FlowDiagram::makeBox() {
    auto* box = new StageBox(m_theme, this);
    connect(box, &StageBox::clicked, this, [this, box] {
        pick(box);
        if (box->box().kind == FlowScene::Box::Kind::Gap || box->box().kind == FlowScene::Box::Kind::More)
            emit opened(box->box());
    });
    connect(box, &StageBox::opened, this, [this, box] { emit opened(box->box()); });
    connect(box, &StageBox::stepped, this, [this, box](QPoint direction) { step(*box, direction); });
    return box;
}

void FlowDiagram::showScene(const QString& flow, const FlowScene& scene) {
    if (flow == m_flow && scene == m_scene)
        return;
    if (flow != m_flow)
        m_picked.reset();
    m_flow = flow;
    m_scene = scene;
    while (m_boxes.size() < scene.boxes.size())
        m_boxes << makeBox();
    const qsizetype picked = pickedIndex();
    for (qsizetype at = 0; at < m_boxes.size(); ++at) {
        m_boxes[at]->setVisible(at < scene.boxes.size());
        m_boxes[at]->setChecked(at == picked);
        if (at < scene.boxes.size())
            m_boxes[at]->showBox(scene.boxes[at]);
    }
    arrange();
}

qsizetype FlowDiagram::pickedIndex() const {
    const auto rank = [this](const FlowScene::Box& box) {
        return std::tuple(box.key() == m_picked, box.blamed, box.kind == FlowScene::Box::Kind::Stage);
    };
    return std::ranges::max_element(m_scene.boxes, {}, rank) - m_scene.boxes.begin();
}

const FlowScene::Box* FlowDiagram::picked() const {
    return m_scene.boxes.isEmpty() ? nullptr : &m_scene.boxes[pickedIndex()];
}

void FlowDiagram::pick(StageBox* box) {
    m_picked = box->box().key();
    for (StageBox* each : std::as_const(m_boxes))
        each->setChecked(each == box);
    box->setFocus();
    emit reached(box);
    emit pickChanged();
}

void FlowDiagram::step(const StageBox& from, QPoint direction) {
    StageBox* nearest = nullptr;
    const auto distance = [&from](const StageBox* box) { return std::abs(box->y() - from.y()); };
    for (StageBox* box : m_boxes.first(m_scene.boxes.size())) {
        const bool liesThatWay = box->box().column == from.box().column + direction.x() &&
                                 (direction.y() == 0 || (box->y() - from.y()) * direction.y() > 0);
        if (liesThatWay && (!nearest || distance(box) < distance(nearest)))
            nearest = box;
    }
    if (nearest)
        pick(nearest);
}

void FlowDiagram::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

int FlowDiagram::roomFor(int rows) {
    return heightOf(rows) + returnRoom;
}

void FlowDiagram::arrange() {
    QMap<int, int> heights;
    for (const FlowScene::Box& box : std::as_const(m_scene.boxes))
        ++heights[box.column];
    if (heights.isEmpty())
        return;
    const int columns = heights.lastKey() + 1;
    const int tallest = heightOf(std::ranges::max(heights));
    setMinimumSize(columns * (narrowestBox + narrowestGap) - narrowestGap, tallest + returnRoom);

    const int boxWidth =
        std::clamp((width() + narrowestGap) / columns - narrowestGap - Theme::gap, narrowestBox, widestBox);
    m_columnGap = std::clamp((width() - columns * boxWidth) / std::max(1, columns - 1), narrowestGap, widestGap);
    // A short column stays near the top of a long one, where it is seen without scrolling.
    const int seen = std::min(tallest, heightOf(3));
    const int top = std::max(0, (height() - returnRoom - tallest) / 2);
    QMap<int, int> placed;
    for (qsizetype at = 0; at < m_scene.boxes.size(); ++at) {
        const int column = m_scene.boxes[at].column;
        const int y = top + std::max(0, (seen - heightOf(heights[column])) / 2) +
                      placed[column]++ * (StageBox::boxHeight + rowGap);
        m_boxes[at]->setGeometry(column * (boxWidth + m_columnGap), y, boxWidth, StageBox::boxHeight);
    }
    update();
}

void FlowDiagram::paintArrow(QPainter& painter, const FlowScene::Arrow& arrow) const {
    constexpr qreal head = 7;
    const QRectF from = m_boxes[arrow.from]->geometry();
    const QRectF to = m_boxes[arrow.to]->geometry();
    const QColor colour = arrow.health == Health::Critical ? m_theme.colours().critical : m_theme.colours().muted;
    const bool leadsOn = to.left() > from.right();
    const QPointF tip = leadsOn ? QPointF(to.left(), to.center().y()) : QPointF(to.center().x(), to.bottom());
    QPolygonF line;
    if (leadsOn) {
        const qreal bend = from.right() + m_columnGap / 5.0;
        line << QPointF(from.right(), from.center().y()) << QPointF(bend, from.center().y())
             << QPointF(bend, tip.y()) << tip - QPointF(head, 0);
    } else {
        const qreal under = std::max(from.bottom(), to.bottom()) + rowGap - 1;
        line << QPointF(from.center().x(), from.bottom()) << QPointF(from.center().x(), under)
             << QPointF(tip.x(), under) << tip + QPointF(0, head);
    }
    painter.setPen(QPen(colour, 1.3, arrow.health == Health::Ok ? Qt::SolidLine : Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawPolyline(line);
    if (leadsOn)
        painter.drawText(QRectF(tip.x() - m_columnGap, tip.y() - 22, m_columnGap - 5, 16),
                         Qt::AlignRight | Qt::AlignVCenter, arrow.label);

    const QPointF across = leadsOn ? QPointF(0, head * 0.6) : QPointF(head * 0.6, 0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, line.last() + across, line.last() - across}));
}

void FlowDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), m_theme.colours().card);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(Theme::font(Theme::Face::Small));
    for (const FlowScene::Arrow& arrow : std::as_const(m_scene.arrows))
        paintArrow(painter, arrow);
}

} // namespace hw::ui
