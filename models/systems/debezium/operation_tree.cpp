#include "models/systems/debezium/operation_tree.h"

namespace hw::debezium {
namespace {

Health healthOf(const TableScan& table) {
    if (table.failed())
        return Health::Warning;
    return table.copied() || table.stage == TableScan::Stage::Scanning ? Health::Ok : Health::Unknown;
}

Cell timeTaken(const std::optional<Instant>& started, const std::optional<Instant>& ended, bool open) {
    if (started && open)
        return Age{*started};
    return started && ended ? Cell(*ended - *started) : Cell();
}

Cell cellFor(const TimelineItem& item, int column) {
    using enum OperationTree::Column;
    const Operation& operation = *item.operation;
    if (item.notification) {
        if (column == Name)
            return item.notification->type;
        return column == Status ? cellOf(item.notification->time) : Cell();
    }
    if (column == Name)
        return item.table ? item.table->name : operation.connector;
    if (column == Rows)
        return cellOf(item.table ? item.table->rows : operation.rows());
    if (column == Took && item.table)
        return timeTaken(item.table->started, item.table->ended, item.table->pending());
    if (column == Took && operation.state != Operation::State::Skipped)
        return timeTaken(operation.started, operation.ended, operation.open());
    if (column == Type && !item.table)
        return QString(operation.incremental() ? "Incremental" : "Initial");
    return {};
}

} // namespace

OperationTree::Node* OperationTree::nodeAt(const QModelIndex& index) const {
    if (!index.isValid())
        return m_root.get();
    const auto* parent = static_cast<const Node*>(index.constInternalPointer());
    return parent->children.empty() ? nullptr : parent->children[index.row()].get();
}

QModelIndex OperationTree::indexOf(const Node& node) const {
    return node.parent ? createIndex(node.row, 0, node.parent) : QModelIndex();
}

QModelIndex OperationTree::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent)) : QModelIndex();
}

QModelIndex OperationTree::parent(const QModelIndex& child) const {
    return child.isValid() ? indexOf(*static_cast<const Node*>(child.constInternalPointer())) : QModelIndex();
}

int OperationTree::rowCount(const QModelIndex& parent) const {
    const Node* node = parent.column() > 0 ? nullptr : nodeAt(parent);
    return node ? static_cast<int>(node->children.size()) + static_cast<int>(node->table.notifications.size()) : 0;
}

TimelineItem OperationTree::item(const QModelIndex& index) const {
    if (!index.isValid())
        return {};
    const Node* node = nodeAt(index);
    if (node && node->parent == m_root.get())
        return {node->source, &node->operation};
    const Node* group = node ? node : static_cast<const Node*>(index.constInternalPointer());
    return {group->parent->source, &group->parent->operation, &group->table,
            node ? nullptr : &group->table.notifications[index.row()]};
}

const Operation* OperationTree::find(const QString& source, const QString& key) const {
    const Node* node = m_operations.value({source, key});
    return node ? &node->operation : nullptr;
}

QVariant OperationTree::data(const QModelIndex& index, int role) const {
    const TimelineItem at = item(index);
    if (!at.operation)
        return {};
    switch (role) {
    case CellRole: return QVariant::fromValue(cellFor(at, index.column()));
    case SourceRole: return at.source;
    case KeyRole: return at.operation->key;
    case HealthRole:
        if (at.notification || (at.table && at.table->name.isEmpty()))
            return {};
        return static_cast<int>(at.table ? healthOf(*at.table) : at.operation->health());
    default: return {};
    }
}

void OperationTree::insertChild(Node& parent, int row, Node child) {
    beginInsertRows(indexOf(parent), row, row);
    child.parent = &parent;
    parent.children.insert(parent.children.begin() + row, std::make_unique<Node>(std::move(child)));
    for (size_t at = row; at < parent.children.size(); ++at)
        parent.children[at]->row = static_cast<int>(at);
    endInsertRows();
}

void OperationTree::removeChild(Node& parent, int row) {
    beginRemoveRows(indexOf(parent), row, row);
    const std::unique_ptr<Node> removed = std::move(parent.children[row]);
    parent.children.erase(parent.children.begin() + row);
    for (size_t at = row; at < parent.children.size(); ++at)
        parent.children[at]->row = static_cast<int>(at);
    endRemoveRows();
}

void OperationTree::updateGroup(Node& group, const TableScan& table) {
    if (group.table == table)
        return;
    const QModelIndex parent = indexOf(group);
    auto& held = group.table.notifications;
    const auto sameSerial = [](const Notification& a, const Notification& b) { return a.serial == b.serial; };
    const int kept = static_cast<int>(
        std::ranges::mismatch(std::as_const(held), table.notifications, sameSerial).in1 - held.cbegin());
    if (kept < held.size()) {
        beginRemoveRows(parent, kept, static_cast<int>(held.size()) - 1);
        held.resize(kept);
        endRemoveRows();
    }
    const bool grows = kept < table.notifications.size();
    if (grows)
        beginInsertRows(parent, kept, static_cast<int>(table.notifications.size()) - 1);
    group.table = table;
    if (grows)
        endInsertRows();
    emit dataChanged(parent, parent.siblingAtColumn(columns - 1));
}

void OperationTree::updateGroups(Node& node) {
    QList<TableScan> groups = node.operation.tables;
    if (!node.operation.notifications.isEmpty())
        groups << TableScan{.notifications = node.operation.notifications};
    for (int row = 0; row < groups.size(); ++row) {
        const TableScan& table = groups.at(row);
        const auto named = [&](const std::unique_ptr<Node>& child) { return child->table.name == table.name; };
        const bool present = std::any_of(node.children.begin() + row, node.children.end(), named);
        while (present && !named(node.children[row]))
            removeChild(node, row);
        if (present)
            updateGroup(*node.children[row], table);
        else
            insertChild(node, row, {.table = table});
    }
    while (std::ssize(node.children) > groups.size())
        removeChild(node, static_cast<int>(node.children.size()) - 1);
}

void OperationTree::put(const QString& source, const Operation& operation) {
    Node* node = m_operations.value({source, operation.key});
    if (!node) {
        insertChild(*m_root, static_cast<int>(m_root->children.size()), {.source = source, .operation = operation});
        node = m_root->children.back().get();
        m_operations.insert({source, operation.key}, node);
    }
    node->operation = operation;
    updateGroups(*node);
    emit dataChanged(indexOf(*node), indexOf(*node).siblingAtColumn(columns - 1));
}

void OperationTree::remove(const QString& source, const QString& key) {
    if (const Node* node = m_operations.take({source, key}))
        removeChild(*m_root, node->row);
}

void OperationTree::forget(const QString& source) {
    for (auto row = std::ssize(m_root->children) - 1; row >= 0; --row) {
        if (m_root->children[row]->source == source)
            remove(source, m_root->children[row]->operation.key);
    }
}

} // namespace hw::debezium
