#pragma once

#include "models/systems/couchdb/job_transit.h"
#include "models/systems/couchdb/loss_watch.h"
#include "models/systems/couchdb/progress.h"
#include "models/systems/couchdb/remains.h"
#include "models/systems/couchdb/replication.h"

namespace hw::couchdb {

/// All that the tracker remembers of one job. It outlasts the job for a while, since a restart removes and
/// recreates it.
struct JobMemory {
    struct IdChange {
        Instant time;
        QString oldId;
        bool serverChanged = false;

        void fields(auto& field) { field("time", time)("old", oldId)("server", serverChanged); }
    };

    /// It is not stored, since the memory is stored under it.
    QString key;
    QString name;
    Ends ends;
    QString checkpointId;
    Instant lastListed;
    std::optional<Instant> probed;
    /// By the server's clock, so it is compared with none of Highwater's times.
    std::optional<Instant> lastCrash;
    bool crashedSinceItMoved = false;
    /// An end that Highwater could not reach either, while the job waited to retry after that many crashes.
    std::optional<EndFault> outageAtCrash;
    qint64 crashesAtOutage = 0;
    std::optional<qint64> head;
    /// These two are from the last probe.
    std::optional<EndFault> fault;
    QString filterProblem;
    bool sourceInReach = true;
    bool targetInReach = true;
    bool sourceHasDeletes = false;
    /// It is in the list that the ledger was last given.
    bool shown = false;
    Instant shownSince;
    /// It was last seen completed or failed, or is a one-off job, so that its leaving is no loss.
    bool mayLeave = false;
    bool transient = false;
    /// The most that was ever reported: recreating a job can zero the count, but brings no document back.
    qint64 writeFailures = 0;
    qint64 excusedWriteFailures = 0;
    std::optional<IdChange> idChange;
    Progress progress;
    LossWatch lossWatch;
    Remains remains;
    CheckpointLog log;
    JobTransit transit;
    /// What it reads and writes. They are kept so that each poll need not work them out again.
    QList<Endpoint> reads;
    QList<Endpoint> writes;

    /// The scheduler gives no figure for a job that is not running, but the source's checkpoint has it.
    std::optional<qint64> checkpointedBy(const Job& job) const {
        if (job.checkpointed || log.versions.isEmpty())
            return numberOf(job.checkpointed);
        const CheckpointEnd& source = log.versions.last().source;
        return source.outcome == CheckpointEnd::Outcome::Found ? source.checkpoint.last.number : std::nullopt;
    }

    void fields(auto& field) {
        field("name", name)("ends", ends)("checkpoint_id", checkpointId)("listed", lastListed)("probed", probed);
        field("crash", lastCrash)("head", head)("fault", fault)("in_reach", sourceInReach);
        field("filter_problem", filterProblem)("target_in_reach", targetInReach);
        field("crashed_since_move", crashedSinceItMoved)("outage", outageAtCrash);
        field("crashes_at_outage", crashesAtOutage);
        field("shown", shown)("shown_since", shownSince)("may_leave", mayLeave)("transient", transient);
        field("write_failures", writeFailures)("excused_failures", excusedWriteFailures)("id_change", idChange);
        field("progress", progress)("loss", lossWatch)("log", log)("transit", transit)("remains", remains);
    }
};

} // namespace hw::couchdb
