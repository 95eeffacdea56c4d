#pragma once

#include <QStringList>

/// The workspaces and hubs that this user has had open. They are kept beside the user's own workspace.
namespace hw {

/// The newest is first. Each is a hub's address or a file's absolute path.
QStringList recentPlaces();
void noteRecentPlace(const QString& place);

} // namespace hw
