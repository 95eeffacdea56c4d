#pragma once

#include "models/alerts/alert_settings.h"
#include "models/core/worker.h"

#include <QCoroTask>
#include <QMap>

namespace hw {

class HttpClient;
class Session;

/// Posts alerts from a thread of its own. No failure that it reports holds any part of a webhook's URL but its
/// host.
class Courier {
public:
    struct Parcel {
        AlertChannel channel = AlertChannel::Webhook;
        QByteArray body;
        AlertSettings settings;
        std::shared_ptr<Secrets> secrets;
        /// A person asked for it, so a login that was refused is tried at once.
        bool isTest = false;
    };

    explicit Courier(const Clock& clock);
    /// Abandons what is on its way.
    ~Courier();
    Q_DISABLE_COPY_MOVE(Courier)

    /// A failure of the kind Rejected means that this body will never be taken.
    QFuture<Result<void>> send(const Parcel& parcel);
    /// By how much the date on Alertmanager's last answer was ahead of our clock.
    Duration alertmanagerAhead() const { return m_alertmanagerAhead; }

private:
    /// A channel's session is kept while its settings stay the same, so that it remembers a refused login.
    struct Login {
        QJsonObject keys;
        QUrl url;
        std::shared_ptr<Session> session;
    };

    QCoro::Task<Result<void>> postToWebhook(Parcel parcel);
    QCoro::Task<Result<void>> postToAlertmanager(Parcel parcel);
    std::shared_ptr<Session> sessionFor(const Parcel& parcel, const Connection& connection);

    const Clock& m_clock;
    std::atomic<Duration> m_alertmanagerAhead{0ms};
    /// These four belong to the thread.
    QMap<AlertChannel, Login> m_logins;
    HttpClient* m_http = nullptr;
    int m_underWay = 0;
    std::optional<Promise<void>> m_allUnwound;
    Worker m_worker{"alerts"};
};

} // namespace hw
