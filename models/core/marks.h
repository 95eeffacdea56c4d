#pragma once

#include "models/core/clock.h"

#include <QList>

#include <optional>

namespace hw {

/// Where the head of a log was at each poll, which turns a reader's position into a time.
///
/// It holds a bounded number of marks, further apart the older they are. A mark that is dropped makes an answer
/// coarser, and never later.
class Marks {
public:
    /// The head was at most `position` at `time`. If either has gone back, the earlier marks are void.
    void add(Instant time, qint64 position);
    void clear() { m_marks.clear(); }
    /// Drops the marks that no reader at or after `position` needs.
    void forgetBefore(qint64 position);

    /// The latest time at which the log held nothing beyond `position`.
    std::optional<Instant> passedBy(qint64 position) const;
    /// The first time at which it was seen to hold more.
    std::optional<Instant> waitingSince(qint64 position) const;
    /// The last position that had been seen by then.
    std::optional<qint64> positionAt(Instant time) const;
    std::optional<qint64> latest() const;

    bool operator==(const Marks&) const = default;

private:
    struct Mark {
        qint64 position = 0;
        Instant first;
        Instant last;

        bool operator==(const Mark&) const = default;
    };

    QList<Mark>::const_iterator firstBeyond(qint64 position) const;
    void dropLeastTelling();

    /// Both positions and times rise.
    QList<Mark> m_marks;
};

} // namespace hw
