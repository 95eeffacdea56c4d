#pragma once

#include "models/workspace/open_workspace.h"
#include "ui/frame/view_context.h"

#include <QMenu>
#include <QSystemTrayIcon>

namespace hw::ui {

/// The tray icon, with the worst health at present, and the desktop's share of the alerts.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    Tray(const ViewContext& context, const OpenWorkspace& workspace);

    /// A notification would cover the wall.
    void setQuiet(bool quiet) { m_quiet = quiet; }

signals:
    void windowWanted();
    /// These two as they are done, on any desktop or none.
    void notified(const QString& title, const QString& text);
    void beeped();

private:
    void showHealth();
    void announce(const QList<Alert>& alerts);

    const ViewContext& m_context;
    const OpenWorkspace& m_workspace;
    QMenu m_menu;
    std::optional<Health> m_shown;
    bool m_quiet = false;
};

} // namespace hw::ui
