#include "app/wiring/desk.h"

#include "app/platform/platform.h"
#include "app/wiring/systems.h"
#include "app/wiring/waiting.h"
#include "ui/charts/time_chart.h"

namespace hw::app {

Desk::Desk() : m_monitor(allSystems(), m_clock, m_keychain) {
    m_window = std::make_unique<ui::MainWindow>(m_context, makePages(m_context));
    // Under a style sheet, every widget would have been styled again each time that it was given a parent.
    m_theme.apply(true);
    QObject::connect(&m_workspace, &OpenWorkspace::changed, &m_workspace, [this] {
        if (!m_workspace.simulated())
            m_demo.reset();
    });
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
    m_window->setWindowState(m_window->windowState() & ~Qt::WindowMinimized);
    m_window->show();
    m_window->raise();
    m_window->activateWindow();
}

void Desk::showWall(const QString& screen) {
    m_wallScreen = screen.isEmpty() ? m_wallScreen : screen;
    // On another screen the window stays, for the person at the desk.
    if (const QScreen* chosen = ui::Wall::screenNamed(m_wallScreen); !chosen || chosen == m_window->screen())
        m_window->hide();
    m_wall.showOn(m_wallScreen, m_window->screen());
}

Result<void> Desk::openIncident(const QString& path, std::optional<Instant> time) {
    return app::openIncident(m_monitor, path, time).map([this](const OpenedHistory& store) {
        m_time.setSpan(ui::TimeView::spanCovering(store.extent.length() * 9 / 10));
    });
}

void Desk::open(const Workspace& workspace) {
    m_workspace.open(workspace);
    m_monitor.goLive();
}

Result<void> Desk::openDemo(const QString& realPath) {
    m_demo = std::make_unique<demo::Demo>(m_clock);
    return m_demo->workspace().map([&](const Workspace& workspace) {
        m_workspace.openSimulated(workspace, realPath);
        playFirstHour(*m_demo, m_monitor);
        m_monitor.goLive();
    });
}

QImage Desk::settledPicture() {
    // Painting is what asks for data, so it takes a few turns. Live data can keep that going, hence the limit.
    constexpr int calmTurnsNeeded = 3;
    const QDeadlineTimer limit(10s);
    for (int calm = 0; calm < calmTurnsNeeded && !limit.hasExpired();) {
        runFor(10ms);
        const auto charts = m_window->findChildren<ui::TimeChart*>();
        const bool drawn = std::ranges::all_of(
            charts, [](const ui::TimeChart* chart) { return !chart->isVisible() || chart->settled(); });
        calm = drawn && (!m_wall.isVisible() || m_wall.settled()) && m_monitor.archive().idle() ? calm + 1 : 0;
    }
    return (m_wall.isVisible() ? m_wall.grab() : m_window->grab()).toImage();
}

} // namespace hw::app
