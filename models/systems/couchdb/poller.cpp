#include "models/systems/couchdb/poller.h"

#include <QElapsedTimer>

namespace hw::couchdb {
namespace {

QList<Orphan> orphansAmong(const QMap<QString, Checkpoint>& onSource, const QMap<QString, Checkpoint>& onTarget,
                           const QSet<QString>& inUse) {
    QMap<QString, Checkpoint> all = onTarget;
    all.insert(onSource);
    QList<Orphan> orphans;
    for (auto each = all.cbegin(); each != all.cend(); ++each) {
        if (!inUse.contains(each.key()))
            orphans << Orphan{.id = each.key(),
                              .last = each->last,
                              .ended = each->history.value(0).ended,
                              .onSource = onSource.contains(each.key()),
                              .onTarget = onTarget.contains(each.key())};
    }
    std::ranges::stable_sort(orphans, std::greater(), &Orphan::ended);
    return orphans;
}

/// A completed job has no id any more; its checkpoint is the one that ends where it did, and that both ends hold.
QString idOfCompleted(const Job& job, const QMap<QString, Checkpoint>& onSource,
                      const QMap<QString, Checkpoint>& onTarget) {
    for (auto each = onSource.cbegin(); job.checkpointed && each != onSource.cend(); ++each) {
        if (each->last.token == job.checkpointed->token && onTarget.contains(each.key()))
            return each.key();
    }
    return {};
}

/// Where a job stands, or would go on from. Without the target's checkpoint, the source's is the best guess.
std::optional<Sequence> positionOf(const Job& job, const CheckpointPair& pair) {
    if (job.phase == Job::Phase::Running && job.through)
        return job.through;
    if (job.phase == Job::Phase::Completed && job.checkpointed)
        return job.checkpointed;
    if (pair.id.isEmpty() || !pair.source.known())
        return job.through;
    const auto point = pair.restart();
    return point ? point->resume : pair.source.checkpoint.last;
}

} // namespace

Poller::Poller(Reach reach, HttpClient& http, const WatchContext& context)
    : m_reach(std::move(reach)),
      m_http(http),
      m_clock(*context.clock),
      m_interval(context.source.pollInterval),
      m_probeAll(context.source.rules.oneOff),
      m_lister(m_reach.own(), m_clock),
      m_departures(m_reach.own()) {}

void Poller::handle(const Request& request) {
    switch (request.kind) {
    case Request::Kind::Refresh:
        m_reach.tryAgainNow();
        m_lister.rediscover();
        break;
    case Request::Kind::Follow: break;
    case Request::Kind::Focus: m_focus = request.pipeline; break;
    case Request::Kind::Verify: m_toVerify << request.pipeline; break;
    case Request::Kind::CancelVerify:
        m_toVerify.remove(request.pipeline);
        if (const auto verifier = m_verifiers.find(request.pipeline); verifier != m_verifiers.end())
            verifier->second.cancel();
    }
}

QList<const Job*> Poller::inProbeOrder(const QList<Job>& jobs) const {
    using Waiting = std::pair<std::optional<Instant>, const Job*>;
    QList<const Job*> order;
    std::vector<Waiting> suspects;
    std::vector<Waiting> rest;
    for (const Job& job : jobs) {
        const std::optional<Instant> probed = m_known[job.key].probed;
        if (job.key == m_focus)
            order << &job;
        else if (m_suspects.contains(job.key))
            suspects.emplace_back(probed, &job);
        else if (!m_probeAll || !probed || jobs.size() <= RequestBudget::defaultPerSecond)
            rest.emplace_back(probed, &job);
    }
    std::ranges::sort(suspects);
    std::ranges::sort(rest);
    for (size_t turn = 0; turn < std::max(suspects.size(), rest.size()); ++turn) {
        for (const std::vector<Waiting>* group : {&suspects, &rest}) {
            if (turn < group->size())
                order << group->at(turn).second;
        }
    }
    return order;
}

QCoro::Task<> Poller::countPending(Job job, Sequence position, Probe* probe) {
    const Database source = m_reach.database(job.sourceUrl);
    constexpr qint64 mostListed = 1000;
    probe->pending = co_await readPending(source, position);
    if (probe->source->hasReplicas && job.phase == Job::Phase::Running && probe->pending > 0 &&
        probe->pending < mostListed)
        probe->headOfItsCopies = co_await readHeadAfter(source, position, 2 * mostListed);
    if (!job.filtered || probe->pending.value_or(0) == 0)
        co_return;
    if (m_known[job.key].filterReadsUser == true)
        co_return;
    const JobOptions options = m_lister.options(job).value_or(JobOptions{});
    FilteredBacklog backlog = m_known[job.key].backlog;
    const auto matching = co_await backlog.count(source, options, position, &m_clock);
    m_known[job.key].backlog = backlog;
    if (matching)
        probe->pending = *matching;
    else
        probe->filterProblem = matching.error().message;
}

QCoro::Task<Probe> Poller::probe(Job job, JobList list) {
    const Database source = m_reach.database(job.sourceUrl);
    const Database target = m_reach.database(job.targetUrl);
    Probe probe;
    probe.began = m_clock.now();
    const DatabaseReading atSource = co_await readDatabase(source);
    const DatabaseReading atTarget = co_await readDatabase(target);
    probe.source = atSource.info;
    probe.target = atTarget.info;
    if (job.filtered && atSource.info && !m_known[job.key].filterReadsUser) {
        const JobOptions options = m_lister.options(job).value_or(JobOptions{});
        const std::optional<bool> readsUser = co_await filterReadsUser(source, options);
        m_known[job.key].filterReadsUser = readsUser;
    }
    // A running job is counted first, so that its backlog is as close in time to its through sequence as can be.
    if (job.through && atSource.info && job.phase == Job::Phase::Running)
        co_await countPending(job, *job.through, &probe);

    QString id = m_known[job.key].checkpointId;
    const bool lookForId = id.isEmpty() && job.phase == Job::Phase::Completed && !m_known[job.key].probed;
    if ((job.key == m_focus || lookForId) && (atSource.info || atTarget.info)) {
        const auto onSource = co_await readAllCheckpoints(source);
        const auto onTarget = co_await readAllCheckpoints(target);
        if (id.isEmpty() && job.phase == Job::Phase::Completed)
            id = m_known[job.key].checkpointId = idOfCompleted(job, onSource, onTarget);
        QSet<QString> inUse;
        for (const Known& known : std::as_const(m_known))
            inUse << known.checkpointId;
        probe.orphans = orphansAmong(onSource, onTarget, inUse);
    }

    probe.pair.source = atSource.end;
    probe.pair.target = atTarget.end;
    if (!id.isEmpty()) {
        const CheckpointPair previous = m_known[job.key].pair;
        probe.pair = co_await readPair(source, target, id, previous, &m_http);
    }
    if (const auto since = m_lister.options(job).value_or(JobOptions{}).sinceSeq)
        probe.pair.since = SinceSeq{*since, sinceSeqIsFallbackIn(list.serverVersion)};
    const auto position = positionOf(job, probe.pair);
    if (position && atSource.info && job.phase != Job::Phase::Running && !job.ended())
        co_await countPending(job, *position, &probe);
    probe.pair.readAt = m_clock.now();

    Known& known = m_known[job.key];
    known.probed = probe.pair.readAt;
    known.pair = probe.pair;
    known.swept = true;
    co_return probe;
}

QCoro::Task<> Poller::verify(QList<Job> jobs, QDeadlineTimer until) {
    for (const Job& job : std::as_const(jobs)) {
        const bool asked = m_toVerify.remove(job.key);
        if (!asked && (!m_toConfirm.contains(job.key) || m_verifiers.contains(job.key)))
            continue;
        // The first turn is short, so that the user soon sees that it has begun.
        if (asked)
            until = std::min(until, QDeadlineTimer(250ms));
        const CheckpointPair pair = m_known[job.key].pair;
        const Sequence position = positionOf(job, pair).value_or(Sequence{});
        std::optional<JobOptions> options = m_lister.options(job);
        if (m_known[job.key].filterReadsUser == true)
            options.reset();
        // Nothing records where "now" first was, but all that follows the oldest session's end was to be copied.
        const auto& sessions = pair.source.checkpoint.history;
        if (options && options->sinceSeq && options->sinceSeq->isNow() && !sessions.isEmpty())
            options->sinceSeq = sessions.last().recorded;
        else if (options && pair.beforeSinceSeq())
            options->sinceSeq = pair.beforeSinceSeq();
        m_verifiers.insert_or_assign(job.key,
                                     Verifier(m_reach.database(job.sourceUrl), m_reach.database(job.targetUrl),
                                              position, options, m_clock.now(), asked));
    }
    m_toVerify.clear();
    for (auto& [key, verifier] : m_verifiers) {
        for (bool first = true; verifier.running() && (first || !until.hasExpired()); first = false)
            co_await verifier.step();
    }
}

void Poller::noteSweep(Reading& reading, Instant started) {
    const Instant sweepStarted = m_sweepStarted.value_or(started);
    m_sweepStarted = sweepStarted;
    if (std::ranges::all_of(std::as_const(m_known), &Known::swept)) {
        m_sweep = sweepStarted == started ? std::nullopt : std::optional(m_clock.now() - sweepStarted);
        m_sweepStarted.reset();
        for (Known& known : m_known)
            known.swept = false;
    }
    reading.sweep = m_sweep;
    reading.neverProbed =
        std::ranges::count_if(std::as_const(m_known), [](const Known& known) { return !known.probed; });
}

void Poller::disownFiltersThatReadTheUser(QList<Job>& jobs) const {
    for (qsizetype at = 0; at < jobs.size(); ++at) {
        if (!jobs.at(at).filtered || m_known.value(jobs.at(at).key).filterReadsUser != true)
            continue;
        jobs[at].filterReadsUser = true;
        jobs[at].optionsKnown = jobs[at].filtered = false;
    }
}

QCoro::Task<Result<Reading>> Poller::read() {
    const Instant started = m_clock.now();
    QElapsedTimer listing;
    listing.start();
    co_await m_departures.readCounts();
    const auto list = co_await m_lister.read();
    if (!list)
        co_return fail(list.error());

    Reading reading;
    reading.list = *list;
    reading.departures = co_await m_departures.explain(list->jobs);
    reading.serverUrl = m_reach.own().connection().url.toString(QUrl::FullyEncoded);
    m_databases.beginPoll();
    const auto databaseAt = [this](const QString& url) {
        return m_databases.get(url, [&] { return m_reach.database(url); });
    };
    QHash<QString, Known> stillKnown;
    for (const Job& job : list->jobs) {
        Known& known = stillKnown[job.key] = m_known.value(job.key);
        // After the clock is set back, a job that was read "later" must not wait until then for its turn.
        if (known.probed > started)
            known.probed = started - 1ms;
        const QString id = checkpointIdOf(job.replicationId);
        if (!id.isEmpty() && id != known.checkpointId) {
            known.checkpointId = id;
            known.backlog = {};
            known.filterReadsUser.reset();
        }
        const Database source = databaseAt(job.sourceUrl);
        const Database target = databaseAt(job.targetUrl);
        reading.ends.insert(
            job.key, {source.label, target.label, source.url, target.url, source.serverName, target.serverName});
    }
    m_known = stillKnown;

    // Probes stop a little before the next poll is due, unless a slow listing would leave them hardly any time. The
    // selected job, a suspect and one other always get theirs.
    constexpr int leastProbes = 3;
    const Duration left = std::max(m_interval * 4 / 5 - Duration(listing.elapsed()), m_interval / 2);
    const QDeadlineTimer until(std::clamp<Duration>(left, 250ms, 10s));
    const bool verifying = !m_toVerify.isEmpty() || !m_toConfirm.isEmpty() || !m_verifiers.empty();
    const QDeadlineTimer probesUntil = verifying ? QDeadlineTimer(until.remainingTime() / 2) : until;
    const QList<Job> jobs = list->jobs;
    const QList<const Job*> order = inProbeOrder(jobs);
    for (const Job* job : order) {
        if (m_http.isStopped() || (!m_probeAll && probesUntil.hasExpired() && reading.probes.size() >= leastProbes))
            break;
        const Probe probed = co_await probe(*job, *list);
        reading.probes.insert(job->key, probed);
    }
    // A one-off check has no later poll in which to finish.
    const QDeadlineTimer verifyUntil = m_probeAll ? QDeadlineTimer(10s) : until;
    co_await verify(list->jobs, verifyUntil);
    for (const auto& [key, verifier] : m_verifiers)
        reading.verifications.insert(key, verifier.progress());
    std::erase_if(m_verifiers, [](const auto& entry) { return !entry.second.running(); });
    noteSweep(reading, started);
    disownFiltersThatReadTheUser(reading.list.jobs);
    co_return reading;
}

} // namespace hw::couchdb
