#pragma once

#include "models/core/worker.h"
#include "models/source/system.h"

#include <QObject>

namespace hw {

class PollLoop;

/// The engine's end of one source's PollLoop, which runs on a Worker that it shares with other sources. A poll
/// waits without blocking, so a slow server holds up no other source; only parsing does.
class SourceRunner : public QObject {
    Q_OBJECT

public:
    SourceRunner(std::shared_ptr<Worker> worker, const Clock& clock, QObject* parent);
    /// Waits for the poll loop to end. Use `retire` where that must not block.
    ~SourceRunner() override;

    void configure(const Systems& systems, const WatchContext& context);
    /// Lets it poll. `keep`, if given, is called on the worker with what the tracker remembers.
    void begin(const QByteArray& memory, const std::function<void(const QByteArray&)>& keep);
    void goLive(Duration firstPollIn);
    void poll();
    void handle(const Request& request);
    /// Stops the poll loop, emits nothing more, and deletes this when the loop has ended.
    void retire();

signals:
    void updated(const hw::Update& update);

private:
    void onWorker(const std::function<void(PollLoop&)>& call);
    void receive(const Update& update);

    std::shared_ptr<Worker> m_worker;
    PollLoop* m_loop;
    QFuture<void> m_ended;
    bool m_retired = false;
};

} // namespace hw
