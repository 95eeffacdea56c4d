#pragma once

#include "models/flows/flow_map.h"

namespace hw {

/// The stages with all that is linked before them, nearest first. Each comes once.
Stages withAllBefore(const FlowMap& map, Stages stages);
/// The same for all that is linked after them.
Stages withAllAfter(const FlowMap& map, Stages stages);

/// The one of `stages` that holds the data up most. Null if none does.
const Stage* holdUpAmong(const FlowMap& map, const Stages& stages);

} // namespace hw
