#include "models/systems/couchdb/progress.h"

#include "models/text/wording.h"

namespace hw::couchdb {
namespace {

constexpr Duration backlogWindow = 4min;
constexpr Duration speedWindow = 1min;

void holdSince(std::optional<Instant>& since, bool holds, Instant now) {
    since = holds ? std::optional(std::min(now, since.value_or(now))) : std::nullopt;
}

} // namespace

std::optional<TimeRange> Progress::standing() const {
    return waitingSince && stillWaitingAt ? std::optional(TimeRange{*waitingSince, *stillWaitingAt}) : std::nullopt;
}

void Progress::followRun(const Job& job, const Probe* probe, Instant now, QList<Event>& events) {
    if (!job.run.isEmpty() && job.run != run) {
        run = job.run;
        expectedStart = std::max(expectedStart, std::exchange(durable, std::nullopt));
        for (Trend* trend : {&pendingTrend, &throughTrend, &checkedTrend, &missingTrend, &writtenTrend})
            trend->clear();
        batch = {};
        waitingSince = uncheckpointedSince = std::nullopt;
    }

    // A re-scan can be over between two polls, and then only the new session's start shows it.
    std::optional<qint64> began = job.phase == Job::Phase::Running ? numberOf(job.checkpointed) : std::nullopt;
    bool newSession = false;
    if (probe && probe->pair.settled && probe->pair.source.outcome == CheckpointEnd::Outcome::Found) {
        const Checkpoint& checkpoint = probe->pair.source.checkpoint;
        newSession = !session.isEmpty() && session != checkpoint.sessionId && !probe->pair.disagrees();
        if (newSession)
            began = checkpoint.history.value(0).startedFrom;
        if (newSession || session.isEmpty())
            session = checkpoint.sessionId;
        if (job.phase != Job::Phase::Running)
            durable = std::max(durable, checkpoint.last.number);
    }

    // On a cluster the number depends on which shard copies the job reads, so only a known start is a rewind.
    const bool comparable = !clustered || began == 0 || began == sinceSeq;
    if (began && expectedStart && *began < *expectedStart && comparable) {
        rewind = Rewind{now, *expectedStart, *began, began == sinceSeq};
        events << Event{now, job.key, "rewound",
                        QString("Restarted from %1 instead of %2").arg(grouped(*began), grouped(*expectedStart))};
        expectedStart.reset();
        session.clear();
    } else if (newSession) {
        events << Event{now, job.key, "new session", "Session " + session.left(8) + " wrote its first checkpoint"};
        expectedStart.reset();
    }
    if (job.phase == Job::Phase::Running && job.checkpointed)
        durable = job.checkpointed->number;
}

void Progress::followProbe(const Probe& probe) {
    sinceSeq = probe.pair.since ? probe.pair.since->sequence.number : std::nullopt;
    clustered =
        clustered || (probe.source && probe.source->hasReplicas) || (probe.target && probe.target->hasReplicas);
    const auto found = probe.source ? probe.source->head.number : std::nullopt;
    if (found != head)
        headSince.reset();
    head = found;
    holdSince(headSince, head.has_value(), probe.pair.readAt);
    stillHeadAt = probe.pair.readAt;
}

void Progress::followBacklog(std::optional<qint64> backlog, Instant now) {
    // The trend starts when the job falls behind, so that a burst which then drains is not taken for growth.
    if (!behind())
        pendingTrend.clear();
    pending = backlog;
    holdSince(waitingSince, backlog > 0, now);
    stillWaitingAt = now;
    if (backlog)
        pendingTrend.add(now, static_cast<double>(*backlog), backlogWindow);
}

void Progress::followBatch(const Job& job, const Probe* probe, Instant now) {
    if (job.phase != Job::Phase::Running || !waitingSince || !pending || !job.written) {
        batch = {};
        return;
    }
    if (probe && probe->target && probe->target->everWritten)
        batch.followTarget(*probe->target->everWritten);
    if (!batch.follow(*job.written, *pending, now))
        return;
    waitingSince = stillWaitingAt;
    stalledSince.reset();
}

void Progress::observe(const Job& job, const Probe* probe, bool sourceInReach, Instant now, QList<Event>& events) {
    // When the clock is set back, how long the job has stood must not go back with it.
    if (const Duration back = stillWaitingAt.value_or(now) - now; back > 0ms) {
        for (std::optional<Instant>* time : {&lastMoved, &waitingSince, &stillWaitingAt, &uncheckpointedSince,
                                             &tasklessSince, &startingSince, &starvedSince, &stalledSince})
            *time = *time ? std::optional(**time - back) : std::nullopt;
    }
    // Even a re-scan that is over at once is worth a minute on screen.
    if (rewind && now - rewind->time >= 1min &&
        (numberOf(job.through) >= rewind->from || pending == 0 || job.phase == Job::Phase::Completed))
        rewind.reset();
    if (probe)
        followProbe(*probe);
    followRun(job, probe, now, events);

    const bool running = job.phase == Job::Phase::Running;
    const bool moved = through && job.through && !through->samePlace(*job.through);
    movedAtLastPoll = moved && distance(*job.through, *through).value_or(0) == 0;
    if (movedAtLastPoll)
        lastMoved = now;
    // A job that has just come out of a stall has had no chance to write a checkpoint.
    if (moved && standing() && standing()->length() >= job.checkpointInterval.value_or(30s))
        uncheckpointedSince.reset();
    // What piled up while it stood says nothing of whether it keeps up.
    if (moved && (stalledSince || (standing() && standing()->length() >= speedWindow)))
        pendingTrend.clear();
    if (moved || !running) {
        waitingSince.reset();
        batch = {};
    }
    if (checkpointed != job.checkpointed)
        uncheckpointedSince.reset();
    through = job.through;
    checkpointed = job.checkpointed;
    holdSince(uncheckpointedSince, running && through && checkpointed && !through->samePlace(*checkpointed), now);
    holdSince(tasklessSince, running && !job.hasTask, now);
    holdSince(startingSince, running && !through, now);

    if (!sourceInReach)
        followBacklog(running ? job.reportedPending : std::nullopt, now);
    else if (probe)
        followBacklog(probe->pending, probe->pair.readAt);
    if (probe || !sourceInReach)
        followBatch(job, probe, now);
    holdSince(starvedSince, job.phase == Job::Phase::Waiting && pending != 0, now);
    if (movedAtLastPoll || pending == 0 || job.phase == Job::Phase::Completed)
        stalledSince.reset();
    const auto follow = [&](Trend& trend, const std::optional<qint64>& value) {
        if (running && value)
            trend.add(now, static_cast<double>(*value), speedWindow);
    };
    follow(throughTrend, numberOf(through));
    follow(checkedTrend, job.checked);
    follow(missingTrend, job.missing);
    follow(writtenTrend, job.written);
}

bool Progress::behind() const {
    constexpr double leastBacklog = 200;
    constexpr double secondsInFlight = 15;
    return static_cast<double>(pending.value_or(0)) >
           std::max(leastBacklog, throughTrend.rate().value_or(0) * secondsInFlight);
}

bool Progress::rescanning() const {
    // A two-way pair also checks without writing, but it is not behind.
    const double checked = checkedTrend.change();
    const double lacked = std::max(missingTrend.change(), writtenTrend.change());
    return checked >= 50 && lacked <= checked / 10 && (behind() || (rewind && pending > 0));
}

} // namespace hw::couchdb
