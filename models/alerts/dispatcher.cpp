#include "models/alerts/dispatcher.h"

#include "models/alerts/payloads.h"
#include "models/core/logging.h"
#include "models/core/shared_catalogue.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <QJsonArray>

namespace hw {
namespace {

void logDelivery(AlertChannel channel, qsizetype alerts, const Result<void>& result) {
    const char* receiver = channel == AlertChannel::Webhook ? "the webhook" : "Alertmanager";
    if (result)
        qCInfo(lcAlerts).noquote() << receiver << "took" << counted(alerts, "alert");
    else
        qCInfo(lcAlerts).noquote() << receiver << "did not take" << counted(alerts, "alert") + ':'
                                   << result.error().message;
}

} // namespace

Dispatcher::Dispatcher(const Clock& clock, std::shared_ptr<Secrets> secrets, Announcer::Silenced silenced)
    : m_clock(clock), m_secrets(std::move(secrets)), m_silenced(std::move(silenced)), m_courier(clock) {}

Dispatcher::Memory Dispatcher::recall(const QByteArray& memory) const {
    Memory recalled = codec::decode<Memory>(memory).value_or(Memory{});
    for (const QList<Alert>& burst : std::exchange(recalled.bursts, {}))
        recalled.queue << burst;
    recalled.announcer.resume(m_settings.sourceIds, m_clock.now());
    return recalled;
}

void Dispatcher::start(const QByteArray& memory, const LastRun& lastRun) {
    // A run whose disk had failed went on alerting after its last poll was saved, and may not have been able to
    // mark that. One that was killed and started again at once had no time to.
    constexpr Duration quickRestart = 30s;
    const Instant now = m_clock.now();
    m_memory = recall(memory);
    const bool fellSilent = m_memory.running && now - lastRun.lastStored.value_or(now) > quickRestart;
    if (fellSilent || lastRun.endWasLost)
        m_memory.announcer.doubt(now);
    m_memory.running = true;
    m_started = true;
    if (!memory.isEmpty())
        remember();
}

void Dispatcher::adopt(const QByteArray& memory) {
    if (!m_started || memory.isEmpty())
        return;
    Memory earlier = recall(memory);
    // What this run has said is newer, and must stay the last word.
    earlier.queue.removeIf([this](const Alert& alert) { return m_memory.announcer.hasSpokenOf(alert.finding); });
    m_memory.queue << earlier.queue;
    m_memory.resolved << earlier.resolved;
    m_memory.announcer.adopt(earlier.announcer);
    m_refreshed.reset();
    remember();
}

void Dispatcher::stop() {
    if (m_started) {
        m_memory.running = false;
        remember();
    }
    m_started = false;
    ++m_generation;
    m_memory = {};
    m_webhook = m_alertmanager = {};
    m_toRefresh.clear();
    m_refreshed.reset();
    report();
    noteIdleness();
}

void Dispatcher::configure(const AlertSettings& settings) {
    m_settings = settings;
    m_refreshed.reset();
    m_webhook.reset();
    m_alertmanager.reset();
    report();
}

void Dispatcher::observe(const Verdict& verdict) {
    if (m_started)
        m_memory.announcer.observe(verdict, m_clock.now(), m_silenced);
}

void Dispatcher::enqueue(const QList<Alert>& alerts) {
    QList<Alert> news = alerts;
    news.removeIf([](const Alert& alert) { return alert.covered; });
    if (m_settings.has(AlertChannel::Webhook))
        enqueueForWebhook(news);
    else
        m_memory.webhookMissedSome = true;
    if (m_settings.has(AlertChannel::Alertmanager))
        enqueueForAlertmanager(alerts);
    remember();
    if (!news.isEmpty())
        emit announced(news);
}

void Dispatcher::enqueueForWebhook(const QList<Alert>& alerts) {
    m_memory.queue << worstFirst(alerts);
    const qsizetype excess = m_memory.queue.size() - mostQueued;
    if (excess <= 0)
        return;
    // The oldest go, but for those that are on their way.
    m_memory.queue.remove(m_webhook.underWay(), excess);
    m_webhook.countLost(excess);
    report();
}

void Dispatcher::enqueueForAlertmanager(const QList<Alert>& alerts) {
    for (const Alert& alert : alerts) {
        // The severity and the cause are labels, so a finding that changes either is a new alert there, and the old
        // one must end. An alert that is not ended here ends with its lease.
        const bool wasFiring = alert.before != Health::Ok;
        const bool goesOn = alert.change != Alert::Change::Ended &&
                            alert.before == alert.finding.diagnosis.severity &&
                            alert.causeBefore == alert.finding.settledCause;
        if (!wasFiring || goesOn || m_memory.resolved.size() >= mostQueued)
            continue;
        Finding& ended = m_memory.resolved.emplaceBack(alert.finding);
        ended.diagnosis.severity = alert.before;
        ended.settledCause = alert.causeBefore;
        if (!ended.ended) {
            ended.ended = m_clock.now();
            ended.abandoned = true;
        }
    }
    m_refreshed.reset();
}

void Dispatcher::remember() {
    emit memoryChanged(codec::encode(m_memory));
}

void Dispatcher::tick(bool hurry) {
    if (!m_started)
        return;
    Announcer& announcer = m_memory.announcer;
    if (m_memory.webhookMissedSome && m_settings.has(AlertChannel::Webhook)) {
        m_memory.webhookMissedSome = false;
        enqueueForWebhook(announcer.restate());
        remember();
    }
    const bool changed = announcer.takeChanged();
    if (const QList<Alert> due = announcer.takeDue(m_clock.now(), hurry); !due.isEmpty())
        enqueue(due);
    else if (changed)
        remember();
    postToWebhook();
    postToAlertmanager();
}

void Dispatcher::postToWebhook() {
    if (m_memory.queue.isEmpty() || !m_settings.has(AlertChannel::Webhook) || !m_webhook.ready(m_clock.now()))
        return;
    // A post that is tried again takes along what has been queued since, which a slow receiver would otherwise
    // never get.
    const qsizetype batch = m_webhook.batchSize(m_memory.queue.size(), [this](qsizetype place) {
        return compactJson(webhookEntry(m_memory.queue.at(place))).size();
    });
    post(AlertChannel::Webhook, webhookPayload(m_memory.queue.first(batch), m_settings.workspaceName), batch,
         [this, batch] {
             if (m_webhook.failure().isEmpty())
                 m_memory.queue.remove(0, batch);
             else
                 setAsideRefused();
             if (m_memory.queue.isEmpty() || m_setAside.size() > mostQueued)
                 m_setAside.clear();
             remember();
         });
}

/// A receiver that refuses everything may recover, so an alert is dropped only if others got through meanwhile.
void Dispatcher::setAsideRefused() {
    const Alert refused = m_memory.queue.first();
    if (m_webhook.delivered() > m_setAside.value(refused.id(), m_webhook.delivered())) {
        m_memory.queue.removeFirst();
        m_webhook.dropRefused();
        return;
    }
    m_setAside.insert(refused.id(), m_webhook.delivered());
    // Later alerts about the same rule and pipeline go to the back with it, so that they stay in order.
    std::ranges::stable_partition(m_memory.queue, [topic = topicOf(refused.finding)](const Alert& alert) {
        return topicOf(alert.finding) != topic;
    });
}

void Dispatcher::postToAlertmanager() {
    const Instant now = m_clock.now();
    if (!m_settings.has(AlertChannel::Alertmanager) || !m_alertmanager.ready(now))
        return;
    // A round that is under way is finished first, unless there is news, so that every finding gets its turn.
    const bool roundIsDue =
        !m_refreshed || (m_toRefresh.isEmpty() && std::chrono::abs(now - *m_refreshed) >= refreshEvery);
    if (roundIsDue) {
        m_toRefresh = m_memory.announcer.firing();
        std::ranges::stable_sort(m_toRefresh, std::greater(), &Finding::opened);
        m_refreshed = now;
    }
    const qsizetype ended = m_memory.resolved.size();
    if (ended + m_toRefresh.size() == 0)
        return;

    // What has ended goes first, since an alert with the same labels may have begun since.
    // Whichever clock is right, an open finding's end is then in the future, and every other time in the past.
    const Instant leaseEnd = now + std::max(0ms, m_alertmanagerAhead) + lease;
    const Instant surelyPast = now + std::min(0ms, m_alertmanagerAhead);
    const auto alertAt = [&](qsizetype place) {
        if (place >= ended) {
            const Finding& finding = m_toRefresh.at(place - ended);
            QJsonObject alert = alertmanagerPayload(finding, leaseEnd, m_settings.workspaceName);
            alert["startsAt"] = rfc3339(std::min(surelyPast, finding.since));
            return alert;
        }
        const Finding& finding = m_memory.resolved.at(place);
        return alertmanagerPayload(finding, std::min(surelyPast, finding.ended.value_or(now)),
                                   m_settings.workspaceName);
    };
    const qsizetype batch = m_alertmanager.batchSize(
        ended + m_toRefresh.size(), [&](qsizetype place) { return compactJson(alertAt(place)).size(); });
    QJsonArray alerts;
    for (qsizetype place = 0; place < batch; ++place)
        alerts << alertAt(place);
    post(AlertChannel::Alertmanager, alerts, batch, [this, batch, endedSent = std::min(batch, ended)] {
        // What is refused here is no loss for long: an open finding is posted again, and a lease runs out.
        if (!m_alertmanager.failure().isEmpty())
            m_alertmanager.countLost(endedSent);
        m_memory.resolved.remove(0, endedSent);
        m_toRefresh.remove(0, batch - endedSent);
        if (endedSent > 0)
            remember();
        noteAlertmanagersClock();
    });
}

/// Alertmanager ends an alert by its own clock, so a lease that a slow clock wrote can be over on arrival.
void Dispatcher::noteAlertmanagersClock() {
    const Duration ahead = m_courier.alertmanagerAhead();
    if (std::chrono::abs(ahead - m_alertmanagerAhead) < 1min)
        return;
    m_alertmanagerAhead = ahead;
    m_refreshed.reset();
}

void Dispatcher::post(AlertChannel channel, const QJsonValue& body, qsizetype batch,
                      const std::function<void()>& done) {
    DeliveryLine* line = channel == AlertChannel::Webhook ? &m_webhook : &m_alertmanager;
    line->begin(batch);
    const Courier::Parcel parcel{
        .channel = channel, .body = compactJson(body), .settings = m_settings, .secrets = m_secrets};
    whenReady(m_courier.send(parcel), this,
              [this, channel, line, batch, done, generation = m_generation](const Result<void>& result) {
                  logDelivery(channel, batch, result);
                  if (generation != m_generation)
                      return;
                  if (line->finish(result, m_clock.now()))
                      done();
                  report();
                  postToWebhook();
                  postToAlertmanager();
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
    QStringList parts;
    if (!m_webhook.failure().isEmpty())
        parts << "The webhook: " + m_webhook.failure() + ". " + counted(m_memory.queue.size(), "alert") +
                     " waiting to be tried again.";
    if (m_webhook.lost() > 0)
        parts << "The webhook never got " + counted(m_webhook.lost(), "alert") + '.';
    if (!m_alertmanager.failure().isEmpty())
        parts << "Alertmanager: " + m_alertmanager.failure() + '.';
    if (m_alertmanager.lost() > 0)
        parts << "Alertmanager never got " + counted(m_alertmanager.lost(), "alert") + '.';
    emit troubleChanged(parts.join(' '));
}

QFuture<Result<void>> Dispatcher::sendTest(AlertChannel channel, const AlertSettings& settings,
                                           std::shared_ptr<Secrets> secrets) {
    const Instant now = m_clock.now();
    Finding test{.rule = shared_rules::testAlert.id,
                 .since = now,
                 .diagnosis = {Health::Warning, "This is a test from Highwater", "Nothing is wrong.", "None."}};
    test.sourceName = "test";
    const QJsonValue body =
        channel == AlertChannel::Webhook
            ? QJsonValue(webhookPayload({{.finding = test, .number = 1}}, settings.workspaceName))
            : QJsonArray{alertmanagerPayload(test, now + 2min, settings.workspaceName)};
    return m_courier.send({.channel = channel,
                           .body = compactJson(body),
                           .settings = settings,
                           .secrets = std::move(secrets),
                           .isTest = true});
}

} // namespace hw
