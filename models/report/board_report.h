#pragma once

#include "models/board/board.h"

/// A Board as `check` prints it.
namespace hw {

/// Worst first; and of those, the ones that have several stages or are in trouble.
QList<Flow> flowsOf(const Board& board);
QList<Flow> notableFlows(const Board& board);

QJsonObject findingAsJson(const FindingRow& finding);
QJsonObject reportAsJson(const Board& board, bool simulated);
QString reportAsText(const Board& board, bool simulated);

} // namespace hw
