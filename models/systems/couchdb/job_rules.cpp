#include "models/systems/couchdb/job_rules.h"

#include "models/systems/couchdb/advice.h"
#include "models/systems/couchdb/checkpoint_diff.h"
#include "models/systems/couchdb/crash_reason.h"
#include "models/systems/couchdb/rule_catalogue.h"

namespace hw::couchdb {
namespace {

/// What a rule found, and what it would advise if it were the job's only finding.
struct Trouble {
    /// The summary, after the job's name.
    QString predicate;
    QString evidence;
    Advice advice;
    QString cause;
    std::optional<Instant> since;
    bool dismissible = false;
    Role role = Role::Aside;
    /// CouchDB's own words.
    QString details;
    /// The one that refuses the job's login, if that is the trouble.
    QString server;
};

using Found = std::optional<Trouble>;
using Repair = Advice::Repair;

constexpr auto removeSinceSeq = "Remove since_seq from the job, unless you still need it.";

QString signOf(const Loss& loss) {
    const QString expected = grouped(loss.expected);
    const QString found = grouped(loss.found);
    switch (loss.cause) {
    case Loss::Cause::TargetBehindInSession:
        return QString("The target may have been restored from a backup: in the same session, the source's "
                       "checkpoint was at %1 and the target's at %2. CouchDB uses the source's checkpoint, and "
                       "never copies the changes between the two.")
            .arg(expected, found);
    case Loss::Cause::JobBeyondSourceHead:
        return QString("The source may have been restored from a backup: the job had passed sequence %1 when the "
                       "source's last sequence was %2. The job skips new changes up to %1.")
            .arg(expected, found);
    case Loss::Cause::SourceRecreated:
        return "The source database was deleted and recreated while the job was running.";
    case Loss::Cause::TargetRecreated:
        return "The target database was deleted and recreated while the job was running. The job does not copy the "
               "earlier changes again.";
    case Loss::Cause::SourceWentBack:
    case Loss::Cause::TargetWentBack:
        return QString("The %1 went back from sequence %2 to %3, perhaps because of a restore. The job carried on "
                       "from its old position.")
            .arg(loss.cause == Loss::Cause::SourceWentBack ? "source" : "target", expected, found);
    case Loss::Cause::StartedFromNow:
        return "The job has restarted, and its since_seq of \"now\" made it skip the changes that were waiting.";
    case Loss::Cause::StartedFurtherOn:
        return QString("The job had copied up to sequence %1, and its since_seq makes it go on from %2.")
            .arg(found, expected);
    case Loss::Cause::Verified: break;
    }
    return {};
}

Found missingData(const JobView& view) {
    static const QStringList causes{"target_restored",  "source_restored", "source_recreated",
                                    "target_recreated", "source_restored", "target_restored",
                                    "verified",         "since_seq",       "since_seq"};
    const auto& loss = view.memory.lossWatch.loss();
    if (!loss)
        return std::nullopt;
    QString evidence = signOf(*loss) + ' ';
    if (loss->missing)
        evidence +=
            QString("The target lacks %1 that the job has passed.").arg(counted(*loss->missing, "revision"));
    else if (loss->cause != Loss::Cause::Verified)
        evidence += "How much is missing could not be counted.";
    QString cause = causes.value(static_cast<int>(loss->cause));
    // A loss that follows a dismissed one must be announced.
    if (loss->occurrence > 1)
        cause += '_' + QString::number(loss->occurrence);
    return Trouble{.predicate = "is missing data",
                   .evidence = evidence.trimmed(),
                   .advice = adviceOnLoss(view),
                   .cause = cause,
                   .since = loss->since,
                   .dismissible = true};
}

QString retryText(const JobView& view) {
    const QString crashes = view.job.errorCount > 1 ? counted(view.job.errorCount, "time") : "once";
    const auto retry = nextRetry(view.job);
    if (!retry)
        return QString("It has failed to start %1, and CouchDB waits longer before each retry.").arg(crashes);
    return QString("It has crashed %1. The next retry is due %2.")
        .arg(view.job.errorCount > 1 ? crashes + " in a row" : crashes,
             *retry > view.now ? "in about " + roughly(*retry - view.now) : "now");
}

/// Highwater's own failure to reach one of the job's ends is evidence that the end is what stops the job.
Role roleOf(const std::optional<EndFault>& fault) {
    if (!fault || fault->outcome != CheckpointEnd::Outcome::Unreachable)
        return Role::Aside;
    return fault->atSource ? Role::InputFails : Role::OutputFails;
}

/// The error of a crash in an outage is all that CouchDB shows until the next retry, and is no new cause.
CrashReason reasonForCrash(const JobView& view) {
    const auto& outage = view.memory.outageAtCrash;
    if (view.memory.fault || !outage)
        return explainCrash(view.job, view.memory.fault);
    CrashReason reason = explainCrash(view.job, outage);
    if (reason.cause == "unreachable") {
        reason.what = "the " + outage->side() + " could not be reached";
        reason.nextStep =
            "The " + outage->side() + " answers Highwater again. Check that the job's server reaches it.";
    }
    return reason;
}

Found crashing(const JobView& view) {
    if (view.job.phase != Job::Phase::Crashing)
        return std::nullopt;
    const auto& fault = view.memory.fault;
    const CrashReason reason = reasonForCrash(view);
    QStringList evidence{retryText(view)};
    if (const auto pending = view.memory.progress.pending)
        evidence << QString("Its backlog is %1.").arg(counted(*pending, "change"));
    if (fault && !fault->cause.isEmpty())
        evidence << sentence(QString("Highwater cannot read the %1 either: %2").arg(fault->side(), fault->cause));
    return Trouble{.predicate = "is crashing: " + reason.what,
                   .evidence = evidence.join(' '),
                   .advice = Advice{reason.nextStep, Repair::Restart},
                   .cause = reason.cause,
                   .role = reason.cause == "unreachable" ? roleOf(fault) : Role::Aside,
                   .details = view.job.error,
                   .server = reason.cause == "login" ? serverAtFault(view.job) : QString()};
}

/// CouchDB rejects a job's document with a sentence, which names the field or the other document. Other errors
/// are Erlang terms.
bool isPlainMessage(const QString& error) {
    constexpr qsizetype longestPlain = 250;
    return error.contains(' ') && error.size() <= longestPlain && !error.contains('{') && !error.contains("<<");
}

Found failed(const JobView& view) {
    if (view.job.phase != Job::Phase::Failed)
        return std::nullopt;
    const CrashReason reason = explainCrash(view.job);
    Trouble trouble{.predicate = "has failed: " + reason.what,
                    .evidence = "CouchDB does not retry a failed job.",
                    .advice = Advice{reason.nextStep, reason.cause == "duplicate" ? Repair::None : Repair::Restart},
                    .cause = reason.cause};
    if (isPlainMessage(view.job.error))
        trouble.evidence += " It says: " + view.job.error;
    else
        trouble.details = view.job.error;
    return trouble;
}

Found stalled(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!progress.stalledSince)
        return std::nullopt;
    const auto& fault = view.memory.fault;
    Trouble trouble{.predicate = "has not moved for " + roughly(view.now - *progress.stalledSince),
                    .advice = {"Check the target and the network.", Repair::Restart},
                    .since = progress.stalledSince,
                    .role = roleOf(fault)};
    trouble.evidence = view.running() ? "It says that it is running, but " : "It is not running now, and ";
    trouble.evidence += progress.pending ? QString("has %1 waiting. ").arg(counted(*progress.pending, "change"))
                                         : QString("had changes waiting. ");
    if (fault) {
        trouble.evidence += sentence(QString("Highwater cannot read the %1: %2").arg(fault->side(), fault->cause));
        trouble.advice.first = QString("Check the %1 and the network.").arg(fault->side());
    } else if (progress.batch.written() > 0) {
        trouble.evidence += QString("It has written %1 meanwhile, so one of its workers may "
                                    "hang, or be sending a large attachment.")
                                .arg(counted(progress.batch.written(), "document"));
    } else {
        trouble.evidence += "Usually the target has stopped answering, or a connection is hung. A very large "
                            "attachment looks the same until it has arrived.";
    }
    return trouble;
}

Found starved(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.starved())
        return std::nullopt;
    const QString backlog = progress.pending
                                ? QString("Its backlog is %1.").arg(counted(*progress.pending, "change"))
                                : QString("Its backlog is not known.");
    const QString scheduler = view.runningJobs == 0
                                  ? QString("No job is running on this server, as when max_jobs is 0.")
                                  : QString("The scheduler is running %1, and the others take turns.")
                                        .arg(counted(view.runningJobs, "job"));
    return Trouble{.predicate = "has waited " + roughly(view.now - progress.starvedSince.value_or(view.now)) +
                                " for the scheduler to run it",
                   .evidence = backlog + ' ' + scheduler,
                   .advice = {"Raise max_jobs in the server's [replicator] settings."},
                   .cause = "max_jobs",
                   .since = progress.starvedSince};
}

