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
        /// The pipeline or source that it is about.
        QString subject;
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
    /// Its instants are people's notes, and have room for their text.
    bool isNotes = false;

    /// Lays the spans over `width` pixels.
    QList<Run> runs(TimeRange range, int width) const;
};

/// A system's type, and the title of its lane.
using LaneTitles = QList<std::pair<QString, QString>>;

/// All that is known to have happened in `range` to what has the label, whatever time the Board shows: a lane for
/// each system that is watched, and one for notes if there are any. Pipelines whose trouble overlaps get further
/// lanes, which have no title.
QList<Lane> lanesOf(const Board& board, const LaneTitles& titles, TimeRange range, const QString& label);

} // namespace hw::ui
