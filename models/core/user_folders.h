#pragma once

#include <QString>

/// Where Highwater keeps a user's files. XDG_CONFIG_HOME and XDG_DATA_HOME move them on every system, which is how
/// the tests stay out of the user's own.
namespace hw {

/// For the default workspace and the window's settings.
QString configFolder();
/// For history.
QString dataFolder();

} // namespace hw
