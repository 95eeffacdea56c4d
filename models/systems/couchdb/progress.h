#pragma once

#include "models/core/trend.h"
#include "models/core/update.h"
#include "models/systems/couchdb/open_batch.h"
#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// How one job has been moving: what it takes to tell idle from stalled, and a restart from a rewind. It starts
/// afresh when the job's checkpoint id changes, because that is a new replication.
struct Progress {
    /// A restart from below what had been checkpointed.
    struct Rewind {
        Instant time;
        qint64 from = 0;
        qint64 to = 0;
        bool bySinceSeq = false;

        void fields(auto& field) { field("time", time)("from", from)("to", to)("since_seq", bySinceSeq); }
    };

    QString run;
    std::optional<Sequence> through;
    std::optional<Sequence> checkpointed;
    std::optional<qint64> pending;
    std::optional<Instant> lastMoved;
    bool movedAtLastPoll = false;
    /// It is not stored, and so starts afresh with Highwater.
    OpenBatch batch;
    /// The first and latest times that work was seen waiting with `through` where it is now, and with no gain.
    std::optional<TimeRange> standing() const;
    std::optional<Instant> waitingSince;
    std::optional<Instant> stillWaitingAt;
    /// Since when `through` has been ahead of a checkpoint that has not moved.
    std::optional<Instant> uncheckpointedSince;
    std::optional<Instant> tasklessSince;
    std::optional<Instant> startingSince;
    std::optional<Instant> starvedSince;
    /// Set once it has stalled. Neither a crash nor a restart ends that: only moving, or having nothing to copy.
    std::optional<Instant> stalledSince;
    /// The source's head, and the first and latest times that it was seen there.
    std::optional<qint64> head;
    std::optional<Instant> headSince;
    std::optional<Instant> stillHeadAt;

    std::optional<Rewind> rewind;
    std::optional<qint64> durable;
    /// What had been checkpointed before the present run, until it is known where that run began.
    std::optional<qint64> expectedStart;
    QString session;
    std::optional<qint64> sinceSeq;
    /// Either end has several copies of each shard.
    bool clustered = false;

    Trend pendingTrend;
    Trend throughTrend;
    Trend checkedTrend;
    Trend missingTrend;
    Trend writtenTrend;

    /// `probe` is null if the job's databases were not read at this poll; `sourceInReach` says if they ever can be.
    void observe(const Job& job, const Probe* probe, bool sourceInReach, Instant now, QList<Event>& events);
    /// The backlog is more than what is in flight at the job's present speed.
    bool behind() const;
    /// It is checking many changes, and the target has most of them.
    bool rescanning() const;

    void fields(auto& field) {
        field("run", run)("through", through)("checkpointed", checkpointed)("pending", pending)("moved", lastMoved);
        field("waiting", waitingSince)("still_waiting", stillWaitingAt)("uncheckpointed", uncheckpointedSince);
        field("taskless", tasklessSince)("starting", startingSince)("rewind", rewind)("durable", durable);
        field("expected_start", expectedStart)("session", session)("pending_trend", pendingTrend);
        field("through_trend", throughTrend)("checked_trend", checkedTrend)("written_trend", writtenTrend);
        field("starved", starvedSince)("stalled", stalledSince);
        field("head", head)("head_since", headSince)("still_head", stillHeadAt)("clustered", clustered);
        field("since_seq", sinceSeq)("missing_trend", missingTrend);
    }

private:
    void followRun(const Job& job, const Probe* probe, Instant now, QList<Event>& events);
    void followProbe(const Probe& probe);
    void followBacklog(std::optional<qint64> backlog, Instant now);
    void followBatch(const Job& job, const Probe* probe, Instant now);
};

} // namespace hw::couchdb
