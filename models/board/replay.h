#pragma once

#include "models/board/board.h"
#include "models/engine/live_state.h"
#include "models/history/history.h"

namespace hw {

/// Takes a Board to what was known at another time, and back. It shows the stored verdicts and reruns no rule.
/// Coming back to a live present needs no disk.
class Replay : public QObject {
    Q_OBJECT

public:
    Replay(Board& board, History& archive, const LiveState& live)
        : m_board(board), m_archive(archive), m_live(live) {}

    /// For an incident file: no time lies outside `extent`, and its end stands for the present.
    void confine(TimeRange extent);
    bool confined() const { return m_extent.has_value(); }
    /// The times that can be gone to.
    TimeRange reach() const;

    /// Nothing is the present. Of several calls in quick succession, the last is always carried out.
    void goTo(std::optional<Instant> time);
    /// To the next or the previous time at which something happened. Past the last one is the present.
    void step(bool forwards);
    /// Whether the Board shows something other than the present or the file's end.
    bool away() const { return m_board.showsPast() && (!m_extent || m_board.time() != m_extent->to); }
    /// Why the time that was last gone to shows nothing, if it could not be read.
    const std::optional<Failure>& failure() const { return m_failure; }

private:
    struct Moment {
        Result<QList<Verdict>> verdicts;
        /// What led up to it, if the happenings may have forgotten that.
        std::optional<Recorder::Recalled> older;
    };

    void fetch(Instant time);
    void show(Instant time, const Moment& moment);

    Board& m_board;
    History& m_archive;
    const LiveState& m_live;
    std::optional<Failure> m_failure;
    std::optional<TimeRange> m_extent;
    std::optional<Instant> m_wanted;
    bool m_fetching = false;
};

} // namespace hw
