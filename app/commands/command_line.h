#pragma once

namespace hw::app {

struct Options;

/// Runs the window, or takes a screenshot of it, and returns the exit code.
using WindowCommand = int (*)(const Options& options, char** argv);

/// Reads the command line, runs the command or the window that it asks for, and returns the exit code.
/// `window` is null in the build that has none.
int run(int argc, char** argv, WindowCommand window);

} // namespace hw::app
