#pragma once

#include "models/core/result.h"

#include <functional>

namespace hw {

/// Looks up a password or token afresh at each call, so that a changed one is noticed.
using Secret = std::function<Result<QString>()>;

} // namespace hw
