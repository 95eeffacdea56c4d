#pragma once

#include "models/board/board.h"

namespace hw {

/// Takes a Board to what was known at another time, and back. Coming back to a live present needs no disk.
///
/// One time is fetched at a time. If another is wanted by then, the first is shown and the last is fetched next,
/// so that a drag keeps up.
class Replay : public QObject {
    Q_OBJECT

public:
    Replay(Board& board, Feed& feed);

    /// It is an incident file: no time lies outside it, and its end stands for the present.
    bool confined() const { return m_feed.about().extent.has_value(); }
    /// The times that can be gone to.
    TimeRange reach() const;

    /// Nothing is the present. It is finished when the Board shows the time that was last asked for.
    QFuture<void> goTo(std::optional<Instant> time);
    /// To the next or the previous time at which something happened. Past the last one is the present.
    void step(bool forwards);
    /// Whether the Board shows something other than the present or the file's end.
    bool away() const;
    /// Why the time that was last gone to shows nothing, if it could not be read.
    const std::optional<Failure>& failure() const { return m_failure; }

private:
    void fetch(Instant time);
    void receive(Instant time, const Result<QList<Verdict>>& verdicts);
    void arrive();

    Board& m_board;
    Feed& m_feed;
    std::optional<Failure> m_failure;
    std::optional<Instant> m_wanted;
    bool m_fetching = false;
    std::optional<Promise<void>> m_arrival;
};

} // namespace hw
