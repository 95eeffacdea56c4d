#pragma once

#include "models/source/system.h"

namespace hw::debezium {

/// Sources of type `debezium`. Its models are SnapshotModels.
System system();

} // namespace hw::debezium
