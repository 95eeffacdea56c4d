#pragma once

#include "models/systems/debezium/connect_status.h"

#include <QSet>

/// Which tables a connector captures, by its include and exclude lists and by its topics.
namespace hw::debezium {

/// None, if a list is not a valid pattern here.
QStringList withinLists(QStringList tables, const ConnectStatus::Filters& filters);
/// True also if its lists cannot be read.
bool mayCapture(const ConnectStatus& connector, const QString& table);
/// False if a list is not a valid pattern here, or has a placeholder that only the worker can fill in.
bool canRead(const ConnectStatus::Filters& filters);

/// Those whose topic has the usual name, which is the prefix and then the table's.
QSet<QString> tablesWithTopics(const ConnectStatus& connector, const QString& prefix, const QStringList& topics);

} // namespace hw::debezium
