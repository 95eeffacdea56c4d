#pragma once

#include "ui/frame/view_context.h"
#include "ui/overview/lanes.h"

#include <QWidget>

namespace hw::ui {

/// "What happened": findings, events and notes, in a lane for each system. Dragging on it takes the Board to that
/// time. It always reaches to the present, with what came after the time shown dimmed.
class LaneTimeline : public QWidget {
    Q_OBJECT

public:
    LaneTimeline(const ViewContext& context, LaneTitles titles);

    void refresh();
    const QList<Lane>& lanes() const { return m_lanes; }
    int xOf(Instant time) const;

signals:
    void draggingChanged(bool dragging);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect track(qsizetype lane) const;
    Instant timeAt(int x) const;
    void paintLane(QPainter& painter, const Lane& lane, const QRect& track) const;
    void paintPlayhead(QPainter& painter, const QRect& tracks) const;
    QString tipAt(QPoint place) const;

    const ViewContext& m_context;
    LaneTitles m_titles;
    QList<Lane> m_lanes;
    TimeRange m_range{{}, fromUnixMs(1)};
    bool m_dragging = false;
};

} // namespace hw::ui
