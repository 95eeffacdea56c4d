#pragma once

#include "models/alerts/trials.h"
#include "models/history/history_link.h"

namespace hw {
class Dispatcher;
class EngineFeed;
class HttpThread;
} // namespace hw

namespace hw::app {

/// The engine's thread and all that runs on it, joined up: the Engine, its History and its alerts. This is the
/// handle that the front's thread holds. None of its calls waits, and they are carried out in order.
class Service : public Trials {
public:
    Service(const Systems& systems, const Clock& clock, std::shared_ptr<Secrets> secrets, DiskTolerance tolerance);
    /// Stops the sources, and waits until all is stored.
    ~Service() override;
    Q_DISABLE_COPY_MOVE(Service)

    EngineFeed& feed() { return *m_feed; }
    History& history();
    Worker& engineThread() { return m_thread; }
    /// These two may be used only on that thread.
    Engine& engine();
    Dispatcher& alerts();

    /// Starts over with that workspace, on another history. It is answered when the sources may poll.
    QFuture<Result<void>> open(const HistoryPlan& plan, const Workspace& workspace);
    /// Takes up an edit of the workspace.
    void adopt(const Workspace& workspace, HistoryLimits limits);
    /// For a one-off check, which has no history file and no alerts.
    void watch(const QList<SourceConfig>& sources);

    /// These four are the Engine's.
    QFuture<void> pollRound(bool skipUnreadable = false);
    void goLive();
    QFuture<void> firstPolls();
    QFuture<void> tick();
    /// Finishes once no alert is on its way. With `hurry`, those that are waiting for others are sent first.
    QFuture<void> alertsSent(bool hurry);

    Result<void> check(const SourceConfig& source) override;
    QFuture<Update> pollOnce(const SourceConfig& source, const QHash<QString, QString>& typed) override;
    QFuture<Examination> examine(const SourceConfig& source) override;
    QFuture<Result<Recognition>> recognise(const Lookup& lookup) override;
    QFuture<Result<void>> sendTestAlert(const Receiver& receiver, const AlertSettings& settings,
                                        const QHash<QString, QString>& typed) override;
    QFuture<Result<void>> tryHub(const HubAccess& access) override;

private:
    struct Parts;

    void joinAlerts();
    void joinNotices();
    /// Calls `begin` on the engine's thread, and finishes when the future that it gives does.
    QFuture<void> relay(const std::function<QFuture<void>()>& begin);
    QFuture<Result<void>> relayResult(const std::function<QFuture<Result<void>>()>& begin);

    Systems m_systems;
    const Clock& m_clock;
    std::shared_ptr<Secrets> m_secrets;
    /// It is made, used and destroyed on the engine's thread.
    std::unique_ptr<Parts> m_parts;
    std::unique_ptr<EngineFeed> m_feed;
    /// It is started by the first lookup.
    std::unique_ptr<HttpThread> m_lookups;
    Worker m_thread{"engine"};
};

/// The readers of every system's records.
QList<RecordReader> recordReadersOf(const Systems& systems);

} // namespace hw::app
