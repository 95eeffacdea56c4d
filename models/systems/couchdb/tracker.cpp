#include "models/systems/couchdb/tracker.h"

#include "models/systems/couchdb/job_rules.h"
#include "models/systems/couchdb/rule_catalogue.h"
#include "models/text/address.h"
#include "models/text/wording.h"

namespace hw::couchdb {
namespace {

QList<Endpoint> databaseAt(const QString& address) {
    const QUrl url(address);
    if (url.host().isEmpty())
        return {};
    return {{.kind = Endpoint::Kind::Database, .name = url.path().mid(1), .addresses = {serverOf(url)}}};
}

std::optional<EndFault> faultIn(const CheckpointPair& pair) {
    for (const CheckpointEnd* end : {&pair.source, &pair.target}) {
        if (!end->known() && end->outcome != CheckpointEnd::Outcome::NotConfigured)
            return EndFault{end == &pair.source, end->outcome, end->cause};
    }
    return std::nullopt;
}

void takeProbe(const Job& job, const Probe& probe, const Rules& rules, JobMemory& memory) {
    memory.probed = probe.pair.readAt;
    // The scheduler gives a completed job no id, but the poller finds its checkpoint.
    if (memory.checkpointId.isEmpty())
        memory.checkpointId = probe.pair.id;
    memory.head = probe.source ? probe.source->head.number : std::nullopt;
    memory.sourceInReach = probe.pair.source.outcome != CheckpointEnd::Outcome::NotConfigured;
    memory.targetInReach = probe.pair.target.outcome != CheckpointEnd::Outcome::NotConfigured;
    memory.fault = faultIn(probe.pair);
    memory.filterProblem = probe.filterProblem;
    memory.log.sourceDocuments = probe.source ? probe.source->documents : std::nullopt;
    memory.log.targetDocuments = probe.target ? probe.target->documents : std::nullopt;
    if (probe.orphans)
        memory.log.orphans = *probe.orphans;
    if (!probe.pair.id.isEmpty() && probe.pair.settled)
        memory.log.add(probe.pair);
    if (probe.source)
        memory.sourceHasDeletes = probe.source->everWritten > probe.source->documents;
    memory.lossWatch.observe(job, probe, rules.oneOff);
    memory.remains.observe(probe);
}

void takeVerification(const Verification& verification, Instant now, JobMemory& memory) {
    memory.log.verification = verification;
    memory.lossWatch.observe(verification, now);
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
        if (crash.time <= memory.lastCrash)
            continue;
        update.events << Event{std::min(crash.time, update.time), job.key, "crashed", crash.reason};
        memory.crashedSinceItMoved = true;
    }
    if (job.phase == Job::Phase::Crashing)
        memory.crashedSinceItMoved = true;
    else if (memory.progress.movedAtLastPoll)
        memory.crashedSinceItMoved = false;
    if (!job.crashes.isEmpty())
        memory.lastCrash = job.crashes.first().time;
}

void noteOutage(const Job& job, JobMemory& memory) {
    const bool crashing = job.phase == Job::Phase::Crashing;
    if (crashing && memory.fault && memory.fault->outcome == CheckpointEnd::Outcome::Unreachable) {
        memory.outageAtCrash = memory.fault;
        memory.crashesAtOutage = job.errorCount;
    } else if (!crashing || job.errorCount != memory.crashesAtOutage) {
        memory.outageAtCrash.reset();
    }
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

/// How a job that has left the list ended, if that was meant. Otherwise the ledger reports it as gone.
std::optional<Event> endingOf(const QString& key, const JobMemory& memory, Departure departure, Instant now) {
    if (departure == Departure::Cancelled)
        return Event{now, key, "cancelled", QString("Replication %1 was cancelled").arg(memory.name)};
    if (!memory.mayLeave)
        return std::nullopt;
    if (!memory.transient)
        return Event{now, key, "removed", QString("The document of replication %1 was deleted").arg(memory.name)};
    // A transient job that crashes is dropped just like one that completes.
    if (departure == Departure::NodeLost || memory.fault || memory.progress.stalledSince)
        return std::nullopt;
    return Event{now, key, "ended", QString("The one-off replication %1 ended").arg(memory.name)};
}

/// A job with the same checkpoint copies the same documents between the same databases. But it does not go back
/// for those that this one has passed and the target lacks.
bool mayBeTakenOver(const JobMemory& memory) {
    return !memory.mayLeave && !memory.lossWatch.loss() && !memory.lossWatch.inDoubt() &&
           memory.writeFailures == memory.excusedWriteFailures;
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
    // These are compared many times at each poll, and a string is quickest to compare with itself.
    if (memory.key != job.key)
        memory.key = job.key;
    if (const QString name = job.name(); memory.name != name)
        memory.name = name;
    memory.lastListed = now;
    if (!memory.shown)
        memory.shownSince = now;
    memory.shown = true;
    memory.transient = job.transient();
    if (job.ended() || !job.replicationId.isEmpty())
        memory.mayLeave = job.ended() || !job.replicationId.contains("+continuous");
    if (!job.sourceUrl.isEmpty()) {
        if (ends.sourceUrl != memory.ends.sourceUrl || ends.targetUrl != memory.ends.targetUrl) {
            memory.lossWatch.forgetDatabases();
            memory.remains = {};
            memory.transit = {};
            memory.reads.clear();
        }
        memory.ends = ends;
    }
    if (memory.reads.isEmpty()) {
        memory.reads = databaseAt(memory.ends.sourceUrl);
        memory.writes = databaseAt(memory.ends.targetUrl);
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
        memory.transit = {};
        memory.probed.reset();
    }
    memory.checkpointId = id;
}

void Tracker::trackJob(const Job& job, const Reading& reading, Update& update, QHash<QString, Replication>& rows) {
    JobMemory& memory = m_memory.jobs[job.key];
    followIdentity(job, reading.ends.value(job.key), memory, update);
    const auto found = reading.probes.constFind(job.key);
    const Probe* probe = found == reading.probes.cend() ? nullptr : &*found;
    const Rules rules = m_rules.of(job.key, memory.name);
    takeWriteFailures(job, memory);
    if (probe)
        takeProbe(job, *probe, rules, memory);
    if (reading.verifications.contains(job.key))
        takeVerification(reading.verifications[job.key], update.time, memory);
    memory.log.hidesLoss = memory.lossWatch.loss().has_value();
    memory.progress.observe(job, probe, memory.sourceInReach, update.time, update.events);
    // A job that starts again from further back may be doing so because its target has lost what it had.
    if (memory.lossWatch.inDoubt() || memory.lossWatch.loss() ||
        (memory.progress.rewind && memory.progress.rewind->time == update.time))
        memory.transit = {};
    else if (probe)
        memory.transit.follow(job, *probe);
    noteCrashes(job, memory, update);
    noteOutage(job, memory);
    addSamples(job, memory, probe != nullptr, update);

    const JobView view{.job = job,
                       .memory = memory,
                       .rules = rules,
                       .serverUrl = reading.serverUrl,
                       .now = update.time,
                       .runningJobs = m_runningJobs};
    if (!memory.progress.stalledSince && view.stalled())
        memory.progress.stalledSince = memory.progress.waitingSince;
    update.provisional = update.provisional || view.awaitsItsNextMove();
    const qsizetype firstCondition = update.conditions.size();
    update.pipelines << summarise(view);
    judgeJob(view, update);
    rows.insert(job.key,
                {memory.ends, numberOf(job.through), memory.checkpointedBy(job), memory.progress.pending,
                 job.checked, job.written, memory.writeFailures > 0 ? memory.writeFailures : job.writeFailures,
                 view.timeToCatchUp(), memory.probed});

    const bool troubled = std::any_of(update.conditions.cbegin() + firstCondition, update.conditions.cend(),
                                      [](const Condition& each) { return each.truth == Condition::Truth::True; });
    const bool restarted = memory.progress.expectedStart && !probe && memory.progress.movedAtLastPoll;
    const bool standing = memory.progress.waitingSince || memory.progress.starvedSince ||
                          (job.reportedPending > 0 && !memory.progress.movedAtLastPoll);
    if (troubled || restarted || standing || memory.fault || memory.lossWatch.inDoubt())
        m_suspects << job.key;
    if (memory.lossWatch.wantsVerification(update.time))
        m_toConfirm << job.key;
    if (view.running() && !memory.mayLeave && probe && !probe->pair.since && !memory.checkpointId.isEmpty())
        m_carriedOnBy.insert(memory.checkpointId, memory.name);
}

void Tracker::trackRemoved(const Reading& reading, Update& update, const QHash<QString, Replication>& rows) {
    constexpr Duration rememberedFor = 1h;
    // Removing a job brings no document back, so its loss is reported again if it returns within a day.
    constexpr Duration lossRememberedFor = 24h;
    for (auto memory = m_memory.jobs.begin(); memory != m_memory.jobs.end();) {
        const QString key = memory.key();
        const bool isUnlisted = update.listsAll && !rows.contains(key);
        if (isUnlisted && mayBeTakenOver(*memory) && m_carriedOnBy.contains(memory->checkpointId)) {
            const QString successor = m_carriedOnBy.value(memory->checkpointId);
            update.ended << key;
            update.events << Event{update.time, key, "renamed",
                                   QString("Replication %1 goes on as %2").arg(memory->name, successor)};
            memory = m_memory.jobs.erase(memory);
            continue;
        }
        // Why a transient job left may be learned some polls later.
        const bool isNews = (memory->shown && update.listsAll) || reading.departures.contains(key);
        if (isNews && !rows.contains(key)) {
            memory->shown = false;
            if (const auto ending = endingOf(key, *memory, reading.departures.value(key), update.time)) {
                update.ended << key;
                update.events << *ending;
            }
        }
        const Duration keptFor = memory->lossWatch.loss() ? lossRememberedFor : rememberedFor;
        const bool forgotten = !rows.contains(key) && update.time - memory->lastListed > keptFor;
        memory = forgotten ? m_memory.jobs.erase(memory) : std::next(memory);
    }
}

/// A server that many jobs copy to is one unread part, not a finding for each of them.
void Tracker::noteUnreadEnds(Update& update) const {
    QMap<QString, UnreadPart> parts;
    for (const PipelineSummary& summary : std::as_const(update.pipelines)) {
        const auto memory = m_memory.jobs.constFind(summary.id);
        const auto& fault = memory->fault;
        if (!fault || fault->outcome == CheckpointEnd::Outcome::NoDatabase || summary.health == Health::Ok)
            continue;
        const QString server = fault->atSource ? memory->ends.sourceServer : memory->ends.targetServer;
        const bool refused = fault->outcome == CheckpointEnd::Outcome::NotAuthorised;
        const QString id = server + (refused ? " refuses" : " is silent");
        if (!parts.contains(id)) {
            const QString summaryText(refused ? "%1 does not let Highwater read a replication's %2"
                                              : "%1 cannot be reached, and is a replication's %2");
            parts[id] = {.id = id,
                         .summary = summaryText.arg(server, fault->side()),
                         .cause = fault->cause,
                         .hides = "Highwater cannot tell whether the replications that use it deliver.",
                         .nextStep = fault->nextStep()};
            if (!refused)
                parts[id].server =
                    serverOf(QUrl(fault->atSource ? memory->ends.sourceUrl : memory->ends.targetUrl));
        }
        if (summary.health == Health::Unknown)
            parts[id].pipelines << summary.id;
    }
    for (const UnreadPart& part : std::as_const(parts)) {
        if (part.pipelines.isEmpty())
            update.unreadAndExplained << part;
        else
            update.addUnread(part);
    }
}

Update Tracker::track(const Reading& reading, Instant now) {
    Update update{.time = now, .remark = sweepRemark(reading), .listsAll = reading.list.unread.isEmpty()};
    update.expect(reading.list.jobs.size(), rule::catalogue);
    for (const UnreadPart& part : reading.list.unread)
        update.addUnread(part);
    if (!m_memory.serverUuid.isEmpty() && m_memory.serverUuid != reading.list.serverUuid)
        m_memory.uuidChanged = now;
    m_memory.serverUuid = reading.list.serverUuid;

    m_suspects.clear();
    m_toConfirm.clear();
    m_carriedOnBy.clear();
    m_runningJobs = std::ranges::count(reading.list.jobs, Job::Phase::Running, &Job::phase);
    QHash<QString, Replication> rows;
    for (const Job& job : reading.list.jobs)
        trackJob(job, reading, update, rows);
    trackRemoved(reading, update, rows);
    noteUnreadEnds(update);

    QHash<QString, CheckpointLog> logs;
    for (auto memory = m_memory.jobs.cbegin(); memory != m_memory.jobs.cend(); ++memory)
        logs.insert(memory.key(), memory->log);
    m_rows.send(rows, update.records);
    m_logs.send(logs, update.records);
    return update;
}

} // namespace hw::couchdb
