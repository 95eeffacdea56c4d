#pragma once

#include "models/core/result.h"
#include "models/core/update.h"

#include <QCoroTask>

#include <memory>

namespace hw {

class HttpClient;

/// One source's poller and tracker, as the poll loop sees them. It lives on the source's worker thread, and is
/// never destroyed while a poll is under way, so its coroutines may use its members.
class Watcher {
public:
    virtual ~Watcher() = default;

    virtual QCoro::Task<Update> poll() = 0;
    virtual void handle(const Request& request) = 0;
    /// Says goodbye to the server, such as by logging out. `http` is a client that has not been stopped.
    virtual QCoro::Task<> leave(HttpClient* /*http*/) { co_return; }

    /// What the tracker remembers, for another Watcher of the same server to carry on from.
    virtual QByteArray save() const = 0;
    virtual void restore(const QByteArray& memory) = 0;
};

/// The usual Watcher: a Poller's `read()` feeds a Tracker's `track(reading, now)`.
template <class Poller, class Tracker>
class PollingWatcher : public Watcher {
public:
    PollingWatcher(std::unique_ptr<Poller> poller, Tracker tracker, const Clock& clock)
        : m_poller(std::move(poller)), m_tracker(std::move(tracker)), m_clock(clock) {}

    QCoro::Task<Update> poll() override {
        const auto reading = co_await m_poller->read();
        if (!reading)
            co_return Update::unreadable(m_clock.now(), reading.error());
        co_return m_tracker.track(*reading, m_clock.now());
    }
    void handle(const Request& request) override { m_poller->handle(request); }
    QByteArray save() const override { return m_tracker.save(); }
    void restore(const QByteArray& memory) override { m_tracker.restore(memory); }

protected:
    Poller& poller() { return *m_poller; }
    const Tracker& tracker() const { return m_tracker; }

private:
    std::unique_ptr<Poller> m_poller;
    Tracker m_tracker;
    const Clock& m_clock;
};

} // namespace hw
