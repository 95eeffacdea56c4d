#include "ui/widgets/parts.h"

#include "models/text/wording.h"
#include "ui/widgets/card.h"
#include "ui/widgets/command_preview.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QScreen>
#include <QToolTip>

namespace hw::ui {
namespace {

template <class Layout>
Layout* boxOf(std::initializer_list<QWidget*> widgets, int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch(1);
    }
    return layout;
}

} // namespace

QLabel* plainLabel(const QString& text, Theme::Face face, bool muted) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setFont(Theme::font(face));
    label->setProperty("muted", muted);
    return label;
}

void styleAsLink(QPushButton& button) {
    button.setObjectName("link");
    button.setCursor(Qt::PointingHandCursor);
    button.setFocusPolicy(Qt::TabFocus);
    button.setAutoDefault(false);
    button.setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

QPushButton* linkButton(const QString& text) {
    auto* button = new QPushButton(text);
    styleAsLink(*button);
    return button;
}

QPushButton* menuLink(const QString& text, const std::function<void(QMenu&)>& fill) {
    QPushButton* button = linkButton(text);
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(*menu);
    });
    QObject::connect(button, &QPushButton::clicked, menu,
                     [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QFrame* cardAround(QWidget* content, int margin) {
    return cardAround(columnOf({content}), margin);
}

QFrame* cardAround(QLayout* content, int margin) {
    auto* card = new Card;
    card->setLayout(content);
    // One more, for the border.
    content->setContentsMargins(
        QMargins(margin, std::min(margin, Theme::gap), margin, std::min(margin, Theme::gap)) + 1);
    return card;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing) {
    return boxOf<QHBoxLayout>(widgets, spacing);
}
QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing) {
    return boxOf<QVBoxLayout>(widgets, spacing);
}

QWidget* widgetAround(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QScrollArea* scrollAround(QWidget* content) {
    auto* area = new QScrollArea;
    content->setObjectName("scrolled");
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

void setHeightOnScreen(QWidget& dialog, int height) {
    dialog.resize(dialog.width(), height);
    const QRect room = dialog.screen()->availableGeometry();
    if (const int overhang = dialog.frameGeometry().bottom() - room.bottom(); overhang > 0)
        dialog.move(dialog.x(), std::max(room.top(), dialog.y() - overhang));
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

void copyText(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    QToolTip::showText(QCursor::pos(), "Copied", nullptr, {}, 1200);
}

QList<Command> findingCommands(const Finding& finding, const QList<Command>& otherwise) {
    const Diagnosis& diagnosis = finding.diagnosis;
    return QList(diagnosis.commands.isEmpty() ? otherwise : diagnosis.commands)
           << Command{"This finding as text", QStringList{sentence(diagnosis.summary), finding.evidence(),
                                                          diagnosis.nextStep, diagnosis.details}
                                                  .join('\n')
                                                  .trimmed()};
}

void addCopyEntries(QMenu& menu, const QList<Command>& commands) {
    for (const Command& command : commands) {
        // The dialog outlives the menu, so it belongs to the window that the menu came from.
        QWidget* owner = menu.parentWidget();
        while (qobject_cast<QMenu*>(owner))
            owner = owner->parentWidget();
        menu.addAction(QString(command.title).replace('&', "&&") + "…", &menu,
                       [owner, command] { previewAndCopy(owner ? owner->window() : nullptr, command); });
    }
}

} // namespace hw::ui
