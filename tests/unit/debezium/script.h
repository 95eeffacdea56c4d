#pragma once

#include "models/systems/debezium/operation.h"

/// A short way to write notifications and the operations that they should give.
namespace hw::test {

/// Steps such as "s1 STARTED a,b; s1 DONE a,b SUCCEEDED", a second apart. Each is an id, a type, the list of tables
/// (the first being the one that the step is about) and a status. DONE is TABLE_SCAN_COMPLETED and GO is
/// IN_PROGRESS. The id "i" makes it an initial snapshot's, and "?" a random one.
QList<debezium::Notification> script(const QString& steps, const QString& connector = "shop");

/// "incremental[s1] completed a:SUCCEEDED b:removed | …"
QString outline(const QList<debezium::Operation>& operations);

} // namespace hw::test
