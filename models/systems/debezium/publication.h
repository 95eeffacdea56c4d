#pragma once

#include "models/core/finding.h"
#include "models/systems/debezium/connect_status.h"

namespace hw::debezium {

/// Of the tables that a connector's publication lacks, those that the connector is meant to capture.
///
/// With no table.include.list the publication may be what chooses the tables, so only a table that has a topic
/// among `topics` counts.
std::optional<Diagnosis> unpublishedTables(const ConnectStatus& connector, const QString& prefix,
                                           const QStringList& lacking, const QStringList& topics);

} // namespace hw::debezium
