#pragma once

#include "models/clients/http/http_client.h"
#include "models/source/watcher.h"

#include <QTimer>

namespace hw {

/// Polls one source on its worker thread: one poll in flight, at the source's interval, backing off while it fails.
/// Until `goLive` it polls only when asked.
class PollLoop : public QObject {
    Q_OBJECT

public:
    /// Makes the Watcher. A failure is the source's problem, and is tried again at the next poll.
    using Factory = std::function<Result<std::unique_ptr<Watcher>>(HttpClient&)>;

    explicit PollLoop(const Clock& clock);
    ~PollLoop() override;

    /// A poll in flight is abandoned. The new Watcher carries on from what the old one remembers.
    void configure(Factory factory, Duration interval);
    /// No poll begins before this. `keep`, if given, is handed what the tracker remembers now and then, and at the
    /// end.
    void begin(const QByteArray& memory, std::function<void(const QByteArray&)> keep);
    void goLive(Duration firstPollIn);
    /// Polls now, or as soon as the poll in flight has ended.
    void poll();
    void handle(const Request& request);
    /// The last Update was applied. Polling pauses while several are not, which bounds the queue between threads.
    void acknowledge();
    /// Ends the poll in flight, then emits `finished`.
    void finish();

    /// The wait between the starts of two polls.
    static Duration period(Duration interval, int failures);

signals:
    void updated(const hw::Update& update);
    void finished();

private:
    QCoro::Task<> run();
    QCoro::Task<Update> pollOnce();
    QCoro::Task<> retireWatcher();
    void publish(Update update, Instant started);
    void keepMemoryIfDue();

    const Clock& m_clock;
    Factory m_factory;
    Duration m_interval = 5s;
    std::unique_ptr<HttpClient> m_http;
    std::unique_ptr<Watcher> m_watcher;
    QByteArray m_memory;
    std::function<void(const QByteArray&)> m_keep;
    TimeRange m_memoryFresh;
    /// These hold for every Watcher.
    std::optional<Request> m_focus;
    std::optional<Request> m_follow;
    QTimer m_timer{this};
    std::optional<Instant> m_due;
    int m_failures = 0;
    int m_unacknowledged = 0;
    bool m_begun = false;
    bool m_live = false;
    bool m_running = false;
    bool m_wanted = false;
    bool m_finishing = false;
};

} // namespace hw