Found taskless(const JobView& view) {
    const auto since = view.memory.progress.tasklessSince;
    if (!since || view.now - *since < 1min)
        return std::nullopt;
    return Trouble{.predicate = "is listed as running but has no active task",
                   .evidence = "It has been absent from _active_tasks for " + roughly(view.now - *since) +
                               ". Its process may have hung after a timeout.",
                   .advice = Advice{{}, Repair::Restart}};
}

Found fallingBehind(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.fallingBehind() || progress.stalledSince)
        return std::nullopt;
    return Trouble{
        .predicate = "is falling behind",
        .evidence =
            QString(
                "Its backlog grew by %1 in %2, to %3. Changes reach the source faster than the job copies them.")
                .arg(measured(progress.pendingTrend.change()), roughly(progress.pendingTrend.span()),
                     counted(progress.pending.value_or(0), "change")),
        .advice = Advice{
            "Check the target's load and the network; raise the job's worker_processes or worker_batch_size."}};
}

Found rewound(const JobView& view) {
    const auto& rewind = view.memory.progress.rewind;
    if (!rewind)
        return std::nullopt;
    const QString facts =
        QString("It resumed from %1 instead of %2 and re-reads about %3. ")
            .arg(grouped(rewind->to), grouped(rewind->from), counted(rewind->from - rewind->to, "change"));
    if (rewind->bySinceSeq)
        return Trouble{.predicate = "rewound to its since_seq on restart",
                       .evidence = facts + "The job's since_seq takes the place of its checkpoints.",
                       .advice = Advice{removeSinceSeq},
                       .cause = "since_seq"};
    if (rewind->to == 0)
        return Trouble{.predicate = "rewound on restart",
                       .evidence = facts + "The source and the target shared no checkpoint. That happens when a "
                                           "job is reset or a database is recreated.",
                       .advice = Advice{QString("Let it run. %1 If nobody reset the job or recreated a database, "
                                                "find what deletes its checkpoint.")
                                            .arg(whatRescanDoes)},
                       .cause = "checkpoints"};
    return Trouble{
        .predicate = "rewound on restart",
        .evidence = facts + "The source's and the target's checkpoints disagreed. That happens when a database is "
                            "restored or a checkpoint is deleted.",
        .advice =
            Advice{
                QString("Let it run. %1 If this recurs, find what restores a database or deletes its checkpoint.")
                    .arg(whatRescanDoes)},
        .cause = "checkpoints"};
}

