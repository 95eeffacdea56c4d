#pragma once

#include "models/board/board.h"

namespace hw::ui {

/// One row of the "What happened" timeline.
struct Lane {
    /// A finding, an event or a note.
    struct Item {
        TimeRange time;
        QString label;
        QString detail;
        /// A finding's.
        std::optional<Health> severity;
    };
    /// A stretch of pixels over which one item is the worst.
    struct Run {
        int from = 0;
        int to = 0;
        qsizetype item = 0;
    };

    QString title;
    /// What lasted, worst and earliest first.
    QList<Item> spans;
    /// What took no time.
    QList<Item> instants;

    /// Lays the spans over `width` pixels.
    QList<Run> runs(TimeRange range, int width) const;
};

/// A system's type, and the title of its lane.
using LaneTitles = QList<std::pair<QString, QString>>;

/// All that is known to have happened in `range`, whatever time the Board shows: a lane for each system that is
/// watched, and one for notes if there are any.
QList<Lane> lanesOf(const Board& board, const LaneTitles& titles, TimeRange range);

} // namespace hw::ui
