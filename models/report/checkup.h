#pragma once

#include "models/source/examination.h"

namespace hw {

class Board;

/// For each source: what was read, what was refused, what would remove each blind spot, and how its server's
/// version stands to those that are tested. The blind spots are the Board's, since other sources remove some.
QString checkupText(const QList<Examination>& examined, const Board& board, const Systems& systems);

/// A file for a bug report: that text, and the servers' replies with all that looks like a secret masked.
QByteArray checkupFile(const QList<Examination>& examined, const QString& text);

} // namespace hw
