#pragma once

#include "app/commands/options.h"

namespace hw::app {

/// The `WindowCommand`. It makes the application object.
int runWindow(const Options& options, char** argv);

} // namespace hw::app
