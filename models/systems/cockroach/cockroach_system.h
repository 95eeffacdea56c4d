#pragma once

#include "models/source/system.h"

namespace hw::cockroach {

/// Sources of type `cockroachdb`. Its models are a ChangefeedTable.
System system();

} // namespace hw::cockroach
