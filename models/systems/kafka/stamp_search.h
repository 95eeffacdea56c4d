#pragma once

#include "models/systems/kafka/cluster_reading.h"

namespace hw::kafka {

/// Finds when the record at each of these offsets was stamped, to a hundredth of its age, without reading it.
/// It takes a dozen requests to each broker. A partition whose leader does not answer is left out.
QHash<PartitionId, Stamp> searchStamps(ClusterClient& client, const Offsets& offsets, Instant now);

} // namespace hw::kafka
