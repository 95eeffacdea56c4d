#pragma once

#include "models/clients/http/http_message.h"
#include "models/core/exchange.h"

#include <QCoroTask>
#include <QDeadlineTimer>
#include <QFuture>
#include <QObject>

#include <memory>

namespace hw {

/// The one HTTP client. It verifies TLS, takes each request's route, holds each request to a total deadline and a
/// size cap, keeps no cookies or credentials, and follows a redirect only within its origin.
///
/// It is also how a poll is ended early: after `stop`, everything awaited on it fails at once, so the poll's
/// coroutines unwind. Destroy it, and what those coroutines use, only when they have.
class HttpClient : public QObject {
    Q_OBJECT

public:
    HttpClient();
    ~HttpClient() override;

    QCoro::Task<Result<HttpReply>> send(HttpRequest request);
    /// False if the client was stopped meanwhile.
    QCoro::Task<bool> pause(Duration duration);
    /// Waits until `work` has finished, `patience` has run out or the client is stopped.
    QCoro::Task<> waitFor(QFuture<void> work, Duration patience);

    /// The time that those who use this client go by. It is the system's until a clock is given.
    void setClock(const Clock& clock) { m_clock = &clock; }
    Instant now() const { return m_clock ? m_clock->now() : Clock().now(); }

    /// `observer` is told of every request, and of what clients of other protocols `note`.
    void setObserver(ExchangeObserver observer) { m_observer = std::move(observer); }
    bool isObserved() const { return m_observer != nullptr; }
    void note(const Exchange& exchange) const;

    void stop();
    bool isStopped() const { return m_stopped; }

signals:
    void stopped();

private:
    struct State;

    /// One request and its reply. The time that it takes comes off `timeLeft`.
    QCoro::Task<Result<HttpReply>> exchange(HttpRequest request, Duration* timeLeft);

    std::unique_ptr<State> m_state;
    const Clock* m_clock = nullptr;
    ExchangeObserver m_observer;
    bool m_stopped = false;
};

/// The secret, once the keychain has answered.
QCoro::Task<Result<QString>> reveal(Secret secret, HttpClient* waits, Duration patience);

Failure stoppedFailure();

} // namespace hw
