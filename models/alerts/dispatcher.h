#pragma once

#include "models/alerts/alertmanager_outlet.h"
#include "models/alerts/courier.h"
#include "models/alerts/message_outlet.h"

#include <map>

namespace hw {

/// Sends what an Announcer decides on. Each receiver has its own Outlet, with one post under way, so that a slow or
/// refusing receiver holds up no other. All that it knows can be saved, so a restart neither repeats nor loses an
/// alert.
///
/// One Announcer speaks to the desktop, the webhook and every Alertmanager. Each of the `channels` has its own,
/// since an alert that a channel's `match` kept from it must not count as having told its people of the incident.
class Dispatcher : public QObject {
    Q_OBJECT

public:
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
    bool sending() const;

    void observe(const Verdict& verdict);
    /// Sends what is due. With `hurry`, a burst is not left to grow.
    void tick(bool hurry = false);
    /// Finishes once no post is under way.
    QFuture<void> whenIdle();
    /// Tries a receiver of these settings.
    QFuture<Result<void>> sendTest(const Receiver& receiver, const AlertSettings& settings,
                                   std::shared_ptr<Secrets> secrets);

signals:
    void announced(const QList<hw::Alert>& alerts);
    void memoryChanged(const QByteArray& memory);
    /// Empty once everything has been delivered.
    void troubleChanged(const QString& trouble);

private:
    struct Memory;
    struct Channel {
        Announcer announcer;
        std::shared_ptr<MessageOutlet> outlet = std::make_shared<MessageOutlet>();
    };

    Memory recall(const QByteArray& memory) const;
    void restoreQueues(const Memory& earlier);
    void makeOutlets();
    QList<std::shared_ptr<Outlet>> outlets() const;
    /// Each is true if there is something new to remember.
    bool announce(bool hurry);
    bool announceToChannels(bool hurry);
    void post(const std::shared_ptr<Outlet>& outlet);
    void remember();
    void report();
    void noteIdleness();

    const Clock& m_clock;
    std::shared_ptr<Secrets> m_secrets;
    Announcer::Silenced m_silenced;
    AlertSettings m_settings;
    Announcer m_announcer;
    /// An outlet that is let go of takes no answer to the post that it had under way.
    std::shared_ptr<MessageOutlet> m_webhook = std::make_shared<MessageOutlet>();
    std::shared_ptr<HeartbeatOutlet> m_heartbeat = std::make_shared<HeartbeatOutlet>();
    /// These two are by their receivers' ids.
    std::map<QString, std::shared_ptr<AlertmanagerOutlet>> m_alertmanagers;
    std::map<QString, Channel> m_channels;
    /// Findings were announced while there was no webhook.
    bool m_webhookMissedSome = false;
    bool m_started = false;
    std::optional<Promise<void>> m_idle;
    Courier m_courier;
};

} // namespace hw
