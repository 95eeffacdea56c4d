#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// It has been seen to read its database's log at this poll, so any first snapshot is behind it.
bool isStreaming(const PipelineSummary& summary);

/// Brings up to date what is known of the connector's last copy of all its tables. Its omissions must be noted
/// first.
FreshCopy followFreshCopy(const FirstLook& look, const PipelineSummary& summary, FreshCopy copy);

} // namespace hw::debezium
