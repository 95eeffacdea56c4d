#include "ui/widgets/split_column.h"

#include "ui/theme/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace hw::ui {
namespace {

/// Shows that it can be dragged, and moves with the arrow keys too.
class Divider : public QSplitterHandle {
public:
    explicit Divider(QSplitter* splitter) : QSplitterHandle(Qt::Vertical, splitter) {
        setFocusPolicy(Qt::TabFocus);
        setAccessibleName("Divider");
        setToolTip("Drag to give either part more room");
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const QBrush& ink = hasFocus() ? palette().highlight() : palette().mid();
        painter.fillRect(width() / 2 - 18, height() / 2 - 1, 36, 3, ink);
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Up)
            moveSplitter(y() - Theme::rowHeight);
        else if (event->key() == Qt::Key_Down)
            moveSplitter(y() + Theme::rowHeight);
        else
            QSplitterHandle::keyPressEvent(event);
    }
};

} // namespace

SplitColumn::SplitColumn(ViewChoices& choices, const QString& name, QWidget* top, QWidget* bottom, double mostShare)
    : QSplitter(Qt::Vertical), m_choices(choices), m_mostShare(mostShare) {
    setObjectName(name);
    addWidget(top);
    addWidget(bottom);
    setHandleWidth(Theme::gap);
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    connect(this, &QSplitter::splitterMoved, this, [this] {
        m_choices.dividers.insert(objectName(), static_cast<double>(sizes().first()) / std::max(1, height()));
    });
}

QSplitterHandle* SplitColumn::createHandle() {
    return new Divider(this);
}

void SplitColumn::place() {
    const bool isDragged = m_choices.dividers.contains(objectName());
    int top = qRound(height() * m_choices.dividers.value(objectName(), m_mostShare));
    if (!isDragged && !m_keepsToShare)
        top = std::min(top, widget(0)->sizeHint().height());
    if (sizes().first() != top)
        setSizes({top, height() - handleWidth() - top});
}

bool SplitColumn::event(QEvent* event) {
    const bool handled = QSplitter::event(event);
    if (count() == 2 && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize))
        place();
    return handled;
}

} // namespace hw::ui