Found rescanning(const JobView& view) {
    const Progress& progress = view.memory.progress;
    if (!view.running() || !progress.rescanning())
        return std::nullopt;
    return Trouble{.predicate = "is re-scanning changes that the target already has",
                   .evidence =
                       QString("In %1 it checked %2 revisions and wrote %3, so it may have lost its checkpoint. "
                               "New changes wait behind the re-scan.")
                           .arg(roughly(progress.checkedTrend.span()), measured(progress.checkedTrend.change()),
                                measured(progress.writtenTrend.change())),
                   .advice = Advice{"Let it run; restarting does not make it faster."}};
}

Found frozen(const JobView& view) {
    const Progress& progress = view.memory.progress;
    const Duration interval = view.job.checkpointInterval.value_or(30s);
    const auto since = progress.uncheckpointedSince;
    if (!since || !progress.lastMoved || *progress.lastMoved - *since < 3 * interval + 2s)
        return std::nullopt;
    const QString facts =
        QString("The checkpoint has stayed at %1 for %2, but should be written every %3. A restart would re-read "
                "every change after it. ")
            .arg(progress.checkpointed.value_or(Sequence{}).text(), roughly(view.now - *since), spelled(interval));
    const QString predicate = "advances, but its checkpoint does not";
    if (!view.job.usesCheckpoints)
        return Trouble{.predicate = predicate,
                       .evidence = facts + "The job sets use_checkpoints to false.",
                       .advice = Advice{"Remove use_checkpoints from the job, unless you need it."},
                       .cause = "use_checkpoints"};
    return Trouble{.predicate = predicate,
                   .evidence = facts + "The job may be failing to write the checkpoint.",
                   .advice = Advice{"Check that the job's user may write _local documents at both ends."},
                   .cause = "write"};
}

