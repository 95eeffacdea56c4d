#pragma once

#include "models/systems/couchdb/job_state.h"

namespace hw::couchdb {

/// What to do about a job. All of its findings carry the same, so that no two contradict each other.
struct Advice {
    /// Each does all that the one before it does.
    enum class Repair : std::uint8_t { None, Restart, Reset };

    /// What comes before the repair, or in place of one.
    QString first;
    Repair repair = Repair::None;
    /// What follows the repair.
    QString afterwards;
};

/// What brings back the documents of a loss. It goes by the restart point: a restart from 0 is a re-scan already.
Advice adviceOnLoss(const JobView& view);

/// Puts the advice into words and commands.
void advise(const JobView& view, const Advice& advice, Diagnosis& diagnosis);

} // namespace hw::couchdb
