#include "ui/overview/blind_spot_line.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/text_block.h"

#include <QDialog>
#include <QDialogButtonBox>

namespace hw::ui {

BlindSpotLine::BlindSpotLine(const ViewContext& context)
    : m_context(context), m_text(new TextBlock(context.theme, Theme::Face::Body, true, 1)) {
    setObjectName("blindSpots");
    QPushButton* all = linkButton("Show blind spots");
    QHBoxLayout* row = rowOf({all});
    row->insertWidget(0, m_text, 1, Qt::AlignVCenter);
    row->setContentsMargins(2, 0, 0, 0);
    setLayout(row);
    connect(all, &QPushButton::clicked, this, &BlindSpotLine::showAll);
}

void BlindSpotLine::refresh() {
    const QList<BlindSpot> spots = m_context.board.blindSpots();
    setVisible(!spots.isEmpty());
    if (spots.isEmpty())
        return;
    m_text->setText(QString("%1. For %2: %3")
                        .arg(counted(spots.size(), "blind spot"), spots.first().where(), spots.first().text));
    setAccessibleName(m_text->text());
}

void BlindSpotLine::showAll() {
    constexpr qsizetype mostShown = 200;
    const QList<BlindSpot> spots = m_context.board.blindSpots();
    QVBoxLayout* list = columnOf({}, 2);
    const auto addText = [list](const QString& text, Theme::Face face) {
        QLabel* label = plainLabel(text, face);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        list->addWidget(label);
    };
    for (const BlindSpot& spot : spots.mid(0, mostShown)) {
        addText(plainLine(spot.where()), Theme::Face::Strong);
        addText(spot.text, Theme::Face::Body);
        list->addSpacing(Theme::gap);
    }
    if (spots.size() > mostShown)
        addText(grouped(spots.size() - mostShown) + " more are listed by highwater check.", Theme::Face::Body);
    list->addStretch(1);

    auto* dialog = new QDialog(window());
    dialog->setWindowTitle("Blind spots");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Close", QDialogButtonBox::RejectRole);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QVBoxLayout* column =
        columnOf({plainLabel("Blind spots", Theme::Face::Title),
                  plainLabel("Highwater cannot check these with the present settings.", Theme::Face::Body, true),
                  scrollAround(widgetAround(list)), buttons},
                 12);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    dialog->setLayout(column);
    dialog->resize(720, 420);
    dialog->open();
}

} // namespace hw::ui
