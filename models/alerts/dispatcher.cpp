#include "models/alerts/dispatcher.h"

#include "models/alerts/payloads.h"
#include "models/core/logging.h"
#include "models/core/shared_catalogue.h"
#include "models/text/wording.h"

#include <QJsonArray>

namespace hw {
namespace {

void logDelivery(const Receiver& receiver, qsizetype alerts, const Result<void>& result) {
    const QString what = receiver.kind == Receiver::Kind::Heartbeat ? "a beat" : counted(alerts, "alert");
    if (result)
        qCInfo(lcAlerts).noquote() << receiver.title << "took" << what;
    else
        qCInfo(lcAlerts).noquote() << receiver.title << "did not take" << what + ':' << result.error().message;
}

QList<Alert> uncovered(QList<Alert> alerts) {
    alerts.removeIf([](const Alert& alert) { return alert.covered; });
    return alerts;
}

/// What this run has said is newer, and must stay the last word.
void adoptEarlier(Announcer& present, const Announcer& earlier, QList<Alert>& earlierQueue) {
    earlierQueue.removeIf([&present](const Alert& alert) { return present.hasSpokenOf(alert.finding); });
    present.adopt(earlier);
}

template <class Map>
void keepOnly(const QList<Receiver>& receivers, Map& byId) {
    std::erase_if(byId, [&receivers](const auto& each) {
        return std::ranges::find(receivers, each.first, &Receiver::id) == receivers.end();
    });
}

} // namespace

struct Dispatcher::Memory {
    static constexpr int version = 1;

    struct OfChannel {
        Announcer announcer;
        QList<Alert> queue;

        void fields(auto& field) { field("announcer", announcer)("queue", queue); }
    };

    Announcer announcer;
    /// What the webhook has yet to take, oldest first.
    QList<Alert> queue;
    /// By receiver: what that Alertmanager has yet to hear has stopped firing.
    QMap<QString, QList<Finding>> ended;
    /// The same two as earlier releases kept them.
    QList<QList<Alert>> bursts;
    QList<Finding> resolved;
    QMap<QString, OfChannel> channels;
    bool webhookMissedSome = false;
    QString webhookOrigin;
    /// It is not the last memory of its run, so more may have been sent than it says.
    bool running = false;

