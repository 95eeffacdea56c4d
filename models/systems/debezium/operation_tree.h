#pragma once

#include "models/board/cell.h"
#include "models/systems/debezium/operation.h"

#include <QAbstractItemModel>

#include <memory>
#include <vector>

namespace hw::debezium {

/// What a row of the timeline is. The pointers hold until the model next changes.
struct TimelineItem {
    QString source;
    const Operation* operation = nullptr;
    const TableScan* table = nullptr;
    const Notification* notification = nullptr;
};

/// The grouped timeline: operation, table, notification. After its tables, an operation has a row for the
/// notifications that are about no one table. Rows keep their place as operations grow.
class OperationTree : public QAbstractItemModel {
public:
    enum Column : std::uint8_t { Name, Type, Status, Rows, Took, Bar, columns };

    void put(const QString& source, const Operation& operation);
    void remove(const QString& source, const QString& key);
    void forget(const QString& source);

    TimelineItem item(const QModelIndex& index) const;
    const Operation* find(const QString& source, const QString& key) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return columns; }
    QVariant data(const QModelIndex& index, int role) const override;

private:
    /// An operation, or one of its groups. An index points to its parent's node, so notifications need none.
    struct Node {
        Node* parent = nullptr;
        int row = 0;
        QString source;
        Operation operation;
        /// In a group: the table, which has no name in the last one.
        TableScan table;
        std::vector<std::unique_ptr<Node>> children;
    };

    Node* nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node) const;
    void insertChild(Node& parent, int row, Node child);
    void removeChild(Node& parent, int row);
    void updateGroups(Node& node);
    void updateGroup(Node& group, const TableScan& table);

    std::unique_ptr<Node> m_root = std::make_unique<Node>();
    QHash<std::pair<QString, QString>, Node*> m_operations;
};

} // namespace hw::debezium
