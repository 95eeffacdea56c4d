#pragma once

#include "models/systems/debezium/operation.h"
#include "models/systems/debezium/signal_commands.h"

/// What Debezium's types and results mean, in an operator's words.
namespace hw::debezium {

struct Explanation {
    QString headline;
    QString detail;
    QString nextStep;
};

Explanation explain(const Operation& operation);
Explanation explain(const TableScan& table, const Operation& operation);
Explanation explain(const Notification& notification);

/// How to copy these tables, given how they fared in `operation`.
CopyMethod copyMethodFor(const QList<TableScan>& tables, const Operation& operation);

/// "billing · signal fix-4471"
QString titleOf(const Operation& operation);
/// "Completed in 15 min"
QString stateText(const Operation& operation);
/// "52 %, 11 min left"
QString stateText(const TableScan& table, Instant now);

} // namespace hw::debezium
