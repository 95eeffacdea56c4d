#include "models/systems/couchdb/job_state.h"

#include "models/systems/couchdb/crash_reason.h"
#include "models/systems/couchdb/rule_catalogue.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::couchdb {
namespace {

constexpr Duration longestFirstSweep = 30min;
constexpr Duration longestUsualPause = 20s;
constexpr Duration shortestTrend = 1min;

struct Standing {
    QString state;
    Health health = Health::Ok;
    QString note;
    QString evidence;
    QString nextStep;
    std::optional<Duration> patience;
};

Standing proven(const QString& state, const QString& note, const QString& evidence) {
    return {.state = state, .note = note, .evidence = evidence};
}

Standing cannotTell(const QString& why, const QString& nextStep, std::optional<Duration> patience = {}) {
    return {.state = "unknown", .health = Health::Unknown, .note = why, .nextStep = nextStep, .patience = patience};
}

/// Longer than the rule that this state leads to waits, so that the rule speaks first.
Duration afterTheRules(const JobView& view) {
    return std::max<Duration>(view.waitLimit(), 45s) + view.rules.openAfter;
}

Standing withFaultyEnd(const EndFault& fault) {
    const CheckpointEnd end{.outcome = fault.outcome};
    return cannotTell(QString("its %1 cannot be read (%2): %3").arg(fault.side(), end.outcomeText(), fault.cause),
                      fault.nextStep());
}

Standing inDoubt(const JobView& view) {
    return cannotTell("its sequences or checkpoints suggest that a database was restored, so Highwater is "
                      "comparing the source and the target",
                      "Wait for the result under Checkpoint history, and do not rely on the target until then.",
                      afterTheRules(view));
}

/// A running job that has changes waiting, and has not moved for a while.
std::optional<Standing> whileStanding(const JobView& view) {
    const Progress& progress = view.memory.progress;
    const auto standing = progress.standing();
    // A one-off check cannot wait for the limit, and must not say that a job which stands is keeping up.
    const bool isBrief = view.rules.oneOff && view.memory.sourceInReach;
    const Duration excused = isBrief ? std::min<Duration>(view.waitLimit(), 5s) : view.waitLimit();
    // A retry begins a new wait, but is no sign that the job gets anywhere.
    const bool hasCrashedSince = progress.lastMoved && view.memory.crashedSinceItMoved;
    if (!standing || (progress.lastMoved && !hasCrashedSince && standing->length() < excused))
        return std::nullopt;
    if (!view.backlogMayBeRejected()) {
        QString stillness = progress.lastMoved ? "moved for " + roughly(standing->length()) : "been seen to move";
        if (hasCrashedSince)
            stillness = "moved since it crashed";
        const bool mayBeSlow = view.rules.oneOff && progress.batch.mayBeSlow();
        return cannotTell(
            counted(progress.pending.value_or(0), "change") + " waiting, and the job has not " + stillness,
            mayBeSlow
                ? "Its target is gaining documents, so a batch may only be slow. Run check again with --for 3m."
                : "Check the target and the network.",
            afterTheRules(view));
    }
    if (!view.memory.filterProblem.isEmpty()) {
        return cannotTell("changes are waiting, and the source cannot say whether they pass the job's filter: " +
                              view.memory.filterProblem,
                          "Raise this source's timeout, or restore the filter on the job's source.",
                          afterTheRules(view));
    }
    return cannotTell("changes are waiting, and the job's filter is not known: either the filter rejects them, or "
                      "the job is stalled",
                      view.job.filterReadsUser
                          ? "Check that the job's newest documents are at the target. For Highwater to check that, "
                            "give the filter the user in query_params, not through userCtx."
                          : "Run the job from a _replicator document, where Highwater can read its filter.",
                      afterTheRules(view));
}

/// It has stood for longer than a job that keeps up does, but not for long enough to be stalled.
std::optional<Standing> whilePausing(const JobView& view) {
    const Progress& progress = view.memory.progress;
    const auto standing = progress.standing();
    if (!standing || standing->length() < longestUsualPause || !view.memory.sourceInReach ||
        view.backlogMayBeRejected())
        return std::nullopt;
    return proven("running",
                  QString("It has not moved for %1, with %2 waiting. It counts as stalled after %3.")
                      .arg(roughly(standing->length()), counted(progress.pending.value_or(0), "change"),
                           spelled(view.waitLimit())),
                  "Its through sequence last moved within stalled_after.");
}

Standing whileRunning(const JobView& view) {
    const JobMemory& memory = view.memory;
    const Progress& progress = memory.progress;
    const QString moves = "Its through sequence is advancing.";
    const bool movedLately = progress.lastMoved && view.now - *progress.lastMoved < 1min;
    if (progress.stalledSince)
        return {"stalled", Health::Critical};
    if (memory.fault)
        return withFaultyEnd(*memory.fault);
    if (!memory.probed)
        return cannotTell("its databases have not been read yet", "Raise this source's requests_per_second.",
                          longestFirstSweep);
    if (progress.startingSince)
        return cannotTell("it has started, but has reported no progress yet",
                          "Check that the job's source and target both answer.", afterTheRules(view));

    // Without the source, the only count is the job's own, which freezes when the job does.
    if (!memory.sourceInReach && !movedLately && (progress.pending.value_or(0) == 0 || view.backlogMayBeRejected()))
        return {"running", Health::Ok, "Its source is not in the workspace, so idle and stalled look alike."};
    if (!progress.pending && movedLately)
        return proven("keeping_up", "It is moving, but its backlog is not known.", moves);
    if (!progress.pending)
        return cannotTell("its backlog is not known, so idle and stalled look alike",
                          "Check that this source's user may read the _changes of the job's source.");
    if (progress.pending == 0 && !progress.movedAtLastPoll && memory.sourceInReach) {
        return proven("caught_up", "The source has no changes waiting for this job.",
                      view.job.filtered
                          ? "The source lists no change after its through sequence that passes its filter."
                          : "The source lists no change after its through sequence.");
    }
    if (progress.batch.isSlow() && !view.backlogMayBeRejected())
        return proven("catching_up", "It is working through a slow batch, as with large attachments.",
                      "It writes documents faster than new ones come.");
    if (const auto standing = whileStanding(view))
        return *standing;
    if (progress.rescanning())
        return proven("rescanning", {}, moves);
    if (view.fallingBehind() || (progress.behind() && progress.pendingTrend.change() > 0)) {
        return {.state = "falling_behind",
                .health = Health::Warning,
                .note = "Its backlog is growing.",
                .nextStep = "Check the target's load and the network.",
                .patience = 2min + afterTheRules(view)};
    }
    if (const auto pause = whilePausing(view))
        return *pause;
    if (progress.behind())
        return proven("catching_up", "It is working through a backlog.", moves);
    return proven("keeping_up", "Changes are copied about as fast as they are made.", moves);
}

Standing whileWaiting(const JobView& view) {
    const QString note = "It copies nothing until the scheduler gives it a turn.";
    if (view.memory.progress.pending == 0)
        return proven("waiting", note, "The source lists no change for it after its checkpoint.");
    return {.state = "waiting",
            .health = Health::Warning,
            .note = note,
            .nextStep = "Raise max_jobs in the server's [replicator] settings.",
            .patience = view.memory.probed ? afterTheRules(view) : longestFirstSweep};
}

Standing standingOf(const JobView& view) {
    switch (view.job.phase) {
    case Job::Phase::Running: return whileRunning(view);
    case Job::Phase::Crashing:
        if (!view.awaitsHarmlessRetry())
            return {"crashing", Health::Critical};
        return cannotTell("it has crashed, and CouchDB is about to retry it. Jobs also crash like this when a node "
                          "leaves or returns",
                          "Wait for CouchDB's next try.", 5min);
    case Job::Phase::Failed: return {"failed", Health::Critical};
    case Job::Phase::Completed:
        return proven("completed", "It copied what there was, and has ended.",
                      "It read its source's changes to the end.");
    case Job::Phase::Waiting: return whileWaiting(view);
    case Job::Phase::Unscheduled:
        return cannotTell("it has a document, but no node's scheduler lists it. The node that ran it may be down",
                          "Check in /_membership that every node is up. Jobs move a minute after a node stops.",
                          afterTheRules(view));
    case Job::Phase::Unknown: break;
    }
    return cannotTell("the scheduler reports a state that Highwater does not know",
                      "Look at the job in /_scheduler/docs.");
}

QStringList blindSpotsOf(const JobView& view) {
    const JobMemory& memory = view.memory;
    const auto outside = [](const QString& side, const QString& label, const QString& hidden) {
        return QString("Its %1, %2, is not in the workspace, so %3. Add that server as a source, or under this "
                       "source's endpoints.")
            .arg(side, label, hidden);
    };
    QStringList spots;
    // The scheduler gives no addresses for a job that it cannot start.
    if (memory.ends.sourceLabel.isEmpty() || view.job.sourceUrl.isEmpty())
        return spots;
    if (!memory.sourceInReach && !view.job.ended())
        spots << outside("source", memory.ends.sourceLabel, "a stalled job can look idle");
    if (!memory.targetInReach)
        spots << outside("target", memory.ends.targetLabel, "documents that are lost there go unnoticed");
    if (view.job.transient())
        spots << "A transient job's filter cannot be read, so its backlog and Verify also count documents that the "
                 "filter leaves out. Run the job from a _replicator document.";
    if (view.job.filterReadsUser)
        spots
            << "Its filter reads userCtx, so Highwater cannot tell which changes the job should copy. Its backlog "
               "and Verify count them all.";
    if (view.job.mayRejectDeletes && memory.sourceHasDeletes)
        spots << "Its selector does not mention _deleted, so a delete that leaves the document no fields is not "
                 "copied. If deletes are needed, let the selector match _deleted too.";
    if (!view.job.usesCheckpoints && view.rules.oneOff && view.running())
        spots << "It writes no checkpoints, so one check cannot see whether its target was restored or recreated.";
    return spots;
}

Glance glanceAt(const JobView& view, const PipelineSummary& summary) {
    const QString& state = summary.state;
    const auto pending = view.memory.progress.pending;
    Glance glance{.headline = inWords(summary.stateName()),
                  .series = "pending",
                  .seriesTitle = "changes pending",
                  .calmBelow = 1000};
    if (pending)
        glance.behind = counted(*pending, "change");
    if (pending > 0 && view.running() && state != "missing_data")
        glance.headline = grouped(*pending) + (state == "rescanning" ? " to re-scan" : " behind");
    if (const auto left = view.timeToCatchUp())
        glance.outlook = "caught up in " + roughly(*left);
    else if (state == "falling_behind" || state == "stalled")
        glance.outlook = "not catching up";
    else if (state == "missing_data" || state == "failed")
        glance.outlook = "will not recover by itself";
    return glance;
}

Transit transitOf(const JobView& view, const PipelineSummary& summary) {
    const JobMemory& memory = view.memory;
    Transit transit{.isStage = true,
                    .reads = memory.reads,
                    .writes = memory.writes,
                    .passedUpTo = memory.transit.passedUpTo,
                    .waitingSince = memory.transit.waitingSince};
    if (view.running())
        transit.rate = memory.progress.writtenTrend.rate();
    if (memory.progress.pending > 0 && summary.state != "keeping_up")
        transit.detail = counted(*memory.progress.pending, "change") + " waiting";
    // A source with many jobs comes to each only now and then.
    const bool readLately = memory.probed && view.now - *memory.probed < 15s;
    const bool unproved = !memory.sourceInReach || memory.transit.incomparable || !readLately;
    transit.mayBeCurrent = summary.health == Health::Ok && unproved && !memory.progress.behind();
    if (view.job.ended() && !transit.passedUpTo)
        transit.caveat = "It has ended, and copies nothing more.";
    else if (!memory.sourceInReach)
        transit.caveat = "Its source is not in the workspace.";
    else if (memory.lossWatch.inDoubt())
        transit.caveat = "One of its databases may have been restored, so Highwater is comparing them.";
    else if (!readLately)
        transit.caveat = "Its databases have not been read lately.";
    else if (memory.transit.incomparable)
        transit.caveat = "Highwater can tell up to what time it has copied only when no changes are waiting.";
    else if (!transit.passedUpTo)
        transit.caveat = "It has not yet copied what was waiting when Highwater began to watch it.";
    return transit;
}

} // namespace

