#include "models/couchdb/job_rules.h"

#include "models/couchdb/checkpoint_diff.h"
#include "models/couchdb/crash_reason.h"
#include "models/couchdb/repair.h"

namespace hw::couchdb {
namespace {

using Found = std::optional<Diagnosis>;

QString subject(const JobView& view) {
    return "Replication " + view.memory.name;
}
Command inspect(const JobView& view) {
    return inspectCommand(view.job, view.serverUrl);
}
QList<Command> inspectAndRestart(const JobView& view) {
    QList<Command> commands{inspect(view)};
    if (const auto restart = restartCommand(view.job, view.serverUrl))
        commands << *restart;
    return commands;
}
QList<Command> reset(const JobView& view) {
    const auto command =
        resetCommand(view.job, view.serverUrl, view.memory.ends.targetUrl, view.memory.checkpointId);
    return command ? QList<Command>{*command} : QList<Command>{};
}

QString lossEvidence(const Loss& loss) {
    const QString expected = grouped(loss.expected);
    const QString found = grouped(loss.found);
    switch (loss.cause) {
    case Loss::Cause::TargetBehindInSession:
        return QString("In one session the source's checkpoint read %1 and the target's %2, as when the target is "
                       "restored "
                       "from a backup. CouchDB goes by the source's, so the changes between are never copied.")
            .arg(expected, found);
    case Loss::Cause::JobBeyondSourceHead:
        return QString("The job had passed %1 when the source ended at %2, as when the source is restored from a "
                       "backup. "
                       "New changes up to %1 are skipped.")
            .arg(expected, found);
    case Loss::Cause::SourceRecreated:
        return "The source database was deleted and recreated under the running job.";
    case Loss::Cause::TargetRecreated:
        return "The target database was deleted and recreated under the running job, which does not copy again "
               "what it has passed.";
    case Loss::Cause::SourceWentBack:
    case Loss::Cause::TargetWentBack:
        return QString("The %1 went back from sequence %2 to %3, as in a restore, and the job carried on from "
                       "where it was.")
            .arg(loss.cause == Loss::Cause::SourceWentBack ? "source" : "target", expected, found);
    case Loss::Cause::Verified: break;
    }
    return QString("A verification found %1 that the job had passed and the target lacked.")
        .arg(counted(loss.expected, "revision"));
}

Found crashing(const JobView& view) {
    if (view.job.phase != Job::Phase::Crashing)
        return std::nullopt;
    const CrashReason reason = explainCrash(view.job);
    return Diagnosis{Health::Critical, subject(view) + " is crashing: " + reason.what,
                     QString("CouchDB retries after a wait that starts at 30 s and doubles with each crash (%1 in "
                             "a row so far). It says: %2")
                         .arg(grouped(std::max<qint64>(1, view.job.errorCount)), view.job.error),
                     reason.nextStep + " Then restart the job to skip the wait.", inspectAndRestart(view)};
}

Found failed(const JobView& view) {
    if (view.job.phase != Job::Phase::Failed)
        return std::nullopt;
    const CrashReason reason = explainCrash(view.job);
    return Diagnosis{Health::Critical, subject(view) + " has failed: " + reason.what,
                     "CouchDB does not retry it. It says: " + view.job.error, reason.nextStep,
                     inspectAndRestart(view)};
}

Found stalled(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.stalled())
        return std::nullopt;
    return Diagnosis{
        Health::Critical,
        subject(view) + " has not moved for " + roughly(view.now - progress.waitingSince.value_or(view.now)),
        QString("It says that it is running, but stands at %1 with %2 waiting. Usually the target has stopped "
                "answering, or a connection is hung.")
            .arg(progress.through.value_or(Sequence{}).text(), counted(progress.pending.value_or(0), "change")),
        "Check the target and the network, then restart the job.", inspectAndRestart(view)};
}

Found taskless(const JobView& view) {
    const auto since = view.memory.progress.tasklessSince;
    if (!since || view.now - *since < 1min)
        return std::nullopt;
    return Diagnosis{Health::Warning, subject(view) + " is listed as running but has no active task",
                     "It has been absent from _active_tasks for " + roughly(view.now - *since) +
                         ", as when its process hangs after a timeout.",
                     "Restart the job.", inspectAndRestart(view)};
}

Found fallingBehind(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.fallingBehind() || view.stalled())
        return std::nullopt;
    return Diagnosis{
        Health::Warning,
        subject(view) + " is falling behind",
        QString("Its backlog grew by %1 in %2, to %3. The source is written to faster than the job copies.")
            .arg(measured(progress.pendingTrend.change()), roughly(progress.pendingTrend.span()),
                 counted(progress.pending.value_or(0), "change")),
        "Check the target's load and the network; raise the job's worker_processes or worker_batch_size.",
        {inspect(view)}};
}

Found rewound(const JobView& view) {
    const auto& rewind = view.memory.progress.rewind;
    if (!rewind)
        return std::nullopt;
    return Diagnosis{
        Health::Warning,
        subject(view) + " rewound on restart",
        QString("It resumed from %1 instead of %2 and re-reads about %3. The two checkpoints disagreed, as after a "
                "restore, or one was deleted.")
            .arg(grouped(rewind->to), grouped(rewind->from), counted(rewind->from - rewind->to, "change")),
        "Let it run: a re-scan is safe. If it recurs, find what restores a database or deletes its checkpoint.",
        {inspect(view)}};
}

