#pragma once

#include "ui/frame/view_context.h"

#include <QAbstractButton>

namespace hw::ui {

/// One large figure with a line above and below it.
class FlowTile : public QAbstractButton {
    Q_OBJECT

public:
    struct Figure {
        QString value;
        QString detail;
        /// Colours the value, unless it is ok.
        Health health = Health::Ok;
        /// The flow that it is about, if it is about one.
        std::optional<StageName> flow;

        bool operator==(const Figure&) const = default;
    };

    FlowTile(const ViewContext& context, const QString& title);

    void showFigure(const Figure& figure);
    QSize sizeHint() const override { return {200, 88}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    Figure m_figure;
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
