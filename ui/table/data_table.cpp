#include "ui/table/data_table.h"

#include "ui/frame/saving.h"
#include "ui/widgets/parts.h"

#include <QAccessible>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>

namespace hw::ui {
namespace {

constexpr int headerHeight = 28;
constexpr int widestColumn = 380;

class TableHeader : public QHeaderView {
public:
    TableHeader(const Theme& theme, const WordedModel& rows)
        : QHeaderView(Qt::Horizontal), m_theme(theme), m_rows(rows) {}

    QSize sizeHint() const override { return {0, headerHeight}; }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        const QRect inner = rect.adjusted(CellDelegate::inset, 0, -CellDelegate::inset, 0);
        painter->setFont(Theme::font(Theme::Face::Small));
        painter->setPen(m_theme.colours().muted);
        if (const auto& paintHeader = m_rows.columns()[section].paintHeader) {
            paintHeader(*painter, inner);
            return;
        }
        QString title = m_rows.headerData(section, Qt::Horizontal, Qt::DisplayRole).toString().toUpper();
        if (sectionsClickable() && section == sortIndicatorSection() && !title.isEmpty())
            title += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
        painter->drawText(inner, Qt::AlignVCenter | Qt::TextDontClip, title);
    }

private:
    const Theme& m_theme;
    const WordedModel& m_rows;
};

} // namespace

DataTable::DataTable(const ViewContext& context, QAbstractItemModel& source, QList<ColumnStyle> columns)
    : m_context(context),
      m_model(new WordedModel(context, source, std::move(columns), this)),
      m_delegate(new CellDelegate(context, *m_model, this)),
      m_wantedWidths(m_model->columns().size()) {
    setHeader(new TableHeader(context.theme, *m_model));
    setModel(m_model);
    setItemDelegate(m_delegate);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setMinimumSectionSize(0);
    header()->setStretchLastSection(false);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    offerCsv(context, *this);

    connect(m_model, &WordedModel::rowsInserted, this, &DataTable::scheduleSettle);
    connect(m_model, &WordedModel::rowsRemoved, this, &DataTable::scheduleSettle);
    connect(this, &QTreeView::expanded, this, &DataTable::scheduleSettle);
    connect(this, &QTreeView::pressed, this, [this] { m_userSelected = true; });
    connect(&context.time, &TimeView::changed, this, &DataTable::scheduleSettle);
    connect(&context.board, &Board::timeChanged, this, &DataTable::followClock);
    connect(m_model, &WordedModel::layoutChanged, this, [this] { m_looksShown.clear(); });
}

void DataTable::reveal(const QModelIndex& row) {
    if (!row.isValid())
        return;
    m_userSelected = true;
    setCurrentIndex(row);
    scrollTo(row);
    setFocus();
}

void DataTable::makeSortable() {
    setSortingEnabled(true);
    sortByColumn(0, Qt::AscendingOrder);
}

void DataTable::makeTree() {
    m_delegate->tree = true;
    setRootIsDecorated(true);
    setIndentation(18);
}

void DataTable::makeCompact() {
    m_compact = true;
    m_delegate->rowHeight = 26;
    setHeaderHidden(true);
    setEmptyText({});
}

void DataTable::fitHeightToRows(int mostRows) {
    m_mostRows = mostRows;
    updateGeometry();
}

QSize DataTable::sizeHint() const {
    const int shown = m_mostRows > 0 ? std::clamp(m_model->rowCount(), 1, m_mostRows) : 8;
    return {200, (isHeaderHidden() ? 0 : headerHeight) + shown * m_delegate->rowHeight};
}

QSize DataTable::minimumSizeHint() const {
    return {100, std::min(sizeHint().height(), headerHeight + 2 * m_delegate->rowHeight)};
}

QModelIndex DataTable::selected() const {
    return m_model->mapToSource(selectionModel()->selectedRows().value(0));
}

void DataTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTreeView::selectionChanged(selected, deselected);
    m_userSelected = m_userSelected || (!m_selecting && !selected.isEmpty());
    // This can come in the middle of a change to the model, when it must not be read.
    if (m_selecting)
        emit selectedChanged();
    else
        QMetaObject::invokeMethod(this, &DataTable::selectedChanged, Qt::QueuedConnection);
}

void DataTable::dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) {
    // The tree would repaint all of the range, and tell assistive software, which alone needs that.
    if (QAccessible::isActive())
        QTreeView::dataChanged(first, last, roles);
    scheduleSettle();
}

void DataTable::scheduleSettle() {
    if (!std::exchange(m_settling, true))
        QMetaObject::invokeMethod(this, &DataTable::settle, Qt::QueuedConnection);
}

