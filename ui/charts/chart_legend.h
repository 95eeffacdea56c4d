#pragma once

#include "ui/theme/theme.h"

#include <QRegion>

namespace hw::ui {

/// The row under a chart, with a swatch, a label and a value for each line. While it follows the crosshair its
/// entries never narrow, so they stand still and only their values are painted again.
class ChartLegend {
public:
    struct Entry {
        QString label;
        /// Empty if the line has none to show.
        QString value;
        QColor colour;
        bool dashed = false;

        QString text() const;
    };

    explicit ChartLegend(const Theme& theme) : m_theme(theme) {}

    /// Returns what has to be painted again. Entries that do not fit in `room` are left out.
    QRegion show(const QList<Entry>& entries, const QRect& room, bool followsCrosshair);
    /// Paints the parts that reach into `wanted`.
    void paint(QPainter& painter, const QRegion& wanted) const;
    /// -1 if there is none.
    qsizetype entryAt(QPoint place) const;

private:
    struct Placed {
        Entry entry;
        QRect whole;
        /// Empty if the entry is cut short, and so is elided as one text.
        QRect value;
    };

    bool fitsAsPlaced(const QList<Entry>& entries) const;
    void place(const QList<Entry>& entries, bool keepWidths);
    void paintSwatch(QPainter& painter, const Placed& placed) const;
    const Lettering& lettering() const { return m_theme.lettering(Theme::Face::Small); }

    const Theme& m_theme;
    QRect m_room;
    bool m_followsCrosshair = false;
    QList<Placed> m_placed;
};

} // namespace hw::ui
