#include "ui/widgets/banner.h"

#include "models/text/wording.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace hw::ui {

Banner::Banner(const Theme& theme, bool tinted, int detailLines)
    : m_theme(theme),
      m_tinted(tinted),
      m_headline(new TextBlock(theme, Theme::Face::Heading, false, 2)),
      m_detail(new TextBlock(theme, Theme::Face::Body, true, detailLines)),
      m_nextStep(new TextBlock(theme, Theme::Face::Body, false, 2)),
      m_blindSpots(new TextBlock(theme, Theme::Face::Body, true, 2)),
      m_top(rowOf({}, 4)),
      m_links(widgetAround(rowOf({}, 4))) {
    m_top->addWidget(m_headline, 1);
    QVBoxLayout* lines = columnOf({m_detail, m_nextStep, m_blindSpots, nullptr}, 0);
    lines->insertLayout(0, m_top);
    lines->setContentsMargins(40, 8, Theme::gap, 8);
    setLayout(lines);
    m_top->addWidget(m_links, 0, Qt::AlignTop);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Banner::say(Health health, const QString& headline, const QString& detail, const QString& nextStep) {
    if (std::exchange(m_health, health) != health)
        update();
    if (m_low)
        m_headline->setMinimumWidth(
            std::min(460, m_headline->fontMetrics().horizontalAdvance(headline) + Theme::gap));
    m_headline->setText(headline);
    m_detail->setText(detail);
    m_nextStep->setText(nextStep.isEmpty() ? nextStep : "Next: " + nextStep);
    setAccessibleName(healthName(health) + ": " + headline);
}

void Banner::setBlindSpots(const QStringList& spots) {
    const QString lead = spots.size() == 1 ? "Blind spot: " : counted(spots.size(), "blind spot") + ": ";
    m_blindSpots->setText(spots.isEmpty() ? QString() : lead + spots.join(' '));
}

void Banner::makeLow() {
    m_low = true;
    layout()->removeWidget(m_detail);
    layout()->setContentsMargins(40, 5, Theme::gap, 5);
    m_top->insertWidget(1, m_detail, 100);
}

void Banner::addBelow(QWidget* widget) {
    auto* lines = qobject_cast<QBoxLayout*>(layout());
    lines->insertWidget(lines->indexOf(m_blindSpots) + 1, widget);
}

void Banner::addLink(QWidget* link) {
    m_links->layout()->addWidget(link);
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    m_theme.paintCard(painter, rect(), m_tinted ? m_theme.tint(m_health) : m_theme.colours().card);
    m_theme.paintMark(painter, QPointF(22, m_headline->y() + 10), m_health, 11);
}

} // namespace hw::ui
