#pragma once

#include "models/source/system.h"

namespace hw::demo {
class StoryClock;
}

namespace hw::app {

/// The one place where systems are registered.
/// Once `story` has begun, the demo's own addresses lead to its stand-ins.
Systems allSystems(const demo::StoryClock* story = nullptr);

} // namespace hw::app
