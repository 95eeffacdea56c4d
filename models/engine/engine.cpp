#include "models/engine/engine.h"

#include "models/engine/verdict_log.h"

namespace hw {

Engine::Engine(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets)
    : m_clock(clock), m_supervisor(std::move(systems), clock, std::move(secrets)) {
    connect(&m_ticker, &QTimer::timeout, this, &Engine::tick);
    connect(&m_supervisor, &Supervisor::updated, this, &Engine::judge);
}

void Engine::startOver(Keep keep, bool remembering) {
    const bool keeps = keep == Keep::SourcesAndAnnotations;
    const QList<SourceConfig> sources = keeps ? m_supervisor.sources() : QList<SourceConfig>();
    m_carried = keeps ? m_happenings.annotations().all().values() : QList<Annotation>();
    m_supervisor.watch({});
    m_live = {};
    m_followed.clear();
    m_happenings = {};
    m_waiting = true;
    m_remembering = remembering;
    emit startedOver(m_clock.now());
    m_supervisor.watch(sources);
}

void Engine::resume(const Inheritance& inheritance) {
    Happenings all = inheritance.happenings;
    all.absorb(m_happenings);
    m_happenings = all;
    emit recalled();
    m_live.inherit(inheritance.verdicts);
    m_waiting = false;
    admitSources(inheritance.memories);
}

void Engine::recall(Happenings earlier) {
    // What was open then was not carried on, so only this run can say what is open now.
    earlier.forgetOpen();
    earlier.absorb(m_happenings);
    m_happenings = std::move(earlier);
    emit recalled();
}

void Engine::watch(const QList<SourceConfig>& sources) {
    m_supervisor.watch(sources);
    if (!m_waiting)
        admitSources({});
}

void Engine::admitSources(QHash<QString, QByteArray> memories) {
    const QList<Annotation> carried = std::exchange(m_carried, {});
    // A silence must be known before the finding that it covers is, and an acknowledgement after its finding.
    for (const Annotation& annotation : carried) {
        if (annotation.finding.isEmpty())
            carryOver(annotation);
    }
    for (const Verdict& verdict : m_live.list(m_supervisor.listings(), m_clock.now())) {
        if (verdict.retired)
            memories.remove(verdict.source);
        publish(verdict);
        emit amended(verdict);
    }
    for (const Annotation& annotation : carried)
        carryOver(annotation);
    m_followed.clear();
    tellFollowers();
    m_supervisor.release(memories, m_remembering);
    noteFirstPolls();
}

/// Another instance dated the same trouble differently, so its finding has another key than the one that was
/// acknowledged or dismissed here.
void Engine::carryOver(Annotation annotation) {
    const auto undated = [](const QString& key) { return key.section('\n', 1); };
    for (const Situation::Source& source : situation().sources()) {
        for (const Finding& finding : source.open) {
            if (finding.since <= annotation.time && undated(finding.key()) == undated(annotation.finding))
                annotation.finding = finding.key();
        }
    }
    if (!m_happenings.annotations().all().contains(annotation.key()))
        annotate(annotation);
}

void Engine::judge(const QString& source, const Update& update, const Rules& rules) {
    logReadability(situation().sources().value(source).status, update);
    const Verdict verdict = m_live.judge(source, update, rules);
    publish(verdict);
    emit polled(verdict);
    for (const Verdict& regrouped : m_live.regroup(m_clock.now())) {
        publish(regrouped);
        emit amended(regrouped);
    }
    tellFollowers();
    noteFirstPolls();
}

void Engine::tellFollowers() {
    const FlowJudge& flows = m_live.flows();
    for (const Situation::Source& source : situation().sources()) {
        if (!source.status.listing.follows)
            continue;
        const QString& id = source.status.source;
        Followed& told = m_followed[id];
        if (told.endpoints && told.shape == flows.map().shape())
            continue;
        const std::optional<QList<Endpoint>> endpoints = flows.endpointsAt(id, situation());
        if (endpoints && endpoints != told.endpoints)
            m_supervisor.request(id, {.kind = Request::Kind::Follow, .endpoints = *endpoints});
        told = {.endpoints = endpoints, .shape = flows.map().shape()};
    }
}

void Engine::publish(const Verdict& verdict) {
    logChanges(m_happenings, verdict.findings);
    m_happenings.add(verdict.findings, verdict.update.events);
    emit judged(verdict);
}

QFuture<void> Engine::pollRound(bool skipUnreadable) {
    QStringList ids;
    for (const SourceConfig& source : m_supervisor.sources()) {
        if (!skipUnreadable || situation().sources().value(source.id()).status.readable != Health::Unknown)
            ids << source.id();
    }
    return m_supervisor.pollRound(ids);
}

void Engine::goLive() {
    m_ticker.start(1s);
    m_supervisor.goLive();
    tick();
}

QFuture<void> Engine::firstPolls() {
    if (!m_firstPolls)
        m_firstPolls.emplace();
    QFuture<void> future = m_firstPolls->future();
    noteFirstPolls();
    return future;
}

void Engine::noteFirstPolls() {
    const auto wasPolled = [](const Situation::Source& source) { return source.status.lastPoll.has_value(); };
    if (!m_firstPolls || m_waiting || !std::ranges::all_of(situation().sources(), wasPolled))
        return;
    m_firstPolls->fulfil();
    m_firstPolls.reset();
}

void Engine::tick() {
    m_supervisor.reportSilences();
    emit ticked(m_clock.now());
}

bool Engine::annotate(const Annotation& annotation) {
    if (annotation.type == Annotation::Type::Dismissal) {
        const std::optional<Verdict> verdict = m_live.dismiss(annotation.finding, m_clock.now());
        if (!verdict)
            return false;
        publish(*verdict);
        emit amended(*verdict);
    }
    m_happenings.annotations().add(annotation);
    emit annotated(annotation);
    return true;
}

void Engine::addOwnFinding(const Finding& finding) {
    m_happenings.add({finding}, {});
    emit ownFindingAdded(finding);
}

bool Engine::isSilenced(const Finding& finding) const {
    return m_happenings.annotations().silenceOf(finding, m_clock.now()).has_value();
}

} // namespace hw
