#include "app/wiring/window/desk.h"

#include "app/platform/platform.h"
#include "app/wiring/window/pages.h"
#include "ui/charts/time_chart.h"

#include <QCoreApplication>
#include <QTimer>

namespace hw::app {

Desk::Desk(const QString& incidentFile, const std::optional<HubAccess>& hub, First first)
    : m_assembly({.incidentFile = incidentFile, .hub = hub}), m_theme(first == First::Window) {
    m_window = std::make_unique<ui::MainWindow>(m_context, m_assembly.workspace(), m_assembly.service(),
                                                makePages(m_context));
    // Under a style sheet, every widget would have been styled again each time that it was given a parent.
    m_theme.apply(true);
    QObject::connect(&m_navigator, &ui::Navigator::wallWanted, &m_wall,
                     [this](const QString& screen) { showWall(screen); });
    QObject::connect(&m_wall, &ui::Wall::leaveWanted, &m_wall, [this] {
        showWindow();
        m_wall.hide();
    });
    QObject::connect(&m_wall, &ui::Wall::shownChanged, &m_navigator, [this](bool shown) {
        m_awake = shown ? platform::keepScreenAwake() : nullptr;
        m_tray.setQuiet(shown && !m_window->isVisible());
    });
    QObject::connect(&m_tray, &ui::Tray::windowWanted, &m_tray, [this] { showWindow(); });
}

Desk::~Desk() {
    m_wall.disconnect(&m_navigator);
}

void Desk::showWindow() {
    m_theme.styleWidgets();
    // A window manager places a window that was hidden as it would a new one.
    m_window->restoreGeometry(std::exchange(m_placeBeforeWall, {}));
    m_window->setWindowState(m_window->windowState() & ~Qt::WindowMinimized);
    m_window->show();
    m_window->raise();
    m_window->activateWindow();
}

void Desk::showWall(const QString& screen) {
    m_wallScreen = screen.isEmpty() ? m_wallScreen : screen;
    // On another screen the window stays, for the person at the desk.
    if (const QScreen* chosen = ui::Wall::screenNamed(m_wallScreen); !chosen || chosen == m_window->screen()) {
        if (m_window->isVisible())
            m_placeBeforeWall = m_window->saveGeometry();
        m_window->hide();
    }
    m_wall.showOn(m_wallScreen, m_window->screen());
}

Result<void> Desk::openIncident(std::optional<Instant> time) {
    return m_assembly.openIncident(time).map(
        [this] { m_time.setSpan(ui::TimeView::spanCovering(m_assembly.replay().reach().length() * 9 / 10)); });
}

void Desk::open(const Workspace& workspace) {
    m_assembly.workspace().open(workspace);
    m_assembly.service().goLive();
}

Result<void> Desk::openDemo(const QString& realPath) {
    return m_assembly.startDemo().map([&](const Workspace& workspace) {
        m_assembly.workspace().openSimulated(workspace, realPath);
        m_assembly.playDemoHour();
        m_assembly.service().goLive();
    });
}

bool Desk::chartsAreDrawn() const {
    const auto isDrawn = [](const ui::TimeChart* chart) { return !chart->isVisible() || chart->settled(); };
    return std::ranges::all_of(m_window->findChildren<ui::TimeChart*>(), isDrawn) &&
           (!m_wall.isVisible() || m_wall.settled());
}

QImage Desk::settledPicture() {
    // Painting is what asks for data, so it takes a few turns. Live data can keep that going, hence the limit.
    constexpr int calmTurnsNeeded = 3;
    constexpr Duration longest = 10s;
    const QDeadlineTimer limit(longest);
    QTimer wakeAtLimit;
    wakeAtLimit.setTimerType(Qt::PreciseTimer);
    wakeAtLimit.start(longest);
    int calmTurns = 0;
    while (calmTurns < calmTurnsNeeded && m_assembly.settle(limit) && !limit.hasExpired()) {
        if (chartsAreDrawn()) {
            ++calmTurns;
        } else {
            calmTurns = 0;
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
    return (m_wall.isVisible() ? m_wall.grab() : m_window->grab()).toImage();
}

} // namespace hw::app
