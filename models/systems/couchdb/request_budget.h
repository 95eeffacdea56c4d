#pragma once

#include "models/core/clock.h"

#include <QHash>
#include <QMutex>

namespace hw::couchdb {

/// Paces the per-job requests to each server. All sources share one, since several may reach the same server.
class RequestBudget {
public:
    static constexpr int defaultPerSecond = 20;

    /// Books the next request to `origin`, and returns how long to wait before sending it. A server that has been
    /// left alone may get one second's worth at once.
    Duration book(const QString& origin, int perSecond, Instant now) {
        const QMutexLocker lock(&m_mutex);
        const std::chrono::microseconds spacing = std::chrono::microseconds(1s) / perSecond;
        auto& paidUntil = m_paidUntil[origin];
        const bool clockWentBack = paidUntil > now + 1min;
        paidUntil = (clockWentBack ? now : std::max<Time>(paidUntil, now)) + spacing;
        return std::max(0ms, std::chrono::ceil<Duration>(paidUntil - 1s - now));
    }

private:
    using Time = std::chrono::sys_time<std::chrono::microseconds>;

    QMutex m_mutex;
    QHash<QString, Time> m_paidUntil;
};

} // namespace hw::couchdb