Found rescanning(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.running() || !progress.rescanning())
        return std::nullopt;
    return Diagnosis{Health::Warning,
                     subject(view) + " is re-scanning changes that the target already has",
                     QString("In %1 it checked %2 revisions and wrote %3, as after a lost checkpoint. New changes "
                             "wait behind the re-scan.")
                         .arg(roughly(progress.checkedTrend.span()), measured(progress.checkedTrend.change()),
                              measured(progress.writtenTrend.change())),
                     "Let it run; restarting does not make it faster.",
                     {inspect(view)}};
}

Found frozen(const JobView& view) {
    const Progress& progress = view.memory.progress;
    const Duration interval = view.job.checkpointInterval.value_or(30s);
    const auto since = progress.uncheckpointedSince;
    if (!since || !progress.lastMoved || *progress.lastMoved - *since < 3 * interval + 2s)
        return std::nullopt;
    return Diagnosis{Health::Warning,
                     subject(view) + " advances, but its checkpoint does not",
                     QString("The checkpoint has stood at %1 for %2, though one is due every %3, so a restart "
                             "would repeat all since. %4")
                         .arg(progress.checkpointed.value_or(Sequence{}).text(), roughly(view.now - *since),
                              spelled(interval),
                              view.job.usesCheckpoints ? "Writing it may be failing."
                                                       : "The job sets use_checkpoints to false."),
                     view.job.usesCheckpoints ? "Check that the job's user may write _local documents at both ends."
                                              : "Remove use_checkpoints from the job, unless it is meant.",
                     {inspect(view)}};
}

Found writeFailures(const JobView& view) {
    const qint64 failures = view.memory.writeFailures - view.memory.excusedWriteFailures;
    if (failures <= 0)
        return std::nullopt;
    return Diagnosis{
        Health::Warning, QString("%1 could not write %2").arg(subject(view), counted(failures, "document")),
        "The target refused them, usually through a validation function or a size limit, and the job "
        "does not try them again.",
        "Find the reason in the server's log and remove it, reset the job, then choose Verify.", reset(view)};
}

Found idChanged(const JobView& view) {
    const auto& change = view.memory.idChange;
    if (!change)
        return std::nullopt;
    return Diagnosis{
        Health::Warning,
        subject(view) + " has a new id, so it starts from 0",
        QString("Its id went from %1 to %2 because %3. This is a new replication, not drift; the old checkpoint "
                "stays behind.")
            .arg(change->oldId.left(8), view.memory.checkpointId.left(8),
                 change->serverChanged ? "the server's uuid changed" : "its URLs, user, headers or filter changed"),
        change->serverChanged ? "Let it run, and give the server a fixed uuid."
                              : "Let it run, or undo the edit to resume from the old checkpoint.",
        {inspect(view)}};
}

Found drift(const JobView& view, const CheckpointPair& pair, const RestartPoint& point) {
    using enum RestartPoint::Verdict;
    // A job that is already re-reading will write over the drift at its next checkpoint.
    if (point.verdict == Clean || point.verdict == SkipsChanges || pair.neverCheckpointed() ||
        view.job.phase == Job::Phase::Completed || view.memory.progress.rewind)
        return std::nullopt;
    const DiffExplanation explanation = explain(pair);
    return Diagnosis{Health::Warning,
                     subject(view) + " would rewind if it restarted",
                     sentence(explanation.headline) + ' ' + explanation.rule,
                     explanation.advice,
                     {inspect(view)}};
}

} // namespace

void judgeLoss(const JobView& view, Update& update) {
    const auto& loss = view.memory.lossWatch.loss();
    Found found;
    if (loss) {
        found = Diagnosis{Health::Critical, subject(view) + " is missing data", lossEvidence(*loss),
                          view.memory.lossWatch.rescanning()
                              ? "A re-scan from 0 is under way; this closes when it has caught up."
                              : "Choose Verify to count what is missing, then reset the job. A plain restart does "
                                "not repair it."};
        if (view.memory.lastListed == view.now)
            found->commands << reset(view);
    }
    update.judge("replication.missing_data", view.job.key, Condition::Timing::UntilDisproved, found,
                 loss ? std::optional(loss->since) : std::nullopt);
}

void judgeJob(const JobView& view, Update& update) {
    using enum Condition::Timing;
    const QString& key = view.job.key;
    const Progress& progress = view.memory.progress;
    judgeLoss(view, update);
    update.judge("replication.crashing", key, AtOnce, crashing(view));
    update.judge("replication.failed", key, AtOnce, failed(view));
    update.judge("replication.no_task", key, AtOnce, taskless(view));
    update.judge("replication.rewound", key, AtOnce, rewound(view));
    update.judge("replication.checkpoint_frozen", key, AtOnce, frozen(view));
    update.judge("replication.write_failures", key, AtOnce, writeFailures(view));
    update.judge("replication.id_changed", key, AtOnce, idChanged(view));

    // Without a backlog figure these cannot be judged, and so stay as they are.
    if (progress.pending || !view.running()) {
        update.judge("replication.stalled", key, view.rules.oneOff ? Held : AtOnce, stalled(view),
                     progress.waitingSince);
        update.judge("replication.falling_behind", key, Held, fallingBehind(view));
        update.judge("replication.rescanning", key, AtOnce, rescanning(view));
    }
    if (!view.memory.log.versions.isEmpty()) {
        const CheckpointPair& pair = view.memory.log.versions.last();
        if (const auto point = pair.restart())
            update.judge("replication.checkpoint_drift", key, AtOnce, drift(view, pair, *point));
    }
}

} // namespace hw::couchdb