void DataTable::settle() {
    m_settling = false;
    if (!isVisible())
        return;
    if (!m_compact && (!m_userSelected || !selected().isValid()) && m_model->rowCount() > 0) {
        const QScopedValueRollback selecting(m_selecting, true);
        selectionModel()->setCurrentIndex(m_model->index(0, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    measureColumns();
    fitColumns();
    updateGeometry();
    repaintChanges();
}

QHash<QModelIndex, DataTable::Look> DataTable::looksInView() const {
    QHash<QModelIndex, Look> looks;
    for (QModelIndex row = indexAt({1, 0}); row.isValid() && visualRect(row).top() < viewport()->height();
         row = indexBelow(row)) {
        Look look{.health = row.data(HealthRole), .stale = row.data(StaleRole).toBool()};
        for (int column = 0; column < m_model->columnCount(); ++column) {
            look.text = row.siblingAtColumn(column).data().toString();
            looks.insert(row.siblingAtColumn(column), look);
        }
    }
    return looks;
}

bool DataTable::repaintChanges() {
    const QHash<QModelIndex, Look> before = std::exchange(m_looksShown, looksInView());
    for (auto cell = m_looksShown.cbegin(); cell != m_looksShown.cend(); ++cell) {
        if (isColumnHidden(cell.key().column()))
            continue;
        if (!before.contains(cell.key()) || before[cell.key()] != *cell)
            update(cell.key());
        m_delegate->refreshPicture(cell.key());
    }
    header()->viewport()->update();
    return before != m_looksShown;
}

void DataTable::followClock() {
    if (!isVisible() || m_settling || !repaintChanges())
        return;
    const QList<int> widths = m_wantedWidths;
    measureColumns();
    if (m_wantedWidths != widths)
        fitColumns();
}

void DataTable::measureColumns() {
    constexpr int mostRowsMeasured = 60;
    const QFontMetrics titles(Theme::font(Theme::Face::Small));
    for (int column = 0; column < m_wantedWidths.size(); ++column) {
        const ColumnStyle& style = m_model->columns()[column];
        int wanted = titles.horizontalAdvance(
            m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().toUpper());
        QModelIndex row = indexAt({1, 1}).isValid() ? indexAt({1, 1}) : m_model->index(0, 0);
        for (int count = 0; style.width == 0 && row.isValid() && count < mostRowsMeasured;
             ++count, row = indexBelow(row)) {
            const QModelIndex cell = row.siblingAtColumn(column);
            const int before = m_delegate->tree && column == 0
                                   ? (row.parent().isValid() ? 3 : 1) * indentation() + CellDelegate::markWidth
                                   : 0;
            wanted = std::max(wanted, before + m_delegate->letteringAt(cell).width(cell.data().toString()));
        }
        m_wantedWidths[column] =
            style.width > 0
                ? style.width
                : std::max(m_wantedWidths[column], std::min(wanted + 2 * CellDelegate::inset + 2, widestColumn));
    }
}

void DataTable::fitColumns() {
    // Unmeasured columns would all be hidden, and a tree laid out with none keeps a row height of 0.
    if (m_wantedWidths.contains(0))
        measureColumns();
    const QList<ColumnStyle>& styles = m_model->columns();
    QList<int> widths = m_wantedWidths;
    const auto spare = [&] { return viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0); };
    for (int order = std::ranges::max(styles, {}, &ColumnStyle::dropOrder).dropOrder; order > 0 && spare() < 0;
         --order) {
        for (int column = 0; column < widths.size(); ++column)
            widths[column] = styles[column].dropOrder == order ? 0 : widths[column];
    }
    // If that is not enough, the widest columns give way and their text is elided.
    while (spare() < 0 && std::ranges::max(widths) > 40)
        *std::ranges::max_element(widths) -= 4;

    int shares = 0;
    for (int column = 0; column < widths.size(); ++column)
        shares += widths[column] > 0 ? styles[column].stretch : 0;
    const int toShare = std::max(0, spare());
    for (int column = 0; column < widths.size(); ++column) {
        setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            setColumnWidth(column, widths[column] + toShare * styles[column].stretch / std::max(1, shares));
    }
}

void DataTable::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    fitColumns();
}

void DataTable::showEvent(QShowEvent* event) {
    QTreeView::showEvent(event);
    settle();
}

void DataTable::keyPressEvent(QKeyEvent* event) {
    if (!event->matches(QKeySequence::Copy) || !currentIndex().isValid()) {
        QTreeView::keyPressEvent(event);
        return;
    }
    QStringList cells;
    for (int column = 0; column < m_model->columnCount(); ++column)
        cells << currentIndex().siblingAtColumn(column).data().toString();
    copyText(cells.join('\t'));
}

void DataTable::drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const Theme::Colours& colours = m_context.theme.colours();
    const QRect row(0, option.rect.top(), viewport()->width(), option.rect.height());
    painter->save();
    if (selectionModel()->isRowSelected(index.row(), index.parent()) && (!m_compact || hasFocus())) {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colours.selection);
        painter->drawRoundedRect(row, 5, 5);
    } else if (!m_compact) {
        painter->fillRect(row.adjusted(6, 0, -6, 1 - row.height()), colours.raised);
    }
    painter->restore();

    for (int column = 0; column < m_model->columnCount(); ++column) {
        QStyleOptionViewItem cell = option;
        cell.rect = visualRect(index.siblingAtColumn(column));
        if (!isColumnHidden(column) && m_beingPainted.intersects(cell.rect))
            m_delegate->paint(painter, cell, index.siblingAtColumn(column));
        if (column == 0 && m_delegate->tree)
            drawBranches(painter, QRect(cell.rect.left() - indentation(), row.top(), indentation(), row.height()),
                         index);
    }
}

void DataTable::drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const {
    if (!m_model->hasChildren(index.siblingAtColumn(0)))
        return;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(m_context.theme.colours().muted, 1.4));
    painter->translate(QRectF(rect).center());
    painter->rotate(isExpanded(index.siblingAtColumn(0)) ? 90 : 0);
    painter->drawPolyline(QPolygonF({{-2, -4}, {2, 0}, {-2, 4}}));
    painter->restore();
}

void DataTable::paintEvent(QPaintEvent* event) {
    m_beingPainted = event->region();
    QTreeView::paintEvent(event);
    if (m_model->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(m_context.theme.colours().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

} // namespace hw::ui