    void fields(auto& field) {
        field("announcer", announcer)("queue", queue)("ended", ended)("bursts", bursts)("resolved", resolved);
        field("channels", channels)("webhook_missed_some", webhookMissedSome)("running", running);
        field("webhook_origin", webhookOrigin);
    }
};

Dispatcher::Dispatcher(const Clock& clock, std::shared_ptr<Secrets> secrets, Announcer::Silenced silenced)
    : m_clock(clock), m_secrets(std::move(secrets)), m_silenced(std::move(silenced)), m_courier(clock) {}

Dispatcher::Memory Dispatcher::recall(const QByteArray& memory) const {
    Memory recalled = codec::decode<Memory>(memory).value_or(Memory{});
    for (const QList<Alert>& burst : std::exchange(recalled.bursts, {}))
        recalled.queue << burst;
    recalled.announcer.resume(m_settings.sourceIds, m_clock.now());
    for (Memory::OfChannel& channel : recalled.channels)
        channel.announcer.resume(m_settings.sourceIds, m_clock.now());
    return recalled;
}

void Dispatcher::restoreQueues(const Memory& earlier) {
    m_webhook->restore(earlier.queue);
    for (const auto& [id, outlet] : m_alertmanagers)
        outlet->restore(earlier.resolved + earlier.ended.value(id));
    for (const auto& [id, channel] : m_channels)
        channel.outlet->restore(earlier.channels.value(id).queue);
}

void Dispatcher::start(const QByteArray& memory, const LastRun& lastRun) {
    // A run whose disk had failed went on alerting after its last poll was saved, and may not have been able to
    // mark that. One that was killed and started again at once had no time to.
    constexpr Duration quickRestart = 30s;
    const Instant now = m_clock.now();
    const Memory earlier = recall(memory);
    const bool fellSilent = earlier.running && now - lastRun.lastStored.value_or(now) > quickRestart;
    const auto carryOn = [&](Announcer announcer) {
        if (fellSilent || lastRun.endWasLost)
            announcer.doubt(now);
        return announcer;
    };
    m_announcer = carryOn(earlier.announcer);
    for (auto& [id, channel] : m_channels)
        channel.announcer = carryOn(earlier.channels.value(id).announcer);
    const bool moved = !earlier.webhookOrigin.isEmpty() && earlier.webhookOrigin != m_settings.webhook().origin();
    m_webhookMissedSome = earlier.webhookMissedSome || moved;
    restoreQueues(earlier);
    m_started = true;
    if (!memory.isEmpty())
        remember();
}

void Dispatcher::adopt(const QByteArray& memory) {
    if (!m_started || memory.isEmpty())
        return;
    Memory earlier = recall(memory);
    adoptEarlier(m_announcer, earlier.announcer, earlier.queue);
    for (auto& [id, channel] : m_channels) {
        Memory::OfChannel& ofChannel = earlier.channels[id];
        adoptEarlier(channel.announcer, ofChannel.announcer, ofChannel.queue);
    }
    restoreQueues(earlier);
    remember();
}

void Dispatcher::stop() {
    if (m_started) {
        m_started = false;
        remember();
    }
    m_announcer = {};
    m_webhookMissedSome = false;
    m_webhook = std::make_shared<MessageOutlet>();
    m_heartbeat = std::make_shared<HeartbeatOutlet>();
    m_alertmanagers.clear();
    m_channels.clear();
    makeOutlets();
}

void Dispatcher::configure(const AlertSettings& settings) {
    if (settings.webhook().origin() != m_settings.webhook().origin())
        m_webhookMissedSome = true;
    m_settings = settings;
    makeOutlets();
}

void Dispatcher::makeOutlets() {
    const QString& workspace = m_settings.workspaceName;
    m_webhook->configure(m_settings.webhook(), workspace);
    m_heartbeat->configure(m_settings.heartbeat(), workspace);
    m_heartbeat->setInterval(m_settings.heartbeatInterval());

    keepOnly(m_settings.alertmanagers(), m_alertmanagers);
    for (const Receiver& receiver : m_settings.alertmanagers()) {
        std::shared_ptr<AlertmanagerOutlet>& outlet = m_alertmanagers[receiver.id];
        if (!outlet)
            outlet = std::make_shared<AlertmanagerOutlet>(m_announcer);
        outlet->configure(receiver, workspace);
    }
    keepOnly(m_settings.channels(), m_channels);
    for (const Receiver& receiver : m_settings.channels())
        m_channels[receiver.id].outlet->configure(receiver, workspace);
    report();
    noteIdleness();
}

QList<std::shared_ptr<Outlet>> Dispatcher::outlets() const {
    QList<std::shared_ptr<Outlet>> all{m_webhook, m_heartbeat};
    for (const auto& [id, outlet] : m_alertmanagers)
        all << outlet;
    for (const auto& [id, channel] : m_channels)
        all << channel.outlet;
    return all;
}

bool Dispatcher::sending() const {
    return std::ranges::any_of(outlets(), &Outlet::busy);
}

void Dispatcher::observe(const Verdict& verdict) {
    if (!m_started)
        return;
    m_announcer.observe(verdict, m_clock.now(), m_silenced);
    for (auto& [id, channel] : m_channels) {
        const Receiver& receiver = channel.outlet->receiver();
        channel.announcer.observe(verdict, m_clock.now(), [this, &receiver](const Finding& finding) {
            return !receiver.wants(finding) || m_silenced(finding);
        });
    }
}

void Dispatcher::remember() {
    Memory memory{.announcer = m_announcer,
                  .queue = m_webhook->queue(),
                  .webhookMissedSome = m_webhookMissedSome,
                  .webhookOrigin = m_settings.webhook().origin(),
                  .running = m_started};
    for (const auto& [id, outlet] : m_alertmanagers)
        memory.ended.insert(id, outlet->ended());
    for (const auto& [id, channel] : m_channels)
        memory.channels.insert(id, {.announcer = channel.announcer, .queue = channel.outlet->queue()});
    emit memoryChanged(codec::encode(memory));
}

void Dispatcher::tick(bool hurry) {
    if (!m_started)
        return;
    const bool announcedSome = announce(hurry);
    if (announceToChannels(hurry) || announcedSome) {
        remember();
        report();
    }
    m_heartbeat->tick(m_clock.now());
    for (const std::shared_ptr<Outlet>& outlet : outlets())
        post(outlet);
}

bool Dispatcher::announce(bool hurry) {
    const bool hasWebhook = m_webhook->receiver().hasSecret();
    const bool restates = m_webhookMissedSome && hasWebhook;
    if (restates) {
        m_webhookMissedSome = false;
        m_webhook->enqueue(m_announcer.restate());
    }
    const bool changed = m_announcer.takeChanged();
    const QList<Alert> due = m_announcer.takeDue(m_clock.now(), hurry);
    if (due.isEmpty())
        return changed || restates;

    const QList<Alert> news = uncovered(due);
    if (hasWebhook)
        m_webhook->enqueue(news);
    else
        m_webhookMissedSome = true;
    for (const auto& [id, outlet] : m_alertmanagers)
        outlet->enqueue(due, m_clock.now());
    if (!news.isEmpty())
        emit announced(news);
    return true;
}

bool Dispatcher::announceToChannels(bool hurry) {
    bool changed = false;
    for (auto& [id, channel] : m_channels) {
        const bool beganToWait = channel.announcer.takeChanged();
        using enum Announcer::Delivery;
        const bool isPager = channel.outlet->receiver().kind == Receiver::Kind::PagerDuty;
        const QList<Alert> due = channel.announcer.takeDue(m_clock.now(), hurry, isPager ? OneByOne : Together);
        channel.outlet->enqueue(uncovered(due));
        changed = changed || beganToWait || !due.isEmpty();
    }
    return changed;
}

void Dispatcher::post(const std::shared_ptr<Outlet>& outlet) {
    const std::optional<Outlet::Post> due = outlet->beginPost(m_clock.now());
    if (!due)
        return;
    const Courier::Parcel parcel{
        .receiver = outlet->receiver(), .body = due->body, .settings = m_settings, .secrets = m_secrets};
    whenReady(m_courier.send(parcel), this,
              [this, receiver = parcel.receiver, alerts = due->alerts,
               held = std::weak_ptr(outlet)](const Result<void>& result) {
                  logDelivery(receiver, alerts, result);
                  const std::shared_ptr<Outlet> sender = held.lock();
                  if (!sender)
                      return;
                  if (sender->finishPost(result, m_clock.now()))
                      remember();
                  if (const auto alertmanager = m_alertmanagers.find(receiver.id);
                      alertmanager != m_alertmanagers.end())
                      alertmanager->second->noteClock(m_courier.clockAhead(receiver));
                  report();
                  post(sender);
                  noteIdleness();
              });
}

QFuture<void> Dispatcher::whenIdle() {
    if (!m_idle)
        m_idle.emplace();
    QFuture<void> idle = m_idle->future();
    noteIdleness();
    return idle;
}

void Dispatcher::noteIdleness() {
    if (!m_idle || sending())
        return;
    m_idle->fulfil();
    m_idle.reset();
}

void Dispatcher::report() {
    QStringList sentences = m_settings.mistakes();
    for (const std::shared_ptr<Outlet>& outlet : outlets())
        sentences << outlet->trouble();
    emit troubleChanged(sentences.join(' '));
}

QFuture<Result<void>> Dispatcher::sendTest(const Receiver& receiver, const AlertSettings& settings,
                                           std::shared_ptr<Secrets> secrets) {
    const Instant now = m_clock.now();
    Finding test{.rule = shared_rules::testAlert.id,
                 .since = now,
                 .diagnosis = {Health::Warning, "This is a test from Highwater", "Nothing is wrong.", "None."}};
    test.sourceName = "test";
    Courier::Parcel parcel{
        .receiver = receiver, .settings = settings, .secrets = std::move(secrets), .isTest = true};
    if (receiver.kind == Receiver::Kind::Alertmanager)
        parcel.body = QJsonArray{alertmanagerPayload(test, now + 2min, settings.workspaceName)};
    else
        parcel.body = messageFor(receiver.kind, {{.finding = test, .number = 1}}, settings.workspaceName);
    return m_courier.send(parcel);
}

} // namespace hw
