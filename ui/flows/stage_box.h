#pragma once

#include "ui/flows/flow_scene.h"

#include <QAbstractButton>

namespace hw::ui {

/// One box of a flow's diagram. A click or Space picks it, and a double click or Enter opens it.
class StageBox : public QAbstractButton {
    Q_OBJECT

public:
    static constexpr int boxHeight = 84;

    StageBox(const Theme& theme, QWidget* parent);

    void showBox(const FlowScene::Box& box);
    const FlowScene::Box& box() const { return m_box; }

signals:
    void opened();
    /// An arrow key, as a step across and down.
    void stepped(QPoint step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void paintFrame(QPainter& painter) const;

    const Theme& m_theme;
    FlowScene::Box m_box;
};

} // namespace hw::ui
