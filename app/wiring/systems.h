#pragma once

#include "models/source/system.h"

namespace hw::app {

/// The one place where systems are registered.
Systems allSystems();

} // namespace hw::app
