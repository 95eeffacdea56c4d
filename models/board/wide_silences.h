#pragma once

#include "models/board/board.h"
#include "models/text/wording.h"

/// Silences that hold back more than one pipeline's alerts. They are shown even while no finding is open, since
/// otherwise the next shift could not tell that the pager is off.
namespace hw {

bool isWide(const Annotation& silence);
/// Those that are in force at the Board's time.
QList<Annotation> wideSilences(const Board& board);
/// "Everything, until 14:00, by ana". Empty if there is none.
QString wideSilencesText(const Board& board, Zone zone);

} // namespace hw
