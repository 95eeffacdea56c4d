#include "ui/table/worded_model.h"

#include "ui/widgets/parts.h"

namespace hw::ui {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Empty cells sort last.
std::tuple<bool, qint64, QString> sortKey(const Cell& cell) {
    using Key = std::tuple<bool, qint64, QString>;
    return std::visit(Overloaded{[](const QString& text) { return Key{false, text.toLongLong(), text.toLower()}; },
                                 [](qint64 number) { return Key{false, number, {}}; },
                                 [](Duration duration) { return Key{false, duration.count(), {}}; },
                                 [](Instant time) { return Key{false, unixMs(time), {}}; },
                                 [](Age age) { return Key{false, -unixMs(age.since), {}}; },
                                 [](Ratio ratio) { return Key{false, ratio.part, {}}; },
                                 [](Health health) { return Key{false, urgency(health), {}}; },
                                 [](const State& state) { return Key{false, urgency(state.health), state.name}; },
                                 [](const auto&) { return Key{true, 0, {}}; }},
                      cell);
}

Cell cellAt(const QModelIndex& index) {
    return index.data(CellRole).value<Cell>();
}

} // namespace

QString cellText(const Cell& cell, Zone zone, Instant now) {
    return std::visit(
        Overloaded{[](const QString& text) { return plainLine(text); },
                   [](qint64 number) { return grouped(number); },
                   [](Duration duration) { return spelled(duration); },
                   [&](Instant time) { return datedText(time, zone, now); },
                   [&](Age age) { return roughly(now - age.since); },
                   [](Ratio ratio) { return QString(grouped(ratio.part) + " / " + grouped(ratio.whole)); },
                   [](Health health) { return healthName(health); },
                   [](const State& state) { return inWords(state.name); }, [](const auto&) { return QString(); }},
        cell);
}

WordedModel::WordedModel(const ViewContext& context, QAbstractItemModel& source, QList<ColumnStyle> columns,
                         QObject* parent)
    : QSortFilterProxyModel(parent), m_context(context), m_columns(std::move(columns)) {
    setRecursiveFilteringEnabled(true);
    setAutoAcceptChildRows(true);
    setSourceModel(&source);
}

void WordedModel::setSearch(const QString& text) {
    m_search = text.trimmed();
    invalidateRowsFilter();
}

void WordedModel::setFilter(Filter filter) {
    m_filter = std::move(filter);
    invalidateRowsFilter();
}

QModelIndex WordedModel::rowOf(const QString& source, const QString& key) const {
    for (int row = 0; row < rowCount(); ++row) {
        if (index(row, 0).data(KeyRole) == key && index(row, 0).data(SourceRole) == source)
            return index(row, 0);
    }
    return {};
}

QString WordedModel::textAt(const QModelIndex& source) const {
    const ColumnStyle& style = m_columns[source.column()];
    return style.text ? style.text(source)
                      : cellText(cellAt(source), m_context.time.zone(), m_context.board.time());
}

QVariant WordedModel::data(const QModelIndex& index, int role) const {
    if (index.isValid() && (role == Qt::DisplayRole || role == Qt::AccessibleTextRole))
        return textAt(mapToSource(index));
    if (index.isValid() && role == Qt::ToolTipRole) {
        // The whole row, so that columns which had no room can still be read.
        QStringList lines;
        for (int column = 0; column < m_columns.size(); ++column) {
            const QString title = headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
            if (const QString text = textAt(mapToSource(index.siblingAtColumn(column))); !text.isEmpty())
                lines << (title.isEmpty() ? text : title + ": " + text);
        }
        return plainToolTip(lines.join('\n'));
    }
    return QSortFilterProxyModel::data(index, role);
}

QVariant WordedModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != TitleRole))
        return {};
    const ColumnStyle column = m_columns.value(section);
    if (role == TitleRole || !column.namesZone)
        return column.title;
    return QString("%1 (%2)").arg(column.title, zoneName(m_context.time.zone(), m_context.board.time()));
}

bool WordedModel::filterAcceptsRow(int row, const QModelIndex& parent) const {
    if (m_filter && !m_filter(sourceModel()->index(row, 0, parent)))
        return false;
    for (int column = 0; !m_search.isEmpty() && column < m_columns.size(); ++column) {
        if (textAt(sourceModel()->index(row, column, parent)).contains(m_search, Qt::CaseInsensitive))
            return true;
    }
    return m_search.isEmpty();
}

bool WordedModel::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    if (m_order && (m_orderedColumn < 0 || m_orderedColumn == left.column()))
        return m_order(left, right);
    const auto first = sortKey(cellAt(left));
    const auto second = sortKey(cellAt(right));
    if (first != second)
        return first < second;
    // Ties go by the second column, the name, so that rows do not swap places between polls.
    return std::pair(sortKey(cellAt(left.siblingAtColumn(1))), left.row()) <
           std::pair(sortKey(cellAt(right.siblingAtColumn(1))), right.row());
}

} // namespace hw::ui
