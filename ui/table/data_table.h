#pragma once

#include "ui/table/cell_delegate.h"

#include <QTreeView>

namespace hw::ui {

/// The one table and tree view. It words a model's raw Cells, fits its columns to their text and its width, and
/// keeps a row selected.
class DataTable : public QTreeView {
    Q_OBJECT

public:
    DataTable(const ViewContext& context, QAbstractItemModel& source, QList<ColumnStyle> columns);

    WordedModel& rows() const { return *m_model; }
    /// The selected row, as an index of the source model.
    QModelIndex selected() const;
    /// The selected row of the model that this table shows; valid until that model next changes.
    template <class Model>
    auto* selectedIn(const Model& model) const {
        const QModelIndex index = selected();
        return index.isValid() ? &model.rows()[index.row()] : nullptr;
    }

    /// Selects that pipeline's row, as if the user had.
    void reveal(const QString& source, const QString& key) { reveal(m_model->rowOf(source, key)); }
    void reveal(const QModelIndex& row);

    /// Lets the user sort, and starts with the first column.
    void makeSortable();
    void makeTree();
    /// No header and no rules, for a sidebar.
    void makeCompact();
    /// Asks for the height of its rows, up to `mostRows`.
    void fitHeightToRows(int mostRows);
    void setEmptyText(const QString& text) { m_emptyText = text; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void selectedChanged();

protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;

private:
    /// All that decides how a cell of text is painted.
    struct Look {
        QString text;
        QVariant health;
        bool stale = false;

        bool operator==(const Look&) const = default;
    };

    void scheduleSettle();
    void settle();
    QHash<QModelIndex, Look> looksInView() const;
    /// Repaints only the cells that look different now: at 4K the whole table takes longer than a frame. False if
    /// there are none.
    bool repaintChanges();
    void followClock();
    void measureColumns();
    void fitColumns();

    const ViewContext& m_context;
    WordedModel* m_model;
    CellDelegate* m_delegate;
    /// They only ever grow, so that columns do not twitch as numbers change.
    QList<int> m_wantedWidths;
    QString m_emptyText = QStringLiteral("Nothing matches.");
    int m_mostRows = 0;
    bool m_compact = false;
    QRegion m_beingPainted;
    /// As of the last tick or change. The indexes are only compared.
    QHash<QModelIndex, Look> m_looksShown;
    bool m_settling = false;
    /// Until the user picks a row, the selection follows the first, which is the worst.
    bool m_userSelected = false;
    bool m_selecting = false;
};

} // namespace hw::ui
