#pragma once

#include "models/source/system.h"

namespace hw::kafka {

/// Sources of type `kafka`. Its models are a BrokerTable.
System system();

} // namespace hw::kafka
