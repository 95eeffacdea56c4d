#pragma once

#include "models/alerts/announcer.h"
#include "models/alerts/courier.h"
#include "models/alerts/delivery_line.h"

namespace hw {

/// Sends what the Announcer decides on. Each channel has its own bounded queue, which goes out in batches with one
/// post under way, so that a slow or refusing receiver holds up no other. All that it knows can be saved, so a
/// restart neither repeats nor loses an alert.
class Dispatcher : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype mostQueued = 10'000;
    /// Alertmanager is told again this often, and resolves an alert by itself when it has not been for `lease`.
    static constexpr Duration refreshEvery = 30s;
    static constexpr Duration lease = 10min;

    Dispatcher(const Clock& clock, std::shared_ptr<Secrets> secrets, Announcer::Silenced silenced);

    /// How the run that left a memory ended.
    struct LastRun {
        /// When it was last able to save a poll.
        std::optional<Instant> lastStored;
        bool endWasLost = false;
    };

    /// Nothing is announced or sent until this, nor after `stop`.
    void start(const QByteArray& memory, const LastRun& lastRun);
    /// Takes up a memory that could not be read in time for `start`.
    void adopt(const QByteArray& memory);
    /// Gives out its last memory, and forgets it.
    void stop();
    bool started() const { return m_started; }
    void configure(const AlertSettings& settings);
    bool sending() const { return m_webhook.busy() || m_alertmanager.busy(); }

    void observe(const Verdict& verdict);
    /// Sends what is due. With `hurry`, a burst is not left to grow.
    void tick(bool hurry = false);
    /// Finishes once no post is under way.
    QFuture<void> whenIdle();
    /// Tries a channel of these settings.
    QFuture<Result<void>> sendTest(AlertChannel channel, const AlertSettings& settings,
                                   std::shared_ptr<Secrets> secrets);

signals:
    void announced(const QList<hw::Alert>& alerts);
    void memoryChanged(const QByteArray& memory);
    /// Empty once everything has been delivered.
    void troubleChanged(const QString& trouble);

private:
    struct Memory {
        static constexpr int version = 1;

        Announcer announcer;
        /// What the webhook has yet to take, oldest first.
        QList<Alert> queue;
        /// The same as an earlier release kept it.
        QList<QList<Alert>> bursts;
        /// What Alertmanager has yet to hear has stopped firing.
        QList<Finding> resolved;
        /// Findings were announced while there was no webhook.
        bool webhookMissedSome = false;
        /// It is not the last memory of its run, so more may have been sent than it says.
        bool running = false;

        void fields(auto& field) {
            field("announcer", announcer)("queue", queue)("bursts", bursts)("resolved", resolved);
            field("webhook_missed_some", webhookMissedSome)("running", running);
        }
    };

    Memory recall(const QByteArray& memory) const;
    void enqueue(const QList<Alert>& alerts);
    void enqueueForWebhook(const QList<Alert>& alerts);
    void enqueueForAlertmanager(const QList<Alert>& alerts);
    void postToWebhook();
    void setAsideRefused();
    void postToAlertmanager();
    void noteAlertmanagersClock();
    /// `done` is called once the batch has been delivered, or is to make way.
    void post(AlertChannel channel, const QJsonValue& body, qsizetype batch, const std::function<void()>& done);
    void remember();
    void report();
    void noteIdleness();

    const Clock& m_clock;
    std::shared_ptr<Secrets> m_secrets;
    Announcer::Silenced m_silenced;
    AlertSettings m_settings;
    Memory m_memory;
    DeliveryLine m_webhook;
    /// By the id of an alert that made way: how many the webhook had taken by then.
    QHash<QString, qint64> m_setAside;
    DeliveryLine m_alertmanager;
    /// The open findings that Alertmanager has yet to get in this round, and when the round began.
    QList<Finding> m_toRefresh;
    std::optional<Instant> m_refreshed;
    /// By how much its clock, or that of a proxy in front of it, is ahead of ours.
    Duration m_alertmanagerAhead = 0ms;
    bool m_started = false;
    /// Answers to posts from before a `stop` are not for this queue.
    int m_generation = 0;
    std::optional<Promise<void>> m_idle;
    Courier m_courier;
};

} // namespace hw
