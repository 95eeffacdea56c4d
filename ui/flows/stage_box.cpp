#include "ui/flows/stage_box.h"

#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QPainter>

namespace hw::ui {

StageBox::StageBox(const Theme& theme, QWidget* parent) : QAbstractButton(parent), m_theme(theme) {
    setCheckable(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
}

void StageBox::showBox(const FlowScene::Box& box) {
    if (box == m_box)
        return;
    m_box = box;
    setAccessibleName(
        QString("%1 %2, %3: %4. %5").arg(box.noun, box.title, healthName(box.health), box.headline, box.detail));
    setToolTip(plainToolTip(QStringList{box.title + ": " + sentence(box.headline), box.toolTip}.join(' ')));
    update();
}

void StageBox::paintFrame(QPainter& painter) const {
    const Theme::Colours& colours = m_theme.colours();
    const bool isGap = m_box.kind == FlowScene::Box::Kind::Gap;
    QPen border(m_box.health == Health::Ok ? colours.border : m_theme.colour(m_box.health), 1,
                isGap ? Qt::DashLine : Qt::SolidLine);
    if (isChecked() || hasFocus())
        border = QPen(colours.accent, hasFocus() ? 2 : 1, border.style());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border);
    painter.setBrush(isGap ? colours.card : m_theme.tint(m_box.health));
    const qreal inset = border.widthF() / 2;
    painter.drawRoundedRect(QRectF(rect()).adjusted(inset, inset, -inset, -inset), Theme::radius, Theme::radius);
}

void StageBox::paintEvent(QPaintEvent* /*event*/) {
    const Theme::Colours& colours = m_theme.colours();
    QPainter painter(this);
    paintFrame(painter);
    m_theme.paintMark(painter, QPointF(18, 19), m_box.health, 10);
    const auto write = [&painter](const QRect& place, const QString& text, const QFont& font, const QColor& colour,
                                  Qt::Alignment side = Qt::AlignLeft) {
        painter.setFont(font);
        painter.setPen(colour);
        const QString fitted = painter.fontMetrics().elidedText(plainLine(text), Qt::ElideRight, place.width());
        painter.drawText(place, static_cast<int>(side | Qt::AlignVCenter), fitted);
    };

    const QRect line(12, 9, width() - 24, 20);
    const QFont small = Theme::font(Theme::Face::Small);
    const QFont strong = Theme::font(Theme::Face::Strong);
    const QRect titleRoom = line.adjusted(18, 0, 0, 0);
    // The name matters more than the kind, which gives way.
    const int spare = titleRoom.width() - QFontMetrics(strong).horizontalAdvance(m_box.title) - Theme::gap;
    write(titleRoom, m_box.title, strong, colours.text);
    if (spare >= QFontMetrics(small).horizontalAdvance(m_box.noun))
        write(line, m_box.noun, small, colours.muted, Qt::AlignRight);
    write(line.translated(0, 25), m_box.headline, Theme::font(Theme::Face::Heading),
          m_box.health == Health::Ok ? colours.text : m_theme.colour(m_box.health));
    const bool isLink = m_box.kind == FlowScene::Box::Kind::Gap || m_box.kind == FlowScene::Box::Kind::More;
    write(line.translated(0, 47), m_box.detail, isLink ? Theme::font(Theme::Face::Body) : small,
          isLink ? colours.accent : colours.muted);
}

void StageBox::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Left: emit stepped({-1, 0}); break;
    case Qt::Key_Right: emit stepped({1, 0}); break;
    case Qt::Key_Up: emit stepped({0, -1}); break;
    case Qt::Key_Down: emit stepped({0, 1}); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: emit opened(); break;
    default: QAbstractButton::keyPressEvent(event);
    }
}

void StageBox::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (m_box.kind != FlowScene::Box::Kind::Gap)
        emit opened();
}

} // namespace hw::ui
