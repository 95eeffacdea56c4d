#pragma once

#include "models/alerts/alert_settings.h"
#include "models/clients/http/http_thread.h"

#include <QHash>
#include <QMutex>

namespace hw {

class Session;

/// Posts alerts from a thread of its own. No failure that it reports holds any part of a webhook's URL but its
/// host.
class Courier {
public:
    struct Parcel {
        Receiver receiver;
        /// Null for a heartbeat. PagerDuty's is given its routing key on the way.
        QJsonValue body;
        AlertSettings settings;
        std::shared_ptr<Secrets> secrets;
        /// A person asked for it, so a login that was refused is tried at once.
        bool isTest = false;
    };

    /// What is on its way when this ends is abandoned.
    explicit Courier(const Clock& clock) : m_clock(clock) {}

    /// A failure of the kind Rejected means that this body will never be taken.
    QFuture<Result<void>> send(const Parcel& parcel);
    /// By how much the date on that Alertmanager's last answer was ahead of our clock.
    Duration clockAhead(const Receiver& alertmanager) const;

private:
    /// A receiver's session is kept while its settings stay the same, so that it remembers a refused login.
    struct Login {
        QJsonObject keys;
        QUrl url;
        std::shared_ptr<Session> session;
    };

    QCoro::Task<Result<QString>> revealed(Secret secret, Receiver receiver);
    QCoro::Task<Result<void>> postToWebhook(Parcel parcel);
    QCoro::Task<Result<void>> postToAlertmanager(Parcel parcel);
    std::shared_ptr<Session> sessionFor(const Parcel& parcel, const Connection& connection);

    const Clock& m_clock;
    mutable QMutex m_mutex;
    QHash<QString, Duration> m_clocksAhead;
    /// These two belong to the thread.
    QHash<QString, Login> m_logins;
    HttpClient* m_http = nullptr;
    HttpThread m_thread{"alerts", &m_clock};
};

} // namespace hw