bool JobView::backlogMayBeRejected() const {
    return !job.optionsKnown || (job.filtered && (!memory.sourceInReach || !memory.filterProblem.isEmpty()));
}

bool JobView::awaitsItsNextMove() const {
    const Progress& progress = memory.progress;
    const auto standing = progress.standing();
    if (!running() || !standing || memory.fault || standing->length() >= waitLimit())
        return false;
    if (!progress.lastMoved)
        return true;
    if (!memory.sourceInReach)
        return false;
    // A job that has moved since the last poll may have stopped straight after it.
    const double passedInASecond = progress.throughTrend.rate().value_or(0);
    return !progress.movedAtLastPoll ||
           (!progress.behind() && static_cast<double>(progress.pending.value_or(0)) > passedInASecond);
}

bool JobView::stalled() const {
    // A job passes rejected changes once its source has been quiet for ten seconds, and its own count of its
    // backlog can be thirty seconds old.
    constexpr Duration passesRejected = 15s;
    constexpr Duration ownCountRenewed = 45s;
    const Progress& progress = memory.progress;
    const auto standing = progress.standing();
    if (!running() || !standing)
        return false;
    const bool sourceQuiet =
        progress.headSince && progress.stillHeadAt && *progress.stillHeadAt - *progress.headSince >= passesRejected;
    if (backlogMayBeRejected() && !sourceQuiet && !memory.fault)
        return false;

    Duration limit = waitLimit();
    if (rules.oneOff && !progress.lastMoved && !progress.batch.mayBeSlow())
        limit = std::min<Duration>(limit, 3s);
    if (job.filtered || !job.optionsKnown)
        limit = std::max(limit, passesRejected);
    if (!memory.sourceInReach)
        limit = std::max(limit, ownCountRenewed);
    return standing->length() > 0ms && standing->length() >= limit;
}

