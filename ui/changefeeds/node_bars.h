#pragma once

#include "models/systems/cockroach/figures.h"
#include "ui/frame/view_context.h"

#include <QWidget>

namespace hw::ui {

/// How a feed's ranges are spread over the nodes, with the lagging ones picked out.
class NodeBars : public QWidget {
    Q_OBJECT

public:
    explicit NodeBars(const ViewContext& context);

    void setRanges(const QList<cockroach::NodeRanges>& ranges, const QString& note);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    QList<cockroach::NodeRanges> m_ranges;
    QString m_note;
};

} // namespace hw::ui
