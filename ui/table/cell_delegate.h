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
    const Lettering& letteringAt(const QModelIndex& index) const;
    /// Brings a cell up to date that shows a picture in place of its text.
    void refreshPicture(const QModelIndex& index) const;

    int rowHeight = Theme::rowHeight;
    /// In a tree, the first column has the mark before its text, and top-level rows are bold.
    bool tree = false;

private:
    struct Sparkline {
        Trace trace;
        TimeRange range;
        bool current = false;
    };

    /// As it was last fetched. If that is out of date, it is fetched again and the cell repainted.
    const Sparkline& sparklineAt(const QModelIndex& index, const SeriesKey& key) const;
    void fetchSparkline(const QPersistentModelIndex& cell, const SeriesKey& key) const;

    const ViewContext& m_context;
    const WordedModel& m_model;
    QAbstractItemView* m_view;
    mutable QHash<SeriesKey, Sparkline> m_sparklines;
};

} // namespace hw::ui
