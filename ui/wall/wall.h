#pragma once

#include "ui/frame/view_context.h"
#include "ui/wall/wall_scene.h"

#include <QTimer>
#include <QWidget>

namespace hw::ui {

/// The war-room screen: a window with no controls that lays itself out, and never shows a dialog.
class Wall : public QWidget {
    Q_OBJECT

public:
    explicit Wall(const ViewContext& context);

    /// The screen of that name, or of that number from 1; null if there is none.
    static QScreen* screenNamed(const QString& name);
    /// Fills that screen, or `otherwise` until it is plugged in.
    void showOn(const QString& screen, QScreen* otherwise);
    const WallScene& scene() const { return m_scene; }
    /// Gives the next incidents their turn on the cards.
    void turn();
    bool settled() const { return !m_outdated && !m_fetching; }

signals:
    void leaveWanted();
    void shownChanged(bool shown);

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void outdate();
    void compose();
    void showClock();

    const ViewContext& m_context;
    WallScene m_scene;
    QString m_screen;
    QTimer m_turning;
    QTimer m_pause;
    int m_turn = 0;
    bool m_outdated = false;
    bool m_fetching = false;
};

} // namespace hw::ui
