#pragma once

#include "models/systems/debezium/operation_tree.h"
#include "ui/table/data_table.h"

namespace hw::ui {

/// The grouped timeline, with a bar on a time axis for each operation and table. Open operations come first, then
/// the newest.
class OperationTable : public DataTable {
    Q_OBJECT

public:
    OperationTable(const ViewContext& context, debezium::OperationTree& tree);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Opens the first few operations that need looking into, once each.
    void expandNew();

    debezium::OperationTree& m_tree;
    QSet<QString> m_expandedOnce;
};

} // namespace hw::ui
