#include "app/wiring/service.h"

#include "models/alerts/dispatcher.h"
#include "models/clients/http/http_thread.h"
#include "models/feed/engine_feed.h"
#include "models/hub/hub_feed.h"
#include "models/source/recogniser.h"

#include <mutex>

namespace hw::app {
namespace {

Notices::Notice standbyNotice(HistoryPlan::Kind kind) {
    return {.headline = "Another Highwater is watching this workspace",
            .detail = kind == HistoryPlan::Kind::Recording
                          ? "This one records, but sends no alerts."
                          : "This one monitors too, but stores no history and sends no alerts."};
}

} // namespace

QList<RecordReader> recordReadersOf(const Systems& systems) {
    QList<RecordReader> readers;
    for (const System& system : systems)
        readers << system.recordReaders;
    return readers;
}

struct Service::Parts {
    Parts(const Service& service, DiskTolerance tolerance)
        : history(recordReadersOf(service.m_systems)),
          engine(service.m_systems, service.m_clock, service.m_secrets),
          link(engine, history, service.m_clock, tolerance),
          alerts(service.m_clock, service.m_secrets,
                 [this](const Finding& finding) { return engine.isSilenced(finding); }) {}

    void adopt(const Workspace& workspace) {
        engine.watch(workspace.sources());
        alerts.configure(AlertSettings::of(workspace));
    }