bool JobView::starved() const {
    const auto since = memory.progress.starvedSince;
    return since && memory.probed && (now - *since >= waitLimit() || (rules.oneOff && now > *since));
}

bool JobView::awaitsHarmlessRetry() const {
    // While a node starts, no scheduler may give the job's history, which dates the retry.
    const auto retry = nextRetry(job);
    if (job.phase != Job::Phase::Crashing || memory.fault || now >= retry.value_or(now) + 90s)
        return false;
    // As a cluster's nodes restart in turn, a job's first retry often meets the next one going down.
    const qint64 harmless = explainCrash(job).harmlessCrashes;
    const qint64 allowed = harmless == 1 && memory.progress.clustered ? 2 : harmless;
    return std::max<qint64>(1, job.errorCount) <= allowed;
}

bool JobView::isOnUnprovedRetry() const {
    const Progress& progress = memory.progress;
    if (!running() || !memory.crashedSinceItMoved)
        return false;
    return progress.startingSince || (progress.pending > 0 && !backlogMayBeRejected() && !progress.batch.isSlow());
}

bool JobView::fallingBehind() const {
    const Progress& progress = memory.progress;
    const bool moves = running() && progress.lastMoved > now - 1min;
    if (!moves || !progress.behind())
        return false;
    const auto pending = static_cast<double>(progress.pending.value_or(0));
    const Duration leastSpan = rules.oneOff ? 1ms : shortestTrend;
    const double leastGrowth = rules.oneOff ? 0 : std::min(pending / 20, 1000.0);
    const auto& backlog = progress.pendingTrend;
    return backlog.span() >= leastSpan && backlog.change() > 0 && backlog.floorChange() > leastGrowth;
}

