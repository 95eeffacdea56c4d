#pragma once

#include "models/core/update.h"
#include "models/systems/debezium/connector.h"
#include "models/systems/debezium/snapshot_view.h"

namespace hw::debezium {

/// Says how far a running snapshot has come, if there is one.
void addSnapshotGlance(const SnapshotView& view, Glance& glance);
/// Adds the condition of each snapshot and signal rule that can be judged for this connector. They all give the
/// same instruction.
void judgeSnapshots(const SnapshotView& view, Update& update);

} // namespace hw::debezium
