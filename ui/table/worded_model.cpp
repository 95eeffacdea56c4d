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
    // This must hear of a change before the base class sorts by it.
    followSortKeys(source);
    setSourceModel(&source);
}

void WordedModel::followSortKeys(QAbstractItemModel& source) {
    const auto place = [this](int row) {
        return m_sortKeys.begin() + std::min<qsizetype>(row, std::ssize(m_sortKeys));
    };
    connect(&source, &QAbstractItemModel::rowsInserted, this,
            [this, place](const QModelIndex& /*parent*/, int first, int last) {
                if (first < std::ssize(m_sortKeys))
                    m_sortKeys.insert(place(first), last - first + 1, std::nullopt);
            });
    connect(&source, &QAbstractItemModel::rowsRemoved, this,
            [this, place](const QModelIndex& /*parent*/, int first, int last) {
                m_sortKeys.erase(place(first), place(last + 1));
            });
    connect(&source, &QAbstractItemModel::modelReset, this, [this] { m_sortKeys.clear(); });
    connect(&source, &QAbstractItemModel::dataChanged, this,
            [this](const QModelIndex& first, const QModelIndex& last) {
                if (first.column() > std::max(m_keyedColumn, 1))
                    return;
                for (int row = first.row(); row <= last.row() && row < std::ssize(m_sortKeys); ++row)
                    m_sortKeys[row].reset();
            });
}

WordedModel::SortKey WordedModel::sortKeyAt(const QModelIndex& source) {
    return std::visit(
        Overloaded{[](const QString& text) { return SortKey{false, text.toLongLong(), text.toLower()}; },
                   [](qint64 number) { return SortKey{false, number, {}}; },
                   [](Duration duration) { return SortKey{false, duration.count(), {}}; },
                   [](Instant time) { return SortKey{false, unixMs(time), {}}; },
                   [](Age age) { return SortKey{false, -unixMs(age.since), {}}; },
                   [](Ratio ratio) { return SortKey{false, ratio.part, {}}; },
                   [](Health health) { return SortKey{false, urgency(health), {}}; },
                   [](const State& state) { return SortKey{false, urgency(state.health), state.name}; },
                   [](const auto&) { return SortKey{true, 0, {}}; }},
        cellAt(source));
}

const WordedModel::SortKeys& WordedModel::sortKeysAt(const QModelIndex& source) const {
    std::optional<SortKeys>& keys = m_sortKeys[source.row()];
    if (!keys)
        keys = SortKeys{sortKeyAt(source), sortKeyAt(source.siblingAtColumn(1))};
    return *keys;
}

void WordedModel::setSearch(const QString& text) {
    changeFilter([&] { m_search = text.trimmed(); });
}

void WordedModel::setFilter(Filter filter) {
    changeFilter([&] { m_filter = std::move(filter); });
}

void WordedModel::followLabel(std::function<bool(const QModelIndex&, const QString&)> hasLabel) {
    if (!hasLabel)
        hasLabel = [](const QModelIndex& row, const QString& label) {
            return row.data(LabelsRole).toStringList().contains(label);
        };
    changeFilter([&] { m_hasLabel = std::move(hasLabel); });
    connect(&m_context.choices, &ViewChoices::labelChanged, this, [this] { changeFilter([] {}); });
    // Labels come and go with edits to the workspace, which need not change the rows' own columns.
    connect(&m_context.board, &Board::changed, this, [this] {
        if (!m_context.choices.label().isEmpty())
            changeFilter([] {});
    });
}

void WordedModel::changeFilter(const std::function<void()>& change) {
#if QT_VERSION >= QT_VERSION_CHECK(6, 10, 0)
    beginFilterChange();
    change();
    endFilterChange(Direction::Rows);
#else
    change();
    invalidateRowsFilter();
#endif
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
        lines << index.data(LabelsRole).toStringList();
        return plainToolTip(lines.join('\n'));
    }
    return QSortFilterProxyModel::data(index, role);
}

QVariant WordedModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole)
        return plainToolTip(m_columns.value(section).help);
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
    const QString& label = m_context.choices.label();
    if (m_hasLabel && !label.isEmpty() && !m_hasLabel(sourceModel()->index(row, 0, parent), label))
        return false;
    for (int column = 0; !m_search.isEmpty() && column < m_columns.size(); ++column) {
        if (textAt(sourceModel()->index(row, column, parent)).contains(m_search, Qt::CaseInsensitive))
            return true;
    }
    return m_search.isEmpty() || !sourceModel()
                                      ->index(row, 0, parent)
                                      .data(LabelsRole)
                                      .toStringList()
                                      .filter(m_search, Qt::CaseInsensitive)
                                      .isEmpty();
}

bool WordedModel::lessThan(const QModelIndex& left, const QModelIndex& right) const {
    if (m_order && (m_orderedColumn < 0 || m_orderedColumn == left.column()))
        return m_order(left, right);
    if (std::exchange(m_keyedColumn, left.column()) != left.column())
        m_sortKeys.clear();
    m_sortKeys.resize(sourceModel()->rowCount());
    // Ties go by name, so that rows do not swap places between polls.
    const SortKeys& first = sortKeysAt(left);
    const SortKeys& second = sortKeysAt(right);
    return first == second ? left.row() < right.row() : first < second;
}

} // namespace hw::ui
