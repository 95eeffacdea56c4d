#pragma once

namespace hw::app {

struct Options;

/// The `WindowCommand`. It makes the application object.
int runWindow(const Options& options, char** argv);

} // namespace hw::app
