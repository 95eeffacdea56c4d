#pragma once

#include "models/core/happenings.h"
#include "models/history/file_keeper.h"

namespace hw {

/// A history that has been opened, with all that a run carries on from.
struct OpenedHistory {
    HistoryPlan plan;
    /// No other instance is watching the workspace.
    bool first = true;
    /// An incident file's beginning, and its last poll.
    TimeRange extent;
    Happenings happenings;
    /// By source: the last Verdict, and what the tracker remembered.
    QMap<QString, Verdict> verdicts;
    QHash<QString, QByteArray> memories;
    QByteArray alertsMemory;
    /// The last run ended while it could not save.
    bool endWasLost = false;

    /// The time of the newest of those Verdicts.
    std::optional<Instant> lastPoll() const {
        std::optional<Instant> last;
        for (const Verdict& verdict : verdicts)
            last = std::max(verdict.update.time, last.value_or(Instant()));
        return last;
    }
};

} // namespace hw
