#include "models/systems/couchdb/loss_watch.h"

namespace hw::couchdb {
namespace {

/// Whether `found` is below `expected` by more than the copies of a shard usually differ among themselves.
bool fallsShort(const DatabaseInfo& found, const std::optional<qint64>& expected) {
    if (!expected || !found.head.number)
        return false;
    const qint64 tolerance = found.hasReplicas ? std::max<qint64>(1000, *expected / 20) : 0;
    return *found.head.number < *expected - tolerance;
}

bool isRecreation(const Loss& sign) {
    return sign.cause == Loss::Cause::SourceRecreated || sign.cause == Loss::Cause::TargetRecreated;
}

/// With no earlier sighting to compare, a recreated target shows as an empty one that the job has written to.
bool looksEmptied(const Job& job, const Probe& probe) {
    return probe.target && probe.target->documents == 0 && probe.source && probe.source->documents > 0 &&
           job.written > 0 && numberOf(job.taskThrough) > 0 &&
           probe.pair.target.outcome == CheckpointEnd::Outcome::NoCheckpoint &&
           probe.pair.source.outcome == CheckpointEnd::Outcome::Found && probe.pending == 0;
}

} // namespace

void LossWatch::forgetDatabases() {
    m_source = m_target = {};
    m_lastTarget.reset();
    m_doubtedTarget.reset();
    m_suspicion.reset();
    m_overrun.reset();
}

bool LossWatch::wantsVerification(Instant now) const {
    const bool clockWentBack = m_verifyFrom - now > 1h;
    return (m_suspicion || m_needsRecount) && (now >= m_verifyFrom || clockWentBack);
}

LossWatch::Sighting* LossWatch::replicatedEndOf(const Loss& sign) {
    Sighting* end = nullptr;
    if (sign.cause == Loss::Cause::TargetWentBack)
        end = &m_target;
    else if (sign.cause == Loss::Cause::SourceWentBack || sign.cause == Loss::Cause::JobBeyondSourceHead)
        end = &m_source;
    return end && end->info && end->info->hasReplicas ? end : nullptr;
}

std::optional<Loss> LossWatch::inSourceHead(const Job& job, const Probe& probe) {
    if (!probe.source)
        return std::nullopt;
    const qint64 head = probe.source->head.number.value_or(0);
    const auto before = std::exchange(m_overrun, std::nullopt);
    if (!fallsShort(*probe.source, numberOf(job.through)) ||
        !fallsShort(*probe.source, numberOf(job.taskThrough))) {
        // The source has overtaken a job that stayed where it was, so what it wrote meanwhile was skipped.
        const bool overtaken = before && head > before->found && numberOf(job.through) >= before->expected;
        return overtaken ? before : std::nullopt;
    }
    const Loss sign{Loss::Cause::JobBeyondSourceHead, probe.pair.readAt, numberOf(job.through).value_or(0), head};
    if (probe.source->hasReplicas)
        return m_source.harmlessHead && head >= *m_source.harmlessHead ? std::nullopt : std::optional(sign);
    m_overrun = sign;
    return before && before->found == head ? std::nullopt : m_overrun;
}

std::optional<Loss> LossWatch::inCheckpoints(const Job& job, const Probe& probe, bool hurry) {
    const Instant now = probe.pair.readAt;
    if (looksEmptied(job, probe) && m_pairMark != m_excusedMark)
        return Loss{Loss::Cause::TargetRecreated, now};
    const auto point = probe.pair.restart();
    if (!point)
        return std::nullopt;

    const bool skips = point->verdict == RestartPoint::Verdict::SkipsChanges &&
                       point->rule != RestartPoint::Rule::SinceSeq && probe.pair.settled &&
                       m_pairMark != m_excusedMark;
    const Sequence& target = probe.pair.target.checkpoint.last;
    // A running job may just be slow over its second write, unless the target's checkpoint goes back or stays put.
    const bool lasting =
        job.run.isEmpty() || m_doubtedTarget == target || (m_lastTarget && distance(target, *m_lastTarget) > 0);
    m_lastTarget = target;
    m_doubtedTarget = skips ? m_lastTarget : std::nullopt;
    if (!skips || !(lasting || hurry))
        return std::nullopt;
    return Loss{Loss::Cause::TargetBehindInSession, now, point->resume.number.value_or(0),
                target.number.value_or(0)};
}

/// The first session was meant to begin at "now". Each later one has passed over what was written since the last.
std::optional<Loss> LossWatch::inStartFromNow(const CheckpointPair& pair) {
    const Checkpoint& checkpoint = pair.source.checkpoint;
    if (!pair.startsFromNow() || !pair.restart() || checkpoint.history.size() < 2 ||
        checkpoint.sessionId == m_sessionFromNow)
        return std::nullopt;
    m_sessionFromNow = checkpoint.sessionId;
    return Loss{Loss::Cause::StartedFromNow, pair.readAt};
}

std::optional<Loss> LossWatch::inStartFurtherOn(const CheckpointPair& pair) {
    const std::optional<Sequence> reached = pair.beforeSinceSeq();
    if (!reached || !pair.since || !pair.restart() || pair.since->sequence.token == m_suspectedSinceSeq)
        return std::nullopt;
    m_suspectedSinceSeq = pair.since->sequence.token;
    return Loss{Loss::Cause::StartedFurtherOn, pair.readAt, pair.since->sequence.number.value_or(0),
                reached->number.value_or(0)};
}

std::optional<Loss> LossWatch::inChange(const Sighting& before, const std::optional<DatabaseInfo>& now,
                                        bool atSource, const Job& job, const Probe& probe) {
    using enum Loss::Cause;
    if (!before.info || !now)
        return std::nullopt;
    Loss loss{Verified, probe.pair.readAt, before.info->head.number.value_or(0), now->head.number.value_or(0)};
    if (now->wasRecreatedSince(before.info->createdAt)) {
        loss.cause = atSource ? SourceRecreated : TargetRecreated;
        return before.run.isEmpty() ? std::nullopt : std::optional(loss);
    }
    // A shard copy that missed updates counts lower for good, but holds as many documents as the others.
    const bool knownLowCopy =
        before.harmlessHead && loss.found >= *before.harmlessHead && now->everWritten >= before.info->everWritten;
    if (!fallsShort(*now, before.info->head.number) || knownLowCopy)
        return std::nullopt;

    // A job that restarts after a restore usually goes back to a shared session and heals. It has not if it never
    // stopped, or if its new session began where the old one left off.
    const bool neverStopped = !job.run.isEmpty() && job.run == before.run;
    const bool resumedInPlace = before.checkpointed > 0 && probe.pair.restart() && !probe.pair.disagrees() &&
                                probe.pair.source.checkpoint.history.value(0).startedFrom >= before.checkpointed;
    loss.cause = atSource ? SourceWentBack : TargetWentBack;
    return neverStopped || resumedInPlace ? std::optional(loss) : std::nullopt;
}

void LossWatch::observe(const Job& job, const Probe& probe, bool hurry) {
    const CheckpointPair& pair = probe.pair;
    m_pairMark =
        QStringList{pair.id, pair.source.checkpoint.last.token, pair.target.checkpoint.last.token}.join(' ');
    const QStringList sessions = pair.source.checkpoint.sessionIds() + pair.target.checkpoint.sessionIds();

    const auto beyondHead = inSourceHead(job, probe);
    const auto inPair = inCheckpoints(job, probe, hurry);
    const auto present = beyondHead ? beyondHead : inPair;
    const auto atTarget = inChange(m_target, probe.target, false, job, probe);
    const auto inDatabase = atTarget ? atTarget : inChange(m_source, probe.source, true, job, probe);
    const auto inStart = [&] { return pair.startsFromNow() ? inStartFromNow(pair) : inStartFurtherOn(pair); };
    const auto changed = inDatabase ? inDatabase : inStart();
    const bool recreated = changed && isRecreation(*changed);
    // After a recreation the job may already have started again from 0, which is the very re-scan that repairs it.
    const QString runAtRecreation = atTarget ? m_target.run : m_source.run;

    const auto checkpointed = pair.source.checkpoint.last.number;
    if (probe.source)
        m_source = {probe.source, job.run, checkpointed, m_source.harmlessHead};
    if (probe.target)
        m_target = {probe.target, job.run, checkpointed, m_target.harmlessHead};

    // A state that lasts is the loss that is already known; a change is a new one.
    const auto sign = present && !recreated && !m_loss ? present : changed;
    if (sign)
        suspect(*sign, probe);
    for (const auto& news : {changed, beyondHead}) {
        if (news && !replicatedEndOf(*news))
            m_lastSign = pair.readAt;
    }
    if (changed || present) {
        m_oldSessions = recreated ? m_sessions : m_sessions + sessions;
        m_lossRun = recreated ? runAtRecreation : job.run;
        m_rescanTo.reset();
    }
    if (m_loss && !present && !m_overrun)
        followRescan(job, probe);
    if (pair.restart())
        m_sessions = sessions;
}

void LossWatch::suspect(const Loss& sign, const Probe& probe) {
    using enum CheckpointEnd::Outcome;
    if (probe.pair.source.outcome == NotConfigured || probe.pair.target.outcome == NotConfigured) {
        // Nothing can be compared. A single copy's sequence is proof enough; a cluster's is none.
        if (!replicatedEndOf(sign))
            confirm(sign);
    } else if (!m_suspicion) {
        m_suspicion = sign;
        m_verifyFrom = sign.since;
        m_missedOnce = false;
    }
}

void LossWatch::confirm(Loss loss) {
    if (m_loss) {
        loss.since = m_loss->since;
        loss.occurrence = m_loss->occurrence + 1;
    }
    m_loss = loss;
    m_suspicion.reset();
}

void LossWatch::excuse() {
    if (Sighting* end = m_suspicion ? replicatedEndOf(*m_suspicion) : nullptr)
        end->harmlessHead = std::min(m_suspicion->found, end->harmlessHead.value_or(m_suspicion->found));
    m_suspicion.reset();
    m_doubtedTarget.reset();
    m_excusedMark = m_pairMark;
}

void LossWatch::followRescan(const Job& job, const Probe& probe) {
    if (!probe.source || !probe.pair.restart() || probe.pair.disagrees() ||
        (!job.run.isEmpty() && job.run == m_lossRun))
        return;
    const Checkpoint& checkpoint = probe.pair.source.checkpoint;
    const bool fromZero = std::ranges::any_of(checkpoint.history, [this](const CheckpointSession& session) {
        return session.startedFrom == 0 && !m_oldSessions.contains(session.id);
    });
    if (fromZero && !m_rescanTo)
        m_rescanTo = probe.source->head.number.value_or(std::numeric_limits<qint64>::max());
    const bool caughtUp =
        probe.pending == 0 || checkpoint.last.number >= m_rescanTo || job.phase == Job::Phase::Completed;
    if (!m_rescanTo || !caughtUp)
        return;
    m_rescanTo.reset();
    m_needsRecount = job.writeFailures > 0 || checkpoint.history.value(0).refused > 0;
    if (m_needsRecount)
        m_oldSessions += checkpoint.sessionIds();
    else
        m_loss.reset();
}

void LossWatch::observe(const Verification& verification, Instant now) {
    using enum Verification::Stage;
    constexpr Duration copiesSettle = 15s;
    if (verification.stage == Running)
        return;
    if (verification.stage != Finished) {
        m_verifyFrom = now + (verification.stage == Cancelled ? Duration(1h) : Duration(10s));
        return;
    }
    m_needsRecount = false;
    if (verification.clean()) {
        const auto isNewer = [&](Instant time) { return time > verification.started && time <= now; };
        if (isNewer(m_lastSign) || (m_suspicion && isNewer(m_suspicion->since)) ||
            (m_loss && isNewer(m_loss->since)))
            return;
        excuse();
        m_loss.reset();
        m_rescanTo.reset();
        return;
    }

    if (!m_suspicion) {
        if (verification.filterUnknown)
            return;
        if (m_loss) {
            m_loss->missing = verification.missing;
            return;
        }
        m_suspicion = Loss{Loss::Cause::Verified, verification.started};
        m_missedOnce = false;
        m_oldSessions = m_sessions;
        m_lossRun = m_source.run;
    }
    if (verification.filterUnknown && replicatedEndOf(*m_suspicion)) {
        excuse();
        return;
    }
    // The job may read a shard copy that has yet to receive what another copy has just listed.
    if (m_source.info && m_source.info->hasReplicas && !m_missedOnce) {
        m_missedOnce = true;
        m_verifyFrom = now + copiesSettle;
        return;
    }
    Loss loss = *m_suspicion;
    if (!verification.filterUnknown)
        loss.missing = verification.missing;
    confirm(loss);
}

} // namespace hw::couchdb
