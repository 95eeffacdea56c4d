#pragma once

#include "ui/charts/chart_legend.h"
#include "ui/charts/crosshair.h"
#include "ui/frame/view_context.h"

#include <QWidget>

namespace hw::ui {

/// The one chart. It shares its range and its crosshair with every other through the TimeView; a drag zooms them
/// all, and a double click goes back to live. A click on a legend's entry hides that line. While hidden it fetches
/// and draws nothing.
class TimeChart : public QWidget {
    Q_OBJECT

public:
    explicit TimeChart(const ViewContext& context);

    void setSpec(const ChartSpec& spec);
    const ChartSpec& spec() const { return m_spec; }
    const ChartPicture& picture() const { return m_picture; }
    /// Each line's label with its value at the crosshair, or else its latest.
    QStringList legend() const;
    /// Hides that line or shows it again. The last one that has values stays.
    void toggleLine(qsizetype line);
    /// Whether what it shows is all that it has asked for.
    bool settled() const { return !m_fetching && !m_outdated; }

    QSize sizeHint() const override { return {400, 220}; }
    QSize minimumSizeHint() const override { return {220, 130}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void outdate();
    void fetch();
    /// Every sample in the range.
    void fetchCsv(const std::function<void(const QByteArray&)>& deliver);
    void receive(TimeRange range, QList<Trace> traces);
    ChartPicture::Canvas canvas() const { return {size(), devicePixelRatioF()}; }
    ChartPicture compose(const ChartData& data);
    void setPicture(const ChartPicture& picture);
    void endFetch();
    QList<ChartLegend::Entry> legendEntries() const;
    /// Brings the crosshair and the legend up to date, and returns what has to be painted again.
    QRegion placeOverlays();
    void moveCrosshair();
    void paintDrag(QPainter& painter) const;
    QString tipAt(QPoint place) const;

    const ViewContext& m_context;
    ChartSpec m_spec;
    ChartPicture m_picture;
    /// By label, so that a line stays hidden from one pipeline to the next.
    QStringList m_hidden;
    /// Made when it is first needed.
    std::optional<LinePainter> m_lines;
    bool m_outdated = false;
    bool m_fetching = false;
    std::optional<int> m_dragFrom;
    int m_dragTo = 0;
    Crosshair m_crosshair;
    ChartLegend m_legend;
};

} // namespace hw::ui
