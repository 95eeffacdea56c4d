#include "models/couchdb/tracker.h"

#include "models/core/wording.h"
#include "models/couchdb/job_rules.h"

namespace hw::couchdb {
namespace {

QString problemAt(const CheckpointEnd& end, const char* side) {
    if (end.known() || end.outcome == CheckpointEnd::Outcome::NotConfigured)
        return {};
    return QString("its %1 cannot be read (%2): %3").arg(side, end.outcomeText(), end.cause);
}

void takeProbe(const Job& job, const Probe& probe, JobMemory& memory) {
    memory.probed = probe.pair.readAt;
    // The scheduler gives a completed job no id, but the poller finds its checkpoint.
    if (memory.checkpointId.isEmpty())
        memory.checkpointId = probe.pair.id;
    memory.head = probe.source ? probe.source->head.number : std::nullopt;
    memory.sourceInReach = probe.pair.source.outcome != CheckpointEnd::Outcome::NotConfigured;
    memory.endProblem = problemAt(probe.pair.source, "source");
    if (memory.endProblem.isEmpty())
        memory.endProblem = problemAt(probe.pair.target, "target");
    memory.log.sourceDocuments = probe.source ? probe.source->documents : std::nullopt;
    memory.log.targetDocuments = probe.target ? probe.target->documents : std::nullopt;
    if (probe.orphans)
        memory.log.orphans = *probe.orphans;
    if (!probe.pair.id.isEmpty() && probe.pair.settled)
        memory.log.add(probe.pair);
    memory.lossWatch.observe(job, probe);
}

void takeVerification(const Verification& verification, JobMemory& memory) {
    memory.log.verification = verification;
    memory.lossWatch.observe(verification);
    if (verification.clean())
        memory.excusedWriteFailures = memory.writeFailures;
}

void takeWriteFailures(const Job& job, JobMemory& memory) {
    if (!job.writeFailures)
        return;
    // A count that fell belongs to a new history, in which every failure is a new one.
    if (*job.writeFailures < memory.writeFailures && memory.writeFailures == memory.excusedWriteFailures)
        memory.writeFailures = memory.excusedWriteFailures = 0;
    memory.writeFailures = std::max(memory.writeFailures, *job.writeFailures);
}

void noteCrashes(const Job& job, JobMemory& memory, Update& update) {
    for (const Job::Crash& crash : job.crashes) {
        if (crash.time > memory.lastCrash)
            update.events << Event{std::min(crash.time, update.time), job.key, "crashed", crash.reason};
    }
    if (!job.crashes.isEmpty())
        memory.lastCrash = job.crashes.first().time;
}

void addSamples(const Job& job, const JobMemory& memory, bool probed, Update& update) {
    // A job that is not running shows its last figures, frozen, and those are no readings.
    if (job.phase == Job::Phase::Running || job.phase == Job::Phase::Completed) {
        update.sample(job.key, "through", numberOf(job.through));
        update.sample(job.key, "checkpointed", numberOf(job.checkpointed));
    }
    if (probed || !memory.sourceInReach) {
        update.sample(job.key, "head", memory.head);
        update.sample(job.key, "pending", memory.progress.pending);
    } else {
        update.samples << Sample{job.key, "head"} << Sample{job.key, "pending"};
    }
}

QString sweepRemark(const Reading& reading) {
    const QString jobs = counted(reading.list.jobs.size(), "job");
    if (reading.neverProbed > 0)
        return QString("%1, first sweep: %2 to go").arg(jobs, grouped(reading.neverProbed));
    return jobs + (reading.sweep ? ", a full sweep takes " + roughly(*reading.sweep) : ", all read at every poll");
}

} // namespace

void Tracker::followIdentity(const Job& job, const Ends& ends, JobMemory& memory, Update& update) const {
    constexpr Duration announcedFor = 1min;
    const Instant now = update.time;
    memory.name = job.name();
    memory.lastListed = now;
    if (!job.sourceUrl.isEmpty()) {
        if (ends.sourceUrl != memory.ends.sourceUrl || ends.targetUrl != memory.ends.targetUrl)
            memory.lossWatch.forgetDatabases();
        memory.ends = ends;
    }
    if (memory.idChange && now - memory.idChange->time > announcedFor && !memory.progress.behind())
        memory.idChange.reset();

    const QString id = checkpointIdOf(job.replicationId);
    if (id.isEmpty() || id == memory.checkpointId)
        return;
    if (!memory.checkpointId.isEmpty()) {
        memory.idChange = {now, memory.checkpointId, m_memory.uuidChanged && now - *m_memory.uuidChanged < 10min};
        update.events << Event{now, job.key, "new id",
                               QString("The id went from %1 to %2").arg(memory.checkpointId, id)};
        memory.progress = {};
        memory.probed.reset();
    }
    memory.checkpointId = id;
}

void Tracker::trackJob(const Job& job, const Reading& reading, Update& update, QHash<QString, Replication>& rows) {
    JobMemory& memory = m_memory.jobs[job.key];
    followIdentity(job, reading.ends.value(job.key), memory, update);
    const auto found = reading.probes.constFind(job.key);
    const Probe* probe = found == reading.probes.cend() ? nullptr : &*found;
    takeWriteFailures(job, memory);
    if (probe)
        takeProbe(job, *probe, memory);
    if (reading.verifications.contains(job.key))
        takeVerification(reading.verifications[job.key], memory);
    memory.log.hidesLoss = memory.lossWatch.loss().has_value();
    memory.progress.observe(job, probe, memory.sourceInReach, update.time, update.events);
    noteCrashes(job, memory, update);
    addSamples(job, memory, probe != nullptr, update);

    const Rules rules = m_rules.of(job.key, job.name());
    const JobView view{job, memory, rules, reading.serverUrl, update.time};
    const qsizetype firstCondition = update.conditions.size();
    update.pipelines << summarise(view);
    judgeJob(view, update);
    rows.insert(job.key,
                {memory.ends, numberOf(job.through), numberOf(job.checkpointed), memory.progress.pending,
                 job.checked, job.written, memory.writeFailures > 0 ? memory.writeFailures : job.writeFailures,
                 view.timeToCatchUp(), memory.probed});

    const bool troubled = std::any_of(update.conditions.cbegin() + firstCondition, update.conditions.cend(),
                                      [](const Condition& each) { return each.truth == Condition::Truth::True; });
    const bool restarted = memory.progress.expectedStart && !probe && memory.progress.movedAtLastPoll;
    const bool standing =
        memory.progress.waitingSince || (job.reportedPending > 0 && !memory.progress.movedAtLastPoll);
    if (troubled || restarted || standing || !memory.endProblem.isEmpty() || memory.lossWatch.inDoubt())
        m_suspects << job.key;
}

void Tracker::trackRemoved(const Reading& reading, Update& update, QHash<QString, Replication>& rows) {
    constexpr Duration rememberedFor = 1h;
    // Removing a job brings no document back, so one that lost data keeps its row for a day.
    constexpr Duration lossRememberedFor = 24h;
    for (auto memory = m_memory.jobs.begin(); memory != m_memory.jobs.end();) {
        const Duration absent = update.time - memory->lastListed;
        if (!rows.contains(memory.key()) && memory->lossWatch.loss()) {
            if (absent > lossRememberedFor)
                memory->lossWatch = {};
            else
                update.pipelines << PipelineSummary{memory.key(), memory->name, "missing_data", Health::Ok,
                                                    "The job has been removed."};
            const Job removed{.key = memory.key()};
            judgeLoss({removed, *memory, m_rules, reading.serverUrl, update.time}, update);
            rows.insert(memory.key(), {.ends = memory->ends, .probed = memory->probed});
        }
        memory = absent > rememberedFor && !rows.contains(memory.key()) ? m_memory.jobs.erase(memory)
                                                                        : std::next(memory);
    }
}

Update Tracker::track(const Reading& reading, Instant now) {
    Update update{.time = now, .remark = sweepRemark(reading)};
    if (!reading.list.problems.isEmpty()) {
        update.health = Health::Warning;
        update.problem = reading.list.problems.join("; ");
        update.listsAll = false;
    }
    if (!m_memory.serverUuid.isEmpty() && m_memory.serverUuid != reading.list.serverUuid)
        m_memory.uuidChanged = now;
    m_memory.serverUuid = reading.list.serverUuid;

    m_suspects.clear();
    QHash<QString, Replication> rows;
    for (const Job& job : reading.list.jobs)
        trackJob(job, reading, update, rows);
    trackRemoved(reading, update, rows);

    QHash<QString, CheckpointLog> logs;
    for (auto memory = m_memory.jobs.cbegin(); memory != m_memory.jobs.cend(); ++memory)
        logs.insert(memory.key(), memory->log);
    m_rows.send(rows, update.records);
    m_logs.send(logs, update.records);
    return update;
}

} // namespace hw::couchdb
