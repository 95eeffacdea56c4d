#pragma once

#include "models/core/clock.h"

#include <QHash>
#include <QMutex>

namespace hw::couchdb {

/// Keeps several sources that reach one server from each trying the same wrong password: CouchDB 3.4 locks an
/// account after five. All sources share one.
class LoginGate {
public:
    enum class Answer : std::uint8_t { Go, Wait, JustRefused };

    /// `login` stands for a server, a user and a password. After Go, call `leave`.
    Answer enter(const QByteArray& login, Instant now) {
        const QMutexLocker lock(&m_mutex);
        m_refused.removeIf([now](const auto& each) { return std::chrono::abs(now - each.value()) >= 5s; });
        if (m_refused.contains(login))
            return Answer::JustRefused;
        if (m_trying.contains(login))
            return Answer::Wait;
        m_trying << login;
        return Answer::Go;
    }

    void leave(const QByteArray& login, bool refused, Instant now) {
        const QMutexLocker lock(&m_mutex);
        m_trying.removeAll(login);
        if (refused)
            m_refused.insert(login, now);
    }

private:
    QMutex m_mutex;
    QList<QByteArray> m_trying;
    QHash<QByteArray, Instant> m_refused;
};

} // namespace hw::couchdb
