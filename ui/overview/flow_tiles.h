#pragma once

#include "models/board/flow_figures.h"
#include "ui/frame/view_context.h"

#include <QAbstractButton>

namespace hw::ui {

/// One large figure with a line above and below it.
class FlowTile : public QAbstractButton {
    Q_OBJECT

public:
    FlowTile(const ViewContext& context, const QString& title);

    void showFigure(const FlowFigure& figure);
    QSize sizeHint() const override { return {200, 88}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    FlowFigure m_figure;
};

/// The top of the overview: the next loss of data, the flow that is furthest behind, and how all flows stand.
class FlowTiles : public QWidget {
    Q_OBJECT

public:
    explicit FlowTiles(const ViewContext& context);

    void refresh();

private:
    const ViewContext& m_context;
    FlowTile* m_nextLoss;
    FlowTile* m_furthestBehind;
    FlowTile* m_all;
};

} // namespace hw::ui
