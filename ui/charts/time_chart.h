#pragma once

#include "ui/charts/chart_picture.h"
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
    struct Crosshair {
        QRect line;
        QRect label;
        /// The label and the axis's labels that it touches, since half of a time reads as another.
        QRect covered;
        /// Its time; empty if it is not on this chart.
        QString text;

        QRegion region() const;
    };

    void outdate();
    void fetch();
    /// Every sample in the range.
    void fetchCsv(const std::function<void(const QByteArray&)>& deliver);
    void receive(TimeRange range, QList<Trace> traces);
    ChartPicture::Canvas canvas() const { return {size(), devicePixelRatioF()}; }
    ChartPicture compose(const ChartData& data);
    void setPicture(const ChartPicture& picture);
    void endFetch();
    /// The room of each entry that fits.
    QList<QRect> legendPlaces(const QStringList& entries) const;
    /// -1 if there is none.
    qsizetype legendEntryAt(QPoint place) const;
    /// Returns the room that it took.
    QRect paintLegend(QPainter& painter) const;
    Crosshair crosshair() const;
    void paintCrosshair(QPainter& painter) const;
    /// Repaints only the legend, and where the crosshair was and is.
    void moveCrosshair();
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
    QRect m_paintedLegend;
};

} // namespace hw::ui
