#pragma once

#include "ui/wall/wall_scene.h"

namespace hw::ui {

/// Gives the scene its tiles and their tally: one for each flow, for each pipeline that is part of none, and for
/// each source that is worse than its pipelines. The worst are named, and those that have no room are counted.
void addTiles(WallScene& scene, const Board& board);

} // namespace hw::ui