Found writeFailures(const JobView& view) {
    const qint64 failures = view.memory.writeFailures - view.memory.excusedWriteFailures;
    if (failures <= 0)
        return std::nullopt;
    Advice advice{"Find the cause in the server's log and fix it.", Repair::Reset,
                  "When it has caught up, choose Verify."};
    const bool refusalsAreOver = view.job.writeFailures == 0;
    if (refusalsAreOver)
        advice.first = "If the job has been reset since, choose Verify or dismiss this finding. If not, fix the "
                       "cause that the server's log gives.";
    if (view.memory.progress.rewind && view.memory.progress.rewind->to == 0 && refusalsAreOver)
        advice = {"Let the re-scan from 0 finish, then choose Verify."};
    return Trouble{
        .predicate = "could not write " + counted(failures, "document"),
        .evidence = "The target refused them, usually through a validation function or a size limit, and the job "
                    "does not try them again.",
        .advice = advice,
        .dismissible = refusalsAreOver};
}

Found idChanged(const JobView& view) {
    const auto& change = view.memory.idChange;
    if (!change)
        return std::nullopt;
    const QString facts = QString("Its id went from %1 to %2 because %3. CouchDB treats it as a new replication, "
                                  "and does not use the old checkpoint.")
                              .arg(change->oldId.left(8), view.memory.checkpointId.left(8));
    const auto& versions = view.memory.log.versions;
    if (!versions.isEmpty() && versions.last().since)
        return Trouble{.predicate = "has a new id, so it starts from its since_seq",
                       .evidence =
                           facts.arg(change->serverChanged ? "the server's uuid changed" : "it was edited") +
                           " Changes between that checkpoint and the since_seq are never copied.",
                       .advice = {{},
                                  Repair::Reset,
                                  "The job must run without its since_seq. If the old job had copied all that lies "
                                  "before it, let the job run instead."},
                       .cause = "since_seq"};
    const QString predicate = "has a new id, so it starts from 0";
    if (change->serverChanged)
        return Trouble{.predicate = predicate,
                       .evidence = facts.arg("the server's uuid changed"),
                       .advice = Advice{"Let it run, and give the server a fixed uuid."},
                       .cause = "uuid"};
    return Trouble{.predicate = predicate,
                   .evidence = facts.arg("its URLs, user, headers or filter changed"),
                   .advice = Advice{"Let it run, or undo the edit to resume from the old checkpoint."},
                   .cause = "edit"};
}

Found sourceRecreated(const JobView& view) {
    const std::optional<Instant> since = view.memory.remains.since();
    if (!since)
        return std::nullopt;
    return Trouble{.predicate = "has a recreated source, and its target keeps the old documents",
                   .evidence = "A replication deletes nothing that the new source lacks. Where the new source uses "
                               "an id again, the target can go on serving the old revision, or its deletion.",
                   .advice = Advice{"Choose Verify, which counts the target's conflicts. If the target must match "
                                    "the source and nothing else writes to it, replicate into a new database. "
                                    "Otherwise dismiss this finding."},
                   .cause = "recreated by " + rfc3339(*since),
                   .dismissible = true};
}

Found drift(const JobView& view, const CheckpointPair& pair, const RestartPoint& point) {
    using enum RestartPoint::Verdict;
    if (const auto& overrun = view.memory.lossWatch.overrun())
        return Trouble{.predicate = "will skip its source's next changes",
                       .evidence = signOf(*overrun),
                       .advice = adviceOnLoss(view),
                       .cause = "source_restored"};
    if (pair.startsFromNow() && !pair.neverCheckpointed() && !view.job.ended())
        return Trouble{.predicate = "would skip changes if it restarted",
                       .evidence = "Its since_seq of \"now\" overrides the checkpoints at every start. Changes "
                                   "that are waiting at a restart are never copied.",
                       .advice = Advice{"Remove since_seq from the job. It then goes on from its checkpoint."},
                       .cause = "since_seq"};
    // A job that is already re-reading will write over the drift at its next checkpoint.
    if (point.verdict == Clean || point.verdict == SkipsChanges || pair.neverCheckpointed() ||
        view.job.phase == Job::Phase::Completed || view.memory.progress.rewind)
        return std::nullopt;
    const bool bySinceSeq = point.rule == RestartPoint::Rule::SinceSeq;
    // Checkpoints are not copied between a cluster's nodes, so one that was away holds an older one.
    if (view.memory.progress.clustered && point.verdict != FullRescan && !bySinceSeq)
        return std::nullopt;
    const DiffExplanation explanation = explain(pair);
    return Trouble{.predicate = "would rewind if it restarted",
                   .evidence = sentence(explanation.headline) + ' ' + explanation.rule,
                   .advice = Advice{bySinceSeq ? QString(removeSinceSeq) : explanation.advice},
                   .cause = bySinceSeq ? "since_seq" : "checkpoints"};
}