    History history;
    Engine engine;
    HistoryLink link;
    Dispatcher alerts;
};

Service::Service(const Systems& systems, const Clock& clock, std::shared_ptr<Secrets> secrets,
                 DiskTolerance tolerance)
    : m_systems(systems), m_clock(clock), m_secrets(std::move(secrets)) {
    const auto makeParts = [this, tolerance] {
        m_parts = std::make_unique<Parts>(*this, tolerance);
        return true;
    };
    m_thread.ask<bool>(makeParts).result();
    m_feed = std::make_unique<EngineFeed>(m_parts->engine, m_parts->history, clock);
    m_thread.post([this] {
        joinAlerts();
        joinNotices();
    });
}

Service::~Service() {
    m_thread.post([this] {
        // The last memories of the trackers and the alerts go to the history, which must still be there.
        m_parts->engine.supervisor().finish();
        m_parts->alerts.stop();
        m_parts.reset();
    });
}

History& Service::history() {
    return m_parts->history;
}

Engine& Service::engine() {
    return m_parts->engine;
}

Dispatcher& Service::alerts() {
    return m_parts->alerts;
}

void Service::joinAlerts() {
    Engine& engine = m_parts->engine;
    HistoryLink& link = m_parts->link;
    Dispatcher& alerts = m_parts->alerts;
    QObject::connect(&engine, &Engine::judged, &alerts, &Dispatcher::observe);
    QObject::connect(&engine, &Engine::ticked, &alerts, [&link, &alerts](Instant now) {
        alerts.observe(link.judgeItself(now));
        alerts.tick();
    });
    QObject::connect(&alerts, &Dispatcher::memoryChanged, &link, &HistoryLink::rememberAlerts);

    // Only the first instance that watches a saved workspace alerts.
    QObject::connect(&engine, &Engine::startedOver, &alerts, &Dispatcher::stop);
    QObject::connect(&link, &HistoryLink::opened, &alerts, [&alerts](const OpenedHistory& history) {
        if (history.first && !history.plan.workspace.isEmpty())
            alerts.start(history.alertsMemory,
                         {.lastStored = history.lastPoll(), .endWasLost = history.endWasLost});
    });
    QObject::connect(&link, &HistoryLink::alertsRecalledLate, &alerts, &Dispatcher::adopt);
    QObject::connect(&link, &HistoryLink::standingBy, &alerts, [&alerts](bool standingBy) {
        if (standingBy)
            alerts.stop();
    });
}

void Service::joinNotices() {
    using enum Notices::Topic;
    HistoryLink& link = m_parts->link;
    Dispatcher& alerts = m_parts->alerts;
    EngineFeed* feed = m_feed.get();
    QObject::connect(&link, &HistoryLink::troubleChanged, &link, [feed](const HistoryTrouble& trouble) {
        feed->sendNotice(History, {trouble.headline, trouble.detail});
    });
    QObject::connect(&link, &HistoryLink::standingBy, &link, [feed](bool standingBy, HistoryPlan::Kind kind) {
        feed->sendNotice(Instance, standingBy ? standbyNotice(kind) : Notices::Notice());
    });
    QObject::connect(&alerts, &Dispatcher::troubleChanged, &alerts, [feed](const QString& trouble) {
        feed->sendNotice(Alerts, {trouble.isEmpty() ? "" : "Alerts are not getting through", trouble});
    });
    QObject::connect(&alerts, &Dispatcher::announced, &alerts,
                     [feed](const QList<Alert>& announced) { feed->sendAnnounced(announced); });
}

QFuture<void> Service::relay(const std::function<QFuture<void>()>& begin) {
    const Promise<void> done;
    m_thread.post([this, begin, done] { whenFinished(begin(), &m_parts->engine, [done] { done.fulfil(); }); });
    return done.future();
}

QFuture<Result<void>> Service::relayResult(const std::function<QFuture<Result<void>>()>& begin) {
    const Promise<Result<void>> answer;
    m_thread.post([this, begin, answer] {
        whenReady(begin(), &m_parts->engine, [answer](const Result<void>& result) { answer.fulfil(result); });
    });
    return answer.future();
}

QFuture<Result<void>> Service::open(const HistoryPlan& plan, const Workspace& workspace) {
    return relayResult([this, plan, workspace] {
        QFuture<Result<void>> opened = m_parts->link.open(plan);
        m_parts->adopt(workspace);
        return opened;
    });
}

void Service::adopt(const Workspace& workspace, HistoryLimits limits) {
    m_thread.post([this, workspace, limits] {
        m_parts->link.setLimits(limits);
        m_parts->adopt(workspace);
    });
}

void Service::watch(const QList<SourceConfig>& sources) {
    m_thread.post([this, sources] { m_parts->engine.watch(sources); });
}

QFuture<void> Service::pollRound(bool skipUnreadable) {
    return relay([this, skipUnreadable] { return m_parts->engine.pollRound(skipUnreadable); });
}

void Service::goLive() {
    m_thread.post([this] { m_parts->engine.goLive(); });
}

QFuture<void> Service::firstPolls() {
    return relay([this] { return m_parts->engine.firstPolls(); });
}

QFuture<void> Service::tick() {
    m_thread.post([this] { m_parts->engine.tick(); });
    return m_thread.caughtUp();
}

QFuture<void> Service::alertsSent(bool hurry) {
    return relay([this, hurry] {
        if (hurry)
            m_parts->alerts.tick(true);
        return m_parts->alerts.whenIdle();
    });
}

Result<void> Service::check(const SourceConfig& source) {
    const System* system = findSystem(m_systems, source.type());
    if (!system)
        return invalid("this version does not read sources of that type");
    HttpClient unused;
    const auto watcher = system->watch({.source = source, .secrets = m_secrets, .clock = &m_clock}, unused);
    if (!watcher)
        return fail(watcher.error());
    return {};
}

QFuture<Update> Service::pollOnce(const SourceConfig& source, const QHash<QString, QString>& typed) {
    const Promise<Update> answer;
    m_thread.post([this, source, typed, answer] {
        m_parts->engine.supervisor().pollOnce(source, std::make_shared<TypedSecrets>(typed, m_secrets), answer);
    });
    return answer.future();
}

QFuture<Examination> Service::examine(const SourceConfig& source) {
    struct Notes {
        std::mutex mutex;
        QList<Exchange> exchanges;
    };
    const auto notes = std::make_shared<Notes>();
    const ExchangeObserver observer = [notes](const Exchange& exchange) {
        const std::scoped_lock lock(notes->mutex);
        notes->exchanges << exchange;
    };
    const Promise<Examination> examined;
    m_thread.post([this, source, notes, observer, examined] {
        const Promise<Update> polled;
        m_parts->engine.supervisor().pollOnce(source, m_secrets, polled, observer);
        whenReady(polled.future(), &m_parts->engine, [source, notes, examined](const Update& update) {
            const std::scoped_lock lock(notes->mutex);
            examined.fulfil(Examination{.source = source, .update = update, .exchanges = notes->exchanges});
        });
    });
    return examined.future();
}

QFuture<Result<Recognition>> Service::recognise(const Lookup& lookup) {
    if (!m_lookups)
        m_lookups = std::make_unique<HttpThread>("lookups");
    return m_lookups->run<Result<Recognition>>(
        [systems = m_systems, lookup](HttpClient* http) { return recogniseAddress(systems, lookup, http); });
}

QFuture<Result<void>> Service::sendTestAlert(const Receiver& receiver, const AlertSettings& settings,
                                             const QHash<QString, QString>& typed) {
    return relayResult([this, receiver, settings, typed] {
        return m_parts->alerts.sendTest(receiver, settings, std::make_shared<TypedSecrets>(typed, m_secrets));
    });
}

QFuture<Result<void>> Service::tryHub(const HubAccess& access) {
    auto* probe = new hub::HubFeed(access, m_secrets, recordReadersOf(m_systems));
    probe->setParent(m_feed.get());
    whenFinished(QFuture<void>(probe->firstTry()), probe, [probe] { probe->deleteLater(); });
    return probe->firstTry();
}

} // namespace hw::app
