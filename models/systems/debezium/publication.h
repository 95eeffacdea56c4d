#pragma once

#include "models/core/finding.h"
#include "models/core/transit.h"
#include "models/systems/debezium/connect_status.h"

namespace hw::debezium {

/// A connector, as far as it decides which tables are captured.
struct Capturer {
    const ConnectStatus& connector;
    QString prefix;
    /// Those that Connect has seen it use.
    QStringList topics;

    bool hasTopicFor(const QString& table) const { return topics.contains(prefix + '.' + table); }
};

/// The tables that a connector is meant to capture, and whose changes it does not get.
struct Unreceived {
    /// Its publication lacks these.
    QStringList unlisted;
    /// Only those that its table.include.list names, since a pattern may match a scratch table.
    QStringList unlogged;
    /// Partitioned tables or partitions whose changes come under `droppedNames`, which it does not capture.
    QStringList renamed;
    QStringList droppedNames;
    /// It does get the changes to some partitions of a table in `renamed`.
    bool getsSome = false;
    /// With no table.include.list, whoever leaves out only some partitions may well mean to. They are no finding.
    QStringList leftOutPartitions;
    /// Its publication lacks these too, but they have had no change to miss. They are no finding.
    QStringList detached;

    QStringList all() const { return unlisted + unlogged + renamed; }
};

/// `holding` must have its publications, here and below.
Unreceived unreceivedBy(const Capturer& capturer, const Holding& holding);
/// For what may well be left out on purpose, and so is no finding.
QStringList publicationSpots(const Capturer& capturer, const Holding& holding, const Unreceived& unreceived);
std::optional<Diagnosis> unpublishedTables(const Capturer& capturer, const Unreceived& unreceived);

/// "public.a, public.b and 7 more tables"
QString tablesText(const QStringList& tables);
/// For a finding's details: the whole list, if `tablesText` cuts it short.
QString tablesInFull(const QStringList& tables);

} // namespace hw::debezium
