#pragma once

#include "ui/widgets/deeds.h"

#include <QWidget>

class QPushButton;

namespace hw::ui {

/// A row of links, for the deeds that have a name of one or two words. Commands and settings go in menus.
class DeedLinks : public QWidget {
public:
    DeedLinks();

    void showDeeds(const QList<Deed>& deeds);

private:
    QList<Deed> m_deeds;
    QMap<Deed::Kind, QPushButton*> m_links;
};

} // namespace hw::ui
