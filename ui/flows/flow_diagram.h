#pragma once

#include "ui/flows/stage_box.h"

namespace hw::ui {

/// Draws a FlowScene. Until the user picks a box, the pick follows the stage that holds the flow up.
class FlowDiagram : public QWidget {
    Q_OBJECT

public:
    explicit FlowDiagram(const Theme& theme);

    /// The height that so many rows of boxes need.
    static int roomFor(int rows);

    /// `flow` tells one flow from another, so that a pick lasts from poll to poll.
    void showScene(const QString& flow, const FlowScene& scene);
    /// Null if there is no box.
    const FlowScene::Box* picked() const;

signals:
    void pickChanged();
    void opened(const hw::ui::FlowScene::Box& box);
    /// The box should be scrolled into view.
    void reached(QWidget* box);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    StageBox* makeBox();
    qsizetype pickedIndex() const;
    void pick(StageBox* box);
    void step(const StageBox& from, QPoint direction);
    void arrange();
    void paintArrow(QPainter& painter, const FlowScene::Arrow& arrow) const;

    const Theme& m_theme;
    QString m_flow;
    FlowScene m_scene;
    /// At least one for each of the scene's boxes.
    QList<StageBox*> m_boxes;
    std::optional<QString> m_picked;
    int m_columnGap = 0;
};

} // namespace hw::ui
