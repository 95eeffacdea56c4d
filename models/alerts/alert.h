#pragma once

#include "models/core/finding.h"

namespace hw {

/// One thing that is said to people about a finding.
struct Alert {
    /// Stored by number. `Ended` goes with the finding's outcome.
    enum class Change : std::uint8_t { Opened, Worsened, Ended, NewCause, Flapping };

    Change change = Change::Opened;
    Finding finding;
    /// Its severity and its cause when it was last announced.
    Health before = Health::Ok;
    QString causeBefore;
    /// 1 for the first alert about the finding, 2 for the next.
    int number = 0;
    /// People have been told of its incident, so it is only for a receiver that keeps every finding.
    bool covered = false;

    /// The same in every delivery of this alert, and in no other alert.
    QString id() const;

    void fields(auto& field) {
        field("change", change)("finding", finding)("before", before)("cause_before", causeBefore);
        field("number", number)("covered", covered);
    }
};

/// The source, pipeline and rule: what findings that follow one another have in common.
QString topicOf(const Finding& finding);

} // namespace hw
