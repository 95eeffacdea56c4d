#pragma once

#include "ui/table/worded_model.h"

#include <QStyledItemDelegate>

namespace hw::ui {

/// Paints Cells: text, status marks and sparklines. A sparkline's series is fetched only when its row is painted.
class CellDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    static constexpr int inset = 8;
    static constexpr int markWidth = 22;

    CellDelegate(const ViewContext& context, const WordedModel& model, QAbstractItemView* view);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QFont fontAt(const QModelIndex& index, const QString& text) const;
    /// Whether the cell may look different now, though its text is the same.
    bool outdated(const QModelIndex& index) const;

    int rowHeight = Theme::rowHeight;
    /// In a tree, the first column has the mark before its text, and top-level rows are bold.
    bool tree = false;

private:
    struct Sparkline {
        Trace trace;
        TimeRange range;
        bool current = false;
    };

    void paintSeries(QPainter& painter, const QRectF& rect, const SeriesKey& key, Health health,
                     double leastScale) const;

    const ViewContext& m_context;
    const WordedModel& m_model;
    QAbstractItemView* m_view;
    mutable QHash<SeriesKey, Sparkline> m_sparklines;
};

} // namespace hw::ui