struct Judgement {
    Rule rule;
    Found trouble;
};

/// The rules that can be judged now, in the order in which their advice counts. The others stay as they are.
QList<Judgement> judgementsOf(const JobView& view) {
    const JobMemory& memory = view.memory;
    const bool scheduled = view.job.phase != Job::Phase::Unscheduled && view.job.phase != Job::Phase::Unknown;
    const bool completed = view.job.phase == Job::Phase::Completed;
    const bool backlogKnown = memory.progress.pending || completed;

    QList<Judgement> all;
    if (scheduled)
        all << Judgement{rule::failed, failed(view)};
    if (scheduled && !view.awaitsHarmlessRetry() && !view.isOnUnprovedRetry())
        all << Judgement{rule::crashing, crashing(view)};
    if (scheduled && (view.starved() || !memory.progress.starvedSince))
        all << Judgement{rule::starved, starved(view)};
    if (backlogKnown || memory.progress.stalledSince || memory.progress.movedAtLastPoll)
        all << Judgement{rule::stalled.heldIf(view.rules.oneOff), stalled(view)};
    all << Judgement{rule::writeFailures, writeFailures(view)};
    all << Judgement{rule::missingData, missingData(view)};
    if (scheduled)
        all << Judgement{rule::noTask, taskless(view)};

    // A drift's advice may be that no repair is needed. Only that for a job which skips changes comes first.
    if (!memory.lossWatch.overrun())
        all << Judgement{rule::sourceRecreated, sourceRecreated(view)};
    const auto point = memory.log.versions.isEmpty() ? std::nullopt : memory.log.versions.last().restart();
    if (point && !memory.lossWatch.inDoubt())
        all << Judgement{rule::checkpointDrift.heldIf(memory.progress.clustered),
                         drift(view, memory.log.versions.last(), *point)};
    if (view.running() || view.job.ended())
        all << Judgement{rule::checkpointFrozen, frozen(view)};
    all << Judgement{rule::idChanged, idChanged(view)} << Judgement{rule::rewound, rewound(view)};
    if (scheduled && (backlogKnown || !view.running())) {
        for (const Judgement& each :
             {Judgement{rule::rescanning, rescanning(view)}, Judgement{rule::fallingBehind, fallingBehind(view)}}) {
            if (each.trouble || !view.isBehindWithNoTrend())
                all << each;
        }
    }
    return all;
}

} // namespace

void judgeJob(const JobView& view, Update& update) {
    const QList<Judgement> all = judgementsOf(view);
    const auto leading = std::ranges::find_if(all, [](const Judgement& each) { return each.trouble.has_value(); });
    Advice advice = leading == all.end() ? Advice{} : leading->trouble.value_or(Trouble{}).advice;
    // Whatever must be done first, the repair has to bring lost documents back too.
    if (view.memory.lossWatch.loss() && adviceOnLoss(view).repair > advice.repair) {
        advice.repair = adviceOnLoss(view).repair;
        advice.afterwards = adviceOnLoss(view).afterwards;
    }

    for (const Judgement& each : all) {
        std::optional<Diagnosis> diagnosis;
        std::optional<Instant> since;
        if (each.trouble) {
            diagnosis = Diagnosis{.severity = each.rule.severity,
                                  .summary = "Replication " + view.memory.name + ' ' + each.trouble->predicate,
                                  .evidence = each.trouble->evidence,
                                  .cause = each.trouble->cause,
                                  .dismissible = each.trouble->dismissible,
                                  .role = each.trouble->role,
                                  .server = each.trouble->server,
                                  .details = each.trouble->details};
            advise(view, advice, *diagnosis);
            // A job that returns gets a new finding, not the one that was withdrawn when it left.
            if (each.trouble->since)
                since = std::max(*each.trouble->since, view.memory.shownSince);
        }
        update.judge(each.rule, view.job.key, diagnosis, since);
    }
}

} // namespace hw::couchdb
