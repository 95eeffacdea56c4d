#pragma once

#include <QFrame>

namespace hw::ui {

/// A panel in the card colour, on the window's. It paints all of itself, so nothing under it has to be painted.
class Card : public QFrame {
public:
    Card();

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace hw::ui
