#include "ui/widgets/card.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QPaintEvent>
#include <QPainter>

namespace hw::ui {

Card::Card() {
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Card::paintEvent(QPaintEvent* event) {
    const QPalette colours = QApplication::palette();
    QPainter painter(this);
    // Clipped to one rectangle, Qt fills rows. Clipped to several, it wakes other threads to help.
    for (const QRect& part : event->region()) {
        painter.setClipRect(part);
        if (rect().marginsRemoved(QMargins() + Theme::radius).contains(part))
            painter.fillRect(part, colours.base());
        else
            paintRoundedBox(painter, rect(),
                            {.fill = colours.base().color(),
                             .border = colours.mid().color(),
                             .behind = colours.window().color()});
    }
}

} // namespace hw::ui
