#pragma once

#include "models/source/set_up.h"

#include <QScrollArea>

class QCheckBox;
class QLineEdit;

namespace hw::ui {

/// What a server mentions, to be ticked. Each has its address and, once it is ticked, room for a login.
class OfferList : public QScrollArea {
public:
    struct Taken {
        Offer offer;
        Lookup lookup;
    };

    OfferList();

    void setOffers(const QList<Offer>& offers);
    QList<Taken> taken() const;

private:
    struct Row {
        Offer offer;
        QCheckBox* tick;
        QLineEdit* address;
        QLineEdit* username;
        QLineEdit* password;
    };

    QList<Row> m_rows;
};

} // namespace hw::ui
