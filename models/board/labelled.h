#pragma once

#include "models/board/board.h"

/// What a label such as "team=payments" picks out. An empty label picks everything.
namespace hw {

bool hasLabel(const Board& board, const QString& source, const QString& pipeline, const QString& label);
/// A finding about a whole source goes with each of that source's pipelines.
bool hasLabel(const Board& board, const Finding& finding, const QString& label);
/// A flow has the labels of all its stages, and an incident those of all its findings.
bool hasLabel(const Board& board, const Flow& flow, const QString& label);
bool hasLabel(const Board& board, const Incident& incident, const QString& label);

/// Those of every pipeline, sorted.
QStringList labelsOn(const Board& board);

} // namespace hw
