#pragma once

#include "models/source/poll_loop.h"
#include "models/source/system.h"

#include <QSemaphore>
#include <QThread>

namespace hw {

/// One source's poll loop, on one of a few worker threads. A poll waits without blocking, so a slow server holds
/// up no other source; only parsing does, and only on the same worker. Its methods and signals belong to the
/// thread that made it.
class SourceRunner : public QObject {
    Q_OBJECT

public:
    SourceRunner(const Clock& clock, QObject* parent);
    /// Waits for the poll loop to end. Use `retire` where that must not block.
    ~SourceRunner() override;

    void configure(const Systems& systems, const WatchContext& context);
    /// `keep` is called on the worker.
    void begin(const QByteArray& memory, const std::function<void(const QByteArray&)>& keep);
    void goLive(Duration firstPollIn);
    void poll();
    void handle(const Request& request);
    void acknowledge();
    /// Stops the poll loop, emits nothing more, and deletes this when the loop has ended.
    void retire();

signals:
    void updated(const hw::Update& update);

private:
    void onWorker(std::function<void(PollLoop&)> call);

    std::shared_ptr<QThread> m_worker;
    PollLoop* m_loop;
    /// Shared, since the worker may still be releasing it when this is destroyed.
    std::shared_ptr<QSemaphore> m_ended = std::make_shared<QSemaphore>();
    bool m_retired = false;
};

} // namespace hw
