#pragma once

#include "models/systems/debezium/operation.h"

namespace hw::debezium {

/// Sets the table's fraction done and expected end from its notifications, or clears them where those support none.
/// `since` is when the run last began or resumed, before which the pace does not count.
void estimateProgress(TableScan& table, Instant since);

} // namespace hw::debezium
