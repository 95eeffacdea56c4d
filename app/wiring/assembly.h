#pragma once

#include "app/demo/flow_story.h"
#include "app/wiring/service.h"
#include "models/board/replay.h"
#include "models/workspace/open_workspace.h"

namespace hw {
class FileFeed;
} // namespace hw

namespace hw::hub {
class HubFeed;
} // namespace hw::hub

namespace hw::demo {
class Demo;
} // namespace hw::demo

namespace hw::app {

/// All of Highwater but its widgets, wired together. Every command uses it. Members are in the order that they
/// depend on each other.
class Assembly {
public:
    struct Purpose {
        /// Shows this file, in place of what is watched.
        QString incidentFile;
        /// History goes onto this incident file, in place of the workspace's own.
        QString recording;
        /// Nothing is shown, so no Board is kept.
        bool headless = false;
        DiskTolerance tolerance;
        /// Where passwords are looked up, if not in the keychain.
        std::shared_ptr<Secrets> secrets;
        /// In place of the usual ones.
        std::optional<Systems> systems;
        /// Shows what this hub watches, and watches nothing itself.
        std::optional<HubAccess> hub;
    };

    explicit Assembly(Purpose purpose);
    Assembly() : Assembly(Purpose()) {}
    ~Assembly();
    Q_DISABLE_COPY_MOVE(Assembly)

    Clock& clock() { return m_clock; }
    demo::StoryClock& story() { return m_story; }
    const std::shared_ptr<Keychain>& keychain() const { return m_keychain; }
    OpenWorkspace& workspace() { return m_workspace; }
    Service& service() { return m_service; }
    Feed& feed();
    /// Neither is there if it is headless.
    Board& board() { return *m_board; }
    Replay& replay() { return *m_replay; }

    /// Starts the demo's servers, with the clock held an hour back, and gives the workspace that watches them. They
    /// stop when a workspace that is not simulated is opened.
    Result<Workspace> startDemo();

    /// The rest run the event loop until they are done, for commands that go step by step. By then the Board has
    /// all that the engine has said.
    void waitFor(const QFuture<void>& future);
    /// Until the history of the workspace that was last opened is ready, or refused.
    Result<void> waitUntilOpen();
    /// Leaves the Board at the incident file's end, or at `time`, which must lie within it.
    Result<void> openIncident(std::optional<Instant> time = {});
    /// Until the hub has told all of the present, or has failed to at the first try.
    Result<void> attach();
    /// Why the hub is lost at present, if it is.
    std::optional<Failure> hubLost() const;
    /// Polls the demo's servers through the hour before the present, and leaves the clock running.
    void playDemoHour();
    /// Gives what has just opened or resolved a few seconds to go out. What does not is sent at the next start.
    void sendLastAlerts();
    /// Until nothing is waiting for the disk or the hub. False if that takes longer than the limit.
    bool settle(QDeadlineTimer limit = QDeadlineTimer::Forever);

private:
    void adoptWorkspace(bool isAnother);
    HistoryPlan plan() const;

    Purpose m_purpose;
    Clock m_clock;
    demo::StoryClock m_story{m_clock};
    std::unique_ptr<demo::Demo> m_demo;
    std::shared_ptr<Keychain> m_keychain = std::make_shared<Keychain>();
    OpenWorkspace m_workspace;
    Service m_service;
    QFuture<Result<void>> m_opening;
    /// These two are there only for an incident file.
    std::unique_ptr<History> m_fileHistory;
    std::unique_ptr<FileFeed> m_fileFeed;
    std::unique_ptr<hub::HubFeed> m_hubFeed;
    std::unique_ptr<Board> m_board;
    std::unique_ptr<Replay> m_replay;
};

} // namespace hw::app
