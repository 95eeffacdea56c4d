#include "app/wiring/assembly.h"

#include "app/demo/demo.h"
#include "app/wiring/systems.h"
#include "app/wiring/waiting.h"
#include "models/feed/engine_feed.h"
#include "models/feed/file_feed.h"
#include "models/hub/hub_feed.h"
#include "models/text/wording.h"
#include "models/workspace/settings.h"

#include <QCoreApplication>

namespace hw::app {

Assembly::Assembly(Purpose purpose)
    : m_purpose(std::move(purpose)),
      m_workspace(m_purpose.systems.value_or(allSystems(&m_story)), *m_keychain),
      m_service(m_workspace.systems(), m_clock, m_purpose.secrets ? m_purpose.secrets : m_keychain,
                m_purpose.tolerance) {
    if (!m_purpose.incidentFile.isEmpty()) {
        m_workspace.markAbsent();
        m_fileHistory = std::make_unique<History>(recordReadersOf(m_workspace.systems()));
        m_fileFeed = std::make_unique<FileFeed>(*m_fileHistory, m_purpose.incidentFile);
    }
    if (m_purpose.hub) {
        m_workspace.markAbsent();
        m_hubFeed =
            std::make_unique<hub::HubFeed>(*m_purpose.hub, m_purpose.secrets ? m_purpose.secrets : m_keychain,
                                           recordReadersOf(m_workspace.systems()));
    }
    if (!m_purpose.headless) {
        m_board = std::make_unique<Board>(m_workspace.systems(), feed());
        m_replay = std::make_unique<Replay>(*m_board, feed());
    }

    EngineFeed* live = &m_service.feed();
    QObject::connect(&m_workspace, &OpenWorkspace::adopted, live,
                     [this](bool isAnother) { adoptWorkspace(isAnother); });
    QObject::connect(&m_workspace, &OpenWorkspace::changed, live,
                     [this, live] { live->describe(m_workspace.workspace().name(), m_workspace.simulated()); });
    QObject::connect(&m_workspace, &OpenWorkspace::passwordChanged, live,
                     [live](const QString& source) { live->request(source, {Request::Kind::Refresh}); });
    QObject::connect(&m_workspace, &OpenWorkspace::troubleChanged, live,
                     [live](const QString& headline, const QString& detail) {
                         live->notices().set(Notices::Topic::Workspace, {headline, detail});
                     });
    live->describe(m_workspace.workspace().name(), false);
}

Assembly::~Assembly() = default;

Feed& Assembly::feed() {
    if (m_fileFeed)
        return *m_fileFeed;
    if (m_hubFeed)
        return *m_hubFeed;
    return m_service.feed();
}

HistoryPlan Assembly::plan() const {
    const Workspace& workspace = m_workspace.workspace();
    HistoryPlan plan{.workspace = workspace.path(), .name = workspace.name(), .simulated = m_workspace.simulated()};
    if (!m_purpose.recording.isEmpty()) {
        plan.kind = HistoryPlan::Kind::Recording;
        plan.path = m_purpose.recording;
        // Appending to an incident file must not age the incident out of it.
        plan.limits = {HistoryLimits::forEver, HistoryLimits::forEver};
    } else if (!workspace.path().isEmpty()) {
        plan.kind = HistoryPlan::Kind::Own;
        plan.path = HistoryPlan::pathFor(workspace.path());
    }
    plan.limits = readHistoryLimits(workspace.json(), plan.limits).value_or(plan.limits);
    return plan;
}

void Assembly::adoptWorkspace(bool isAnother) {
    if (isAnother)
        m_opening = m_service.open(plan(), m_workspace.workspace());
    else
        m_service.adopt(m_workspace.workspace(), plan().limits);
    if (!m_workspace.simulated())
        m_demo.reset();
}

Result<Workspace> Assembly::startDemo() {
    m_demo = std::make_unique<demo::Demo>(m_clock, m_story);
    return m_demo->workspace();
}

void Assembly::waitFor(const QFuture<void>& future) {
    runUntil(future);
    m_service.feed().deliverAll();
}

Result<void> Assembly::waitUntilOpen() {
    waitFor(QFuture<void>(m_opening));
    return m_opening.result();
}

Result<void> Assembly::openIncident(std::optional<Instant> time) {
    if (Result<void> opened = resultOf(m_fileFeed->open()); !opened)
        return opened;
    // Times are printed to the second, and one that was printed must be accepted.
    const TimeRange extent = m_replay->reach();
    if (time && !TimeRange{extent.from - 999ms, extent.to + 999ms}.contains(*time))
        return invalid(QString("%1 is outside the recording, which runs from %2 to %3")
                           .arg(rfc3339(*time), rfc3339(extent.from), rfc3339(extent.to)));
    runUntil(m_replay->goTo(time));
    if (m_replay->failure())
        return fail(*m_replay->failure());
    return {};
}

Result<void> Assembly::attach() {
    constexpr Duration longest = 30s;
    const QFuture<Result<void>> firstTry = m_hubFeed->firstTry();
    if (runUntil(QFuture<void>(firstTry), QDeadlineTimer(longest)))
        return firstTry.result();
    return fail(hubLost().value_or(Failure()));
}

std::optional<Failure> Assembly::hubLost() const {
    return m_hubFeed ? m_hubFeed->lost() : std::nullopt;
}

void Assembly::playDemoHour() {
    while (m_demo && m_demo->step())
        waitFor(m_service.pollRound());
}

void Assembly::sendLastAlerts() {
    runUntil(m_service.alertsSent(true), QDeadlineTimer(3s));
    m_service.feed().deliverAll();
}

bool Assembly::settle(QDeadlineTimer limit) {
    // The Feed ticks every second, so this never waits much past the limit.
    while (m_hubFeed && !m_hubFeed->idle() && !limit.hasExpired())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    History& history = m_fileHistory ? *m_fileHistory : m_service.history();
    Worker& engine = m_service.engineThread();
    // An answer can lead to another call, so this goes round until a whole round has made none.
    qint64 calls = -1;
    while (calls != history.calls()) {
        calls = history.calls();
        for (Worker* worker : {&engine, &history.disk(), &engine}) {
            if (!runUntil(worker->caughtUp(), limit))
                return false;
        }
        m_service.feed().deliverAll();
    }
    return true;
}

} // namespace hw::app