bool JobView::isBehindWithNoTrend() const {
    const Progress& progress = memory.progress;
    if (!running() || !progress.behind() || progress.stalledSince || rules.oneOff)
        return false;
    const auto standing = progress.standing();
    const bool stands = standing && standing->length() >= longestUsualPause;
    return stands || (progress.pendingTrend.span() < shortestTrend && progress.pendingTrend.change() >= 0);
}

std::optional<Duration> JobView::timeToCatchUp() const {
    if (!running() || !memory.progress.behind() || memory.progress.stalledSince)
        return std::nullopt;
    return memory.progress.pendingTrend.timeToZero(10s);
}

QString stateTitleOf(const QString& state) {
    return state == "rescanning" ? rule::rescanning.title : QString();
}

PipelineSummary summarise(const JobView& view) {
    const JobMemory& memory = view.memory;
    Standing standing = standingOf(view);
    if (memory.lossWatch.inDoubt() && standing.health != Health::Critical && !memory.fault)
        standing = inDoubt(view);
    // The finding makes it critical. The rest stays, for when a person has dismissed that.
    if (memory.lossWatch.loss()) {
        standing.state = "missing_data";
        if (standing.health == Health::Ok)
            standing.note = "The target lacks documents that the job has passed.";
    }
    PipelineSummary summary{.id = memory.key,
                            .name = memory.name,
                            .state = standing.state,
                            .health = standing.health,
                            .note = standing.note};
    summary.values = {{"through_seq", orNull(numberOf(view.job.through))},
                      {"checkpointed_seq", orNull(memory.checkpointedBy(view.job))},
                      {"source_head_seq", orNull(memory.head)},
                      {"pending", orNull(memory.progress.pending)}};
    summary.stateTitle = stateTitleOf(standing.state);
    summary.glance = glanceAt(view, summary);
    summary.evidence = standing.evidence;
    summary.blindSpots = blindSpotsOf(view);
    summary.finished = view.job.phase == Job::Phase::Completed;
    summary.patience = standing.patience;
    summary.nextStep = standing.nextStep;
    summary.transit = transitOf(view, summary);
    return summary;
}

} // namespace hw::couchdb
