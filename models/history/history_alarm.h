#pragma once

#include "models/core/update.h"
#include "models/history/history_trouble.h"

namespace hw {

/// Turns trouble with the history into findings about Highwater itself, whose source is empty.
///
/// `history.not_stored` is open from when the trouble has outlasted its patience until storing has worked for a
/// while. `history.set_aside` opens once for each damaged file, and ends by itself.
class HistoryAlarm {
public:
    static constexpr Duration clearAfter = 10s;
    static constexpr Duration setAsideLasts = 10min;

    /// The open findings, and those that have just ended.
    Verdict judge(const HistoryTrouble& trouble, Instant now);
    /// For a report: the finding, already over, of an earlier run that ended while it could not save.
    static Finding lostEnd(Instant lastStored, Instant now);

private:
    void judgeStoring(const HistoryTrouble& trouble, Instant now);
    void judgeDamage(const HistoryTrouble& trouble, Instant now);

    std::optional<Finding> m_notStored;
    std::optional<Finding> m_setAside;
    std::optional<Instant> m_failingSince;
    std::optional<Instant> m_storingSince;
    QString m_lastSetAside;
};

} // namespace hw
