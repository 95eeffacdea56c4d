#pragma once

#include "models/board/cell.h"
#include "ui/frame/view_context.h"

#include <QSortFilterProxyModel>

namespace hw::ui {

/// How a table shows one of its model's columns. The functions are given indexes of that model.
struct ColumnStyle {
    QString title;
    /// Its share of the spare width.
    int stretch = 1;
    /// When the table is too narrow, the columns with the highest number go first; those with 0 stay.
    int dropOrder = 0;
    bool mono = false;
    /// For a column with no text to measure.
    int width = 0;
    /// For a sparkline: the least that its full height stands for, so that what is normal looks calm.
    double leastScale = 1;
    /// The same, where it differs from row to row.
    std::function<double(const QModelIndex&)> scaleOf;
    std::function<QString(const QModelIndex&)> text;
    std::function<void(QPainter&, const QRect&, const QModelIndex&)> paint;
    std::function<void(QPainter&, const QRect&)> paintHeader;
    /// It holds times of day, so the header names the time zone after the title.
    bool namesZone = false;
    /// A sentence or two for the header's tooltip.
    QString help;
};

/// The first column of most tables.
inline ColumnStyle healthColumn() {
    return {
        .stretch = 0,
        .width = 28,
        .help =
            "A dot is ok, a triangle a warning and a diamond critical. A ring means that Highwater cannot tell."};
}

/// A sparkline over the chosen time range.
inline ColumnStyle trendColumn(const QString& what, int dropOrder, double leastScale) {
    return {.stretch = 0,
            .dropOrder = dropOrder,
            .width = 120,
            .leastScale = leastScale,
            .help = what + ", over the chosen time range."};
}

QString cellText(const Cell& cell, Zone zone, Instant now);

/// Words, sorts and filters a model of raw Cells.
class WordedModel : public QSortFilterProxyModel {
    Q_OBJECT

public:
    using Order = std::function<bool(const QModelIndex&, const QModelIndex&)>;
    using Filter = std::function<bool(const QModelIndex&)>;

    WordedModel(const ViewContext& context, QAbstractItemModel& source, QList<ColumnStyle> columns,
                QObject* parent);

    const QList<ColumnStyle>& columns() const { return m_columns; }
    /// Keeps the rows that have `text` in any column.
    void setSearch(const QString& text);
    void setFilter(Filter filter);
    /// Keeps to the label that the user has chosen. `hasLabel` tells whether a row has it; by default a row is a
    /// pipeline's.
    void followLabel(std::function<bool(const QModelIndex&, const QString&)> hasLabel = {});
    /// Replaces sorting by a column's values, for that column or for all. A tree needs one for all.
    void setOrder(Order order, int column = -1) {
        m_order = std::move(order);
        m_orderedColumn = column;
    }
    /// The top-level row of that pipeline, if it is shown.
    QModelIndex rowOf(const QString& source, const QString& key) const;

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    bool filterAcceptsRow(int row, const QModelIndex& parent) const override;
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;

private:
    /// Empty cells sort last.
    using SortKey = std::tuple<bool, qint64, QString>;
    /// A row's key in the sorted column, and in the second, which is its name.
    using SortKeys = std::pair<SortKey, SortKey>;

    static SortKey sortKeyAt(const QModelIndex& source);
    const SortKeys& sortKeysAt(const QModelIndex& source) const;
    void changeFilter(const std::function<void()>& change);
    void followSortKeys(QAbstractItemModel& source);
    QString textAt(const QModelIndex& source) const;

    const ViewContext& m_context;
    QList<ColumnStyle> m_columns;
    QString m_search;
    Filter m_filter;
    std::function<bool(const QModelIndex&, const QString&)> m_hasLabel;
    Order m_order;
    int m_orderedColumn = -1;
    /// By row of a table, for `m_keyedColumn`. Each is worked out when it is first compared.
    mutable std::vector<std::optional<SortKeys>> m_sortKeys;
    mutable int m_keyedColumn = -1;
};

} // namespace hw::ui
