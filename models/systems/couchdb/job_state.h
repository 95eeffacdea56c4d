#pragma once

#include "models/systems/couchdb/job_memory.h"

namespace hw::couchdb {

/// One job at one poll, with all that its state and its rules go by.
struct JobView {
    const Job& job;
    const JobMemory& memory;
    const Rules& rules;
    const QString& serverUrl;
    Instant now;
    /// Of all the server's jobs.
    qsizetype runningJobs = 0;

    bool running() const { return job.phase == Job::Phase::Running; }
    /// How long changes may wait before that is a finding.
    Duration waitLimit() const { return rules.stalledAfter.value_or(2min); }
    /// The backlog may hold changes that the job's filter rejects, which a healthy job leaves waiting.
    bool backlogMayBeRejected() const;
    /// Work is waiting, and a few more polls would tell whether it is in flight or the job has stopped.
    bool awaitsItsNextMove() const;
    /// Work has been waiting, and the job has not moved, for too long.
    bool stalled() const;
    /// It has waited too long for a turn, and is not known to have nothing to copy.
    bool starved() const;
    /// It crashed in a way that the next try usually heals, and that try is still to come.
    bool awaitsHarmlessRetry() const;
    /// It has been started again after a crash, and has yet to show that it gets further this time.
    bool isOnUnprovedRetry() const;
    /// It moves, but its backlog grows.
    bool fallingBehind() const;
    /// It is behind, and has stood or only just gone on, so nothing shows yet whether its backlog will shrink.
    bool isBehindWithNoTrend() const;
    std::optional<Duration> timeToCatchUp() const;
};

/// The job's state, and the best that its health can be.
PipelineSummary summarise(const JobView& view);
/// Empty for a state whose identifier spells it.
QString stateTitleOf(const QString& state);

} // namespace hw::couchdb
