#include "models/engine/supervisor.h"

#include "models/core/logging.h"
#include "models/engine/source_identity.h"
#include "models/source/connection_keys.h"
#include "models/source/poll_loop.h"
#include "models/text/wording.h"
#include "models/workspace/settings.h"

#include <QCoreApplication>
#include <QFutureWatcher>

namespace hw {
namespace {

/// The longest that a healthy source can take between two Updates: its back-off, and a poll in which several
/// requests each run to their deadline.
Duration longestSilence(const SourceConfig& source) {
    return PollLoop::period(source.pollInterval, 4) + 3 * readLimits(source).value_or(HttpLimits{}).deadline;
}

} // namespace

Supervisor::Supervisor(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets)
    : m_systems(std::move(systems)), m_clock(clock), m_secrets(std::move(secrets)) {}

Supervisor::~Supervisor() {
    blockSignals(true);
    finish();
}

void Supervisor::finish() {
    // All are told to stop before any is waited for.
    const auto runners = findChildren<SourceRunner*>(Qt::FindDirectChildrenOnly);
    for (SourceRunner* runner : runners)
        runner->retire();
    qDeleteAll(runners);
    // Each has left its last memory in this thread's queue.
    QCoreApplication::sendPostedEvents(this, QEvent::MetaCall);
    m_running.clear();
    m_sources.clear();
}

WatchContext Supervisor::contextFor(const SourceConfig& source) const {
    WatchContext context{.source = source, .secrets = m_secrets, .clock = &m_clock};
    const System* system = findSystem(m_systems, source.type());
    if (!system || !system->usesPeers)
        return context;
    for (const SourceConfig& other : m_sources) {
        if (other.type() == system->type && other.id() != source.id())
            context.peers << other;
    }
    return context;
}

SourceStatus::Listing Supervisor::listingOf(const SourceConfig& source, int order) const {
    SourceStatus::Listing listing{
        .name = source.name(), .type = source.type(), .order = order, .freshFor = longestSilence(source)};
    const System* system = findSystem(m_systems, source.type());
    if (!system)
        return listing;
    identify(listing, source, *system);
    if (system->servers)
        listing.servers = system->servers(source);
    listing.servers << serversIn(source.keys[key::aliases]);
    listing.links = linksIn(source.keys).value_or(QMap<QString, QStringList>());
    listing.writes = system->writes;
    listing.follows = system->follows && system->follows(source);
    if (system->reliesOn)
        listing.reliesOn = system->reliesOn(source);
    return listing;
}

QMap<QString, SourceStatus::Listing> Supervisor::listings() const {
    QMap<QString, SourceStatus::Listing> listings;
    for (auto running = m_running.cbegin(); running != m_running.cend(); ++running)
        listings.insert(running.key(), running->listing);
    return listings;
}

void Supervisor::watch(const QList<SourceConfig>& sources) {
    QMap<QString, SourceStatus::Listing> wanted;
    for (const SourceConfig& source : sources)
        wanted.insert(source.id(), listingOf(source, static_cast<int>(wanted.size())));
    for (const QString& id : m_running.keys()) {
        if (!wanted.contains(id) || !sameServers(m_running[id].listing, wanted[id]))
            stop(id);
    }

    m_sources = sources;
    for (const SourceConfig& source : sources) {
        if (!m_running.contains(source.id()))
            start(source);
        Running& running = m_running[source.id()];
        const WatchContext context = contextFor(source);
        if (context.source != running.context.source || context.peers != running.context.peers)
            running.runner->configure(m_systems, context);
        running.context = context;
        running.listing = wanted[source.id()];
        emit listed(source.id(), running.listing);
    }
}

std::shared_ptr<Worker> Supervisor::leastBusyWorker() {
    std::weak_ptr<Worker>& place = *std::ranges::min_element(m_workers, {}, &std::weak_ptr<Worker>::use_count);
    std::shared_ptr<Worker> worker = place.lock();
    if (!worker) {
        worker = std::make_shared<Worker>("sources");
        worker->giveWayToTheWindow();
        place = worker;
    }
    return worker;
}

void Supervisor::start(const SourceConfig& source) {
    const QString id = source.id();
    qCInfo(lcSources).noquote() << id << "starts, as a source of type" << source.type();
    auto* runner = new SourceRunner(leastBusyWorker(), m_clock, this);
    m_running.insert(id, {.runner = runner, .number = ++m_sourcesStarted});
    connect(runner, &SourceRunner::updated, this, [this, id](const Update& update) { hear(id, update); });
    if (m_live)
        runner->goLive(0ms);
}

void Supervisor::stop(const QString& id) {
    qCInfo(lcSources).noquote() << id << "stops";
    m_running.take(id).runner->retire();
    emit stopped(id);
    leaveRound(id);
}

void Supervisor::release(const QHash<QString, QByteArray>& memories, bool remembering) {
    for (auto running = m_running.begin(); running != m_running.end(); ++running) {
        if (!running->held)
            continue;
        running->held = false;
        running->lastHeard = m_clock.now();
        running->runner->begin(memories.value(running.key()),
                               remembering ? memoryKeeperFor(running.key()) : nullptr);
    }
}

/// The source's worker calls it. What a source says after it was stopped is not for the one that took its id.
std::function<void(const QByteArray&)> Supervisor::memoryKeeperFor(const QString& id) {
    return [this, id, number = m_running[id].number](const QByteArray& memory) {
        postTo(this, [this, id, number, memory] {
            if (m_running.value(id).number == number)
                emit remembered(id, memory);
        });
    };
}

void Supervisor::hear(const QString& id, const Update& update) {
    Running& running = m_running[id];
    running.silenceReported.reset();
    running.lastHeard = m_clock.now();
    emit updated(id, update, running.context.source.rules);
    leaveRound(id);
}

QFuture<void> Supervisor::pollRound(const QStringList& ids) {
    if (!m_roundEnd)
        m_roundEnd.emplace();
    QFuture<void> end = m_roundEnd->future();
    for (const QString& id : ids) {
        m_round << id;
        m_running[id].runner->poll();
    }
    leaveRound({});
    return end;
}

void Supervisor::leaveRound(const QString& id) {
    m_round.remove(id);
    if (!m_roundEnd || !m_round.isEmpty())
        return;
    m_roundEnd->fulfil();
    m_roundEnd.reset();
}

void Supervisor::goLive() {
    constexpr Duration stagger = 70ms;
    m_live = true;
    int place = 0;
    for (const SourceConfig& source : std::as_const(m_sources)) {
        Running& running = m_running[source.id()];
        running.lastHeard = m_clock.now();
        running.runner->goLive(stagger * place % source.pollInterval);
        ++place;
    }
}

void Supervisor::request(const QString& id, const Request& request) {
    if (const auto running = m_running.constFind(id); running != m_running.cend())
        running->runner->handle(request);
}

void Supervisor::reportSilences() {
    const Instant now = m_clock.now();
    for (auto running = m_running.begin(); running != m_running.end(); ++running) {
        const SourceConfig& source = running->context.source;
        // A one-off check examines everything in a single poll, however long that takes.
        if (running->held || source.rules.oneOff)
            continue;
        running->lastHeard = std::min(running->lastHeard, now);
        const Duration silence = now - running->lastHeard;
        if (silence <= running->listing.freshFor)
            continue;
        const Duration sinceReported = std::chrono::abs(now - running->silenceReported.value_or(now));
        if (running->silenceReported && sinceReported < source.pollInterval)
            continue;

        Update update = Update::unreadable(now, "no poll has finished for " + roughly(silence));
        // Ticks come every second, so the machine has slept.
        update.afterGap = sinceReported > running->listing.freshFor;
        running->silenceReported = now;
        emit updated(running.key(), update, source.rules);
    }
}

void Supervisor::pollOnce(const SourceConfig& source, std::shared_ptr<Secrets> secrets,
                          const Promise<Update>& answer, const ExchangeObserver& observer) {
    WatchContext context = contextFor(source);
    context.observer = observer;
    context.secrets = std::move(secrets);
    auto* runner = new SourceRunner(leastBusyWorker(), m_clock, this);
    connect(runner, &SourceRunner::updated, runner, [runner, answer](const Update& update) {
        answer.fulfil(update);
        runner->retire();
    });
    auto* asker = new QFutureWatcher<void>(runner);
    connect(asker, &QFutureWatcherBase::canceled, runner, &SourceRunner::retire);
    asker->setFuture(QFuture<void>(answer.future()));
    runner->configure(m_systems, context);
    runner->begin({}, {});
    runner->poll();
}

} // namespace hw
