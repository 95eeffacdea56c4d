#pragma once

#include "models/board/board.h"
#include "ui/theme/theme.h"

namespace hw::ui {

/// "◆ 2 critical  ▲ 2 warning  ○ 3 unknown  ● 41 healthy" in the painter's font, leaving out what is 0. Returns
/// where it ends.
double paintTally(QPainter& painter, QRectF rect, const Tally& tally, const Theme& theme);

} // namespace hw::ui
