#pragma once

#include "models/core/finding.h"
#include "models/core/transit.h"
#include "models/systems/debezium/connect_status.h"

namespace hw::debezium {

/// Those of the tables that the connector is meant to capture.
///
/// With no table.include.list the publication may be what chooses the tables, so only a table that has a topic
/// among `topics` counts.
QStringList capturedAmong(QStringList tables, const ConnectStatus& connector, const QString& prefix,
                          const QStringList& topics);
/// Whether the connector's lists let the table through.
bool mayCapture(const ConnectStatus& connector, const QString& table);

/// "public.a, public.b and 7 more tables"
QString tablesText(const QStringList& tables);
/// For the captured tables that its publication lacks.
std::optional<Diagnosis> unpublishedTables(const ConnectStatus& connector, const QString& prefix,
                                           const QStringList& tables);
/// For a publication that sends only some operations or rows. That is usually meant, so it is no finding.
QStringList narrowPublicationSpots(const Unpublished& unpublished, const ConnectStatus& connector);

} // namespace hw::debezium
