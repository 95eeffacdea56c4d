#pragma once

#include "app/wiring/assembly.h"
#include "ui/shell/main_window.h"
#include "ui/shell/tray.h"
#include "ui/wall/wall.h"

namespace hw::app {

/// The window, the wall and the tray, on an Assembly. Members are in the order that they depend on each other.
class Desk {
public:
    enum class First : std::uint8_t { Window, Wall };

    /// With an incident file or a hub, it can show only that. `first` is what will be shown first.
    explicit Desk(const QString& incidentFile = {}, const std::optional<HubAccess>& hub = {},
                  First first = First::Window);
    ~Desk();
    Q_DISABLE_COPY_MOVE(Desk)

    /// Starts watching, live.
    void open(const Workspace& workspace);
    /// Starts the demo with its first hour charted. A source added to it goes to the workspace at `realPath`.
    Result<void> openDemo(const QString& realPath);
    /// Shows the incident file at its end, or at `time`.
    Result<void> openIncident(std::optional<Instant> time = {});

    /// Shows the wall on the screen of that name or number, or else where it was last, or where the window is.
    void showWall(const QString& screen = {});
    /// The wall if it is showing, or else the window, once its charts have drawn what they asked for.
    QImage settledPicture();

    ui::MainWindow& window() { return *m_window; }
    ui::Wall& wall() { return m_wall; }
    ui::Tray& tray() { return m_tray; }
    Assembly& assembly() { return m_assembly; }
    Board& board() { return m_assembly.board(); }
    ui::Theme& theme() { return m_theme; }
    ui::Navigator& navigator() { return m_navigator; }
    ui::TimeView& time() { return m_time; }

private:
    void showWindow();
    bool chartsAreDrawn() const;

    Assembly m_assembly;
    ui::Theme m_theme;
    ui::TimeView m_time;
    ui::ViewChoices m_choices;
    ui::Navigator m_navigator;
    ui::ViewContext m_context{.theme = m_theme,
                              .time = m_time,
                              .choices = m_choices,
                              .navigator = m_navigator,
                              .feed = m_assembly.feed(),
                              .board = m_assembly.board(),
                              .replay = m_assembly.replay()};
    ui::Wall m_wall{m_context};
    ui::Tray m_tray{m_context, m_assembly.workspace()};
    std::unique_ptr<ui::MainWindow> m_window;
    QString m_wallScreen;
    /// Where the window was when the wall took its place.
    QByteArray m_placeBeforeWall;
    std::shared_ptr<void> m_awake;
};

} // namespace hw::app
