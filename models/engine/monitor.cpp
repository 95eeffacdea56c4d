#include "models/engine/monitor.h"

#include "models/engine/source_identity.h"
#include "models/source/connection_keys.h"
#include "models/text/wording.h"

#include <QCoreApplication>

namespace hw {
namespace {

/// The longest that a healthy source can take between two Updates: its back-off, and a poll in which several
/// requests each run to their deadline.
Duration longestSilence(const SourceConfig& source) {
    return PollLoop::period(source.pollInterval, 4) + 3 * readLimits(source).value_or(HttpLimits{}).deadline;
}

QList<RecordReader> readersOf(const Systems& systems) {
    QList<RecordReader> readers;
    for (const System& system : systems)
        readers << system.recordReaders;
    return readers;
}

} // namespace

Monitor::Monitor(Systems systems, const Clock& clock, std::shared_ptr<Secrets> secrets)
    : m_systems(std::move(systems)),
      m_clock(clock),
      m_secrets(std::move(secrets)),
      m_board(m_systems),
      m_archive(readersOf(m_systems)) {
    m_board.setPresent(clock.now());
    connect(&m_ticker, &QTimer::timeout, this, &Monitor::tick);
    m_storeWait.setSingleShot(true);
    connect(&m_storeWait, &QTimer::timeout, this, &Monitor::goOnWithoutStore);
    connect(&m_archive, &History::troubleChanged, this, &Monitor::showStoreTrouble);
    connect(&m_archive, &History::wantsAll, this, &Monitor::reconcile);
}

Monitor::~Monitor() {
    // All are told to stop before any is waited for.
    const auto runners = findChildren<SourceRunner*>(Qt::FindDirectChildrenOnly);
    for (SourceRunner* runner : runners)
        runner->retire();
    qDeleteAll(runners);
    // Each has left its last memory in this thread's queue.
    QCoreApplication::sendPostedEvents(&m_storeQueue, QEvent::MetaCall);
    if (m_storeQueue.overflowing())
        m_storeQueue.catchUp();
}

WatchContext Monitor::contextFor(const SourceConfig& source) const {
    WatchContext context{source, {}, m_secrets, &m_clock};
    const System* system = findSystem(m_systems, source.type());
    for (const SourceConfig& other : m_sources) {
        if (system && system->usesPeers && other.type() == source.type() && other.id() != source.id())
            context.peers << other;
    }
    return context;
}

SourceStatus::Listing Monitor::listingOf(const SourceConfig& source, int order) const {
    SourceStatus::Listing listing{
        .name = source.name(), .type = source.type(), .order = order, .freshFor = longestSilence(source)};
    if (const System* system = findSystem(m_systems, source.type())) {
        identify(listing, source, *system);
        listing.servers = system->servers ? system->servers(source) : QStringList();
        listing.reliesOn = system->reliesOn ? system->reliesOn(source) : QStringList();
    }
    return listing;
}

void Monitor::open(const HistoryPlan& plan) {
    const bool again = !plan.path.isEmpty() && plan.path == m_plan.path && plan.kind != HistoryPlan::Kind::Incident;
    m_carried = again ? m_board.happenings().annotations().all().values() : QList<Annotation>();
    for (const SourceConfig& source : std::exchange(m_sources, {}))
        stop(source.id());
    m_plan = plan;
    m_live = {};
    m_lateRefusal.clear();
    m_storeQueue.reset();
    m_board.show({}, std::nullopt);
    m_board.reset({});
    m_board.setPresent(m_clock.now());

    m_awaitsStore = true;
    m_storeWait.stop();
    if (plan.kind != HistoryPlan::Kind::Incident)
        m_storeWait.start(m_patience / 3);
    m_archive.ask([plan](Recorder& recorder) { return recorder.open(plan); }, this,
                  [this, number = ++m_opens](const Result<Recorder::Contents>& contents) {
                      if (number != m_opens)
                          return;
                      if (m_awaitsStore)
                          takeUp(contents);
                      else
                          takeUpLate(contents);
                  });
}

void Monitor::takeUp(const Result<Recorder::Contents>& contents) {
    m_storeWait.stop();
    m_awaitsStore = false;
    if (!contents) {
        emit notOpened(contents.error());
        admitSources();
        return;
    }
    Happenings happenings = contents->happenings;
    happenings.absorb(m_board.happenings());
    m_board.reset(std::move(happenings));
    m_live.inherit(contents->left);
    if (m_plan.kind == HistoryPlan::Kind::Incident)
        m_replay.confine(contents->store.extent);
    emit opened(contents->store);
    admitSources(contents->memories);
}

void Monitor::goOnWithoutStore() {
    m_awaitsStore = false;
    emit opened({.plan = m_plan});
    admitSources();
}

void Monitor::takeUpLate(const Result<Recorder::Contents>& contents) {
    if (!contents) {
        m_lateRefusal = contents.error().message;
        showStoreTrouble();
        return;
    }
    emit openedLate(contents->store);
    reconcile();
}

/// Gives the Board what only the store knows of the past, and the store what only this run knows.
void Monitor::reconcile() {
    m_archive.ask([](Recorder& recorder) { return recorder.happenings(); }, this,
                  [this, number = m_opens](Happenings happenings) {
                      if (number != m_opens || m_awaitsStore)
                          return;
                      m_storeQueue.catchUp(m_board.happenings());
                      happenings.forgetOpen();
                      happenings.absorb(m_board.happenings());
                      m_board.reset(std::move(happenings));
                  });
}

/// Another instance dated the same trouble differently, so its finding has another key than the one that was
/// acknowledged or dismissed here.
void Monitor::carryOver(const QList<Annotation>& annotations) {
    const auto undated = [](const QString& key) { return key.section('\n', 1); };
    const QList<FindingRow> open = m_board.openFindings();
    for (Annotation annotation : annotations) {
        const auto same = std::ranges::find_if(open, [&](const Finding& finding) {
            return finding.since <= annotation.time && undated(finding.key()) == undated(annotation.finding);
        });
        if (same != open.end())
            annotation.finding = same->key();
        if (!m_board.happenings().annotations().all().contains(annotation.key()))
            annotate(annotation);
    }
}

void Monitor::watch(const QList<SourceConfig>& sources) {
    QMap<QString, SourceStatus::Listing> listings;
    for (const SourceConfig& source : sources)
        listings.insert(source.id(), listingOf(source, static_cast<int>(listings.size())));
    for (const SourceConfig& old : std::exchange(m_sources, sources)) {
        if (!listings.contains(old.id()) || !sameServers(m_running[old.id()].listing, listings[old.id()]))
            stop(old.id());
    }
    for (const SourceConfig& source : sources) {
        m_board.list(source.id(), listings[source.id()]);
        if (!m_running.contains(source.id()))
            start(source);
        Running& running = m_running[source.id()];
        const WatchContext context = contextFor(source);
        if (context.source != running.context.source || context.peers != running.context.peers)
            running.runner->configure(m_systems, context);
        running.context = context;
        running.listing = listings[source.id()];
    }
    if (!m_awaitsStore)
        admitSources();
}

void Monitor::admitSources(QHash<QString, QByteArray> memories) {
    if (m_plan.kind == HistoryPlan::Kind::Incident)
        return;
    const QList<Annotation> carried = std::exchange(m_carried, {});
    // A silence must be known before the finding that it covers is.
    for (const Annotation& annotation : carried) {
        if (annotation.finding.isEmpty())
            carryOver({annotation});
    }
    QMap<QString, SourceStatus::Listing> listings;
    for (auto running = m_running.cbegin(); running != m_running.cend(); ++running)
        listings.insert(running.key(), running->listing);
    for (const Verdict& verdict : m_live.list(listings, m_clock.now())) {
        if (verdict.retired)
            memories.remove(verdict.source);
        m_storeQueue.keep(verdict);
        publish(verdict);
    }
    carryOver(carried);

    for (auto running = m_running.begin(); running != m_running.end(); ++running) {
        if (running->admitted)
            continue;
        running->admitted = true;
        running->lastHeard = m_clock.now();
        running->runner->begin(memories.value(running.key()), memoryKeeperFor(running.key()));
    }
}

/// The source's worker calls it. What a source says after it was stopped is not for the one that took its id.
std::function<void(const QByteArray&)> Monitor::memoryKeeperFor(const QString& id) {
    if (m_plan.kind == HistoryPlan::Kind::Memory)
        return {};
    return [this, id, number = m_running.value(id).number](const QByteArray& memory) {
        QMetaObject::invokeMethod(&m_storeQueue, [this, id, number, memory] {
            if (m_running.value(id).number == number)
                m_storeQueue.remember(id, memory);
        });
    };
}

void Monitor::publish(const Verdict& verdict) {
    if (const auto running = m_running.find(verdict.source); running != m_running.end() && !verdict.retired) {
        running->health = verdict.status.readable;
        for (const PipelineSummary& summary : verdict.update.pipelines)
            running->health = worst(running->health, summary.health);
    }
    m_board.apply(verdict);
    emit judged(verdict);
}

Health Monitor::health() const {
    return m_running.isEmpty() ? Health::Unknown : std::ranges::max(m_running, {}, &Running::health).health;
}

void Monitor::annotate(const Annotation& annotation) {
    if (annotation.type == Annotation::Type::Dismissal) {
        const auto verdict = m_live.dismiss(annotation.finding, m_clock.now());
        if (!verdict)
            return;
        m_storeQueue.keep(*verdict);
        publish(*verdict);
    }
    m_board.setPresent(m_clock.now());
    m_board.annotate(annotation);
    m_archive.tell([annotation](Recorder& recorder) { recorder.annotate(annotation); });
}

void Monitor::start(const SourceConfig& source) {
    const QString id = source.id();
    auto* runner = new SourceRunner(m_clock, this);
    m_running.insert(id, {.context = contextFor(source), .runner = runner, .number = ++m_sourcesStarted});
    connect(runner, &SourceRunner::updated, this, [this, id](const Update& update) { file(id, update, true); });
    runner->configure(m_systems, m_running[id].context);
    if (m_ticker.isActive())
        runner->goLive(0ms);
}

void Monitor::stop(const QString& id) {
    m_running.take(id).runner->retire();
    m_board.forget(id);
    leaveRound(id);
}

void Monitor::file(const QString& id, const Update& update, bool polled) {
    Running& running = m_running[id];
    running.overdue = !polled;
    if (polled) {
        running.lastHeard = m_clock.now();
        running.runner->acknowledge();
    }
    Verdict verdict = m_live.judge(id, update, running.context.source.rules);
    m_storeQueue.file(verdict);
    verdict.update.samples = {};
    verdict.update.past = {};
    publish(verdict);
    if (polled)
        leaveRound(id);
}

void Monitor::pollRound(bool skipUnreadable) {
    for (auto running = m_running.cbegin(); running != m_running.cend(); ++running) {
        if (skipUnreadable && m_board.source(running.key())->readable == Health::Unknown)
            continue;
        m_round << running.key();
        running->runner->poll();
    }
    if (m_round.isEmpty())
        QMetaObject::invokeMethod(this, &Monitor::roundFinished, Qt::QueuedConnection);
}

void Monitor::leaveRound(const QString& id) {
    if (m_round.remove(id) && m_round.isEmpty())
        emit roundFinished();
}

void Monitor::goLive() {
    constexpr Duration stagger = 70ms;
    m_ticker.start(1s);
    int place = 0;
    for (const SourceConfig& source : std::as_const(m_sources)) {
        Running& running = m_running[source.id()];
        running.lastHeard = m_clock.now();
        running.runner->goLive(stagger * place++ % source.pollInterval);
    }
    tick();
}

void Monitor::request(const QString& source, const Request& request) {
    if (const auto running = m_running.constFind(source); running != m_running.cend())
        running->runner->handle(request);
}

void Monitor::test(const SourceConfig& source, std::shared_ptr<Secrets> secrets, QObject* receiver,
                   const std::function<void(const Update&)>& then) {
    WatchContext context = contextFor(source);
    context.secrets = std::move(secrets);
    auto* runner = new SourceRunner(m_clock, this);
    connect(runner, &SourceRunner::updated, receiver, then);
    connect(runner, &SourceRunner::updated, runner, &SourceRunner::retire);
    connect(receiver, &QObject::destroyed, runner, &SourceRunner::retire);
    runner->configure(m_systems, context);
    runner->begin({}, {});
    runner->poll();
}

void Monitor::tick() {
    const Instant now = m_clock.now();
    m_board.setPresent(now);
    for (const SourceConfig& source : std::as_const(m_sources)) {
        Running& running = m_running[source.id()];
        if (!running.admitted)
            continue;
        running.lastHeard = std::min(running.lastHeard, now);
        const Duration silence = now - running.lastHeard;
        // A one-off check examines everything in a single poll, however long that takes.
        if (!running.overdue && !source.rules.oneOff && silence > longestSilence(source))
            file(source.id(), Update::unreadable(now, "no poll has finished for " + roughly(silence)), false);
    }
    showStoreTrouble();
    const Verdict own = m_alarm.judge(storeTrouble(), now);
    // Once it has ended it is in the history, so that a report says which time may be missing.
    for (const Finding& finding : own.findings) {
        if (!finding.ended)
            continue;
        m_board.apply({.update = own.update, .findings = {finding}});
        m_archive.tell([finding](Recorder& recorder) { recorder.keep(finding); });
    }
    emit judgedItself(own);
    emit ticked();
}

HistoryTrouble Monitor::storeTrouble() const {
    const auto notStored = [](const QString& cause, Duration patience) {
        return HistoryTrouble{HistoryTrouble::Kind::NotStored, "History is not being saved",
                              cause + " Monitoring and alerts go on.", patience};
    };
    const bool stores = m_plan.kind == HistoryPlan::Kind::Own || m_plan.kind == HistoryPlan::Kind::Recording;
    if (stores && diskHangs())
        return notStored(QString("The disk that holds %1 is not answering.").arg(m_plan.path), 0ms);
    if (!m_lateRefusal.isEmpty())
        return notStored(sentence(m_lateRefusal), 0ms);
    if (stores && m_storeQueue.overflowing())
        return notStored(QString("The disk that holds %1 is too slow for the polls.").arg(m_plan.path), m_patience);
    return m_archive.trouble();
}

void Monitor::showStoreTrouble() {
    const HistoryTrouble trouble = storeTrouble();
    m_notices.set(Notices::Topic::Store, {trouble.headline, trouble.detail});
}

} // namespace hw
