#include "ui/sources/offer_list.h"

#include "ui/widgets/parts.h"

#include <QCheckBox>
#include <QLineEdit>

namespace hw::ui {
namespace {

QLineEdit* offerLine(const QString& name, const QString& hint, QCheckBox& tick) {
    auto* line = new QLineEdit;
    line->setAccessibleName(name + " for " + tick.text());
    line->setPlaceholderText(hint);
    line->setEnabled(false);
    QObject::connect(&tick, &QCheckBox::toggled, line, &QWidget::setEnabled);
    return line;
}

} // namespace

OfferList::OfferList() {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void OfferList::setOffers(const QList<Offer>& offers) {
    constexpr int tallest = 300;
    constexpr int loginWidth = 130;
    constexpr int indent = 24;
    m_rows.clear();
    QVBoxLayout* column = columnOf(
        {plainLabel("It mentions these. Only those that you tick are contacted.", Theme::Face::Body, true)}, 8);
    for (const Offer& offer : offers) {
        auto* tick = new QCheckBox(QString(offer.label).replace('&', "&&"));
        const Row& row = m_rows.emplaceBack(Row{offer, tick, offerLine("Address", offer.hint, *tick),
                                                offerLine("User name", "User name", *tick),
                                                offerLine("Password", "Password", *tick)});
        row.address->setText(offer.address);
        row.address->setCursorPosition(0);
        row.password->setEchoMode(QLineEdit::Password);
        QHBoxLayout* fields = rowOf({row.address, row.username, row.password}, 8);
        fields->setContentsMargins(indent, 0, 0, 0);
        for (QLineEdit* login : {row.username, row.password}) {
            login->setFixedWidth(loginWidth);
            if (!offer.ownKey.isEmpty())
                login->hide();
        }
        column->addWidget(tick);
        column->addLayout(fields);
    }
    setWidget(widgetAround(column));
    setFixedHeight(std::min(tallest, widget()->sizeHint().height() + 4));
}

QList<OfferList::Taken> OfferList::taken() const {
    QList<Taken> taken;
    for (const Row& row : m_rows) {
        if (row.tick->isChecked())
            taken << Taken{.offer = row.offer,
                           .lookup = {.address = row.address->text().trimmed(),
                                      .username = row.username->text().trimmed(),
                                      .password = row.password->text()}};
    }
    return taken;
}

} // namespace hw::ui
