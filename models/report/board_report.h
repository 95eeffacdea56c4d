#pragma once

#include "models/board/board.h"

/// A Board as `check` prints it.
namespace hw {

QJsonObject findingAsJson(const FindingRow& finding);
QJsonObject reportAsJson(const Board& board, bool simulated);
QString reportAsText(const Board& board, bool simulated);

} // namespace hw
