#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// It has been seen to read its database's log at this poll, so any first snapshot is behind it.
bool isStreaming(const PipelineSummary& summary);

/// Of the tables that it is known to capture, those that no snapshot of any kind has copied since then. Nothing if
/// that cannot be told.
std::optional<QStringList> tablesNotCopiedSince(const FirstLook& look, const QString& prefix, Instant time);

/// Brings up to date what is known of the connector's last copy of all its tables. Its omissions must be noted
/// first.
FreshCopy followFreshCopy(const FirstLook& look, const PipelineSummary& summary, FreshCopy copy);

} // namespace hw::debezium
