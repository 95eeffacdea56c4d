#include "ui/shell/tray.h"

#include "models/alerts/alert_settings.h"
#include "models/alerts/payloads.h"

#include <QApplication>
#include <QPainter>

namespace hw::ui {

Tray::Tray(const ViewContext& context, const OpenWorkspace& workspace)
    : m_context(context), m_workspace(workspace) {
    m_menu.addAction("Show Highwater", this, &Tray::windowWanted);
    m_menu.addAction("Quit", qApp, &QApplication::quit);
    setContextMenu(&m_menu);
    connect(this, &Tray::messageClicked, this, &Tray::windowWanted);
    connect(this, &Tray::activated, this, [this](ActivationReason reason) {
        if (reason != Context)
            emit windowWanted();
    });
    connect(&context.feed, &Feed::ticked, this, &Tray::showHealth);
    connect(&context.feed, &Feed::announced, this, &Tray::announce);
    showHealth();
}

void Tray::showHealth() {
    const Health health = m_context.board.presentHealth();
    if (std::exchange(m_shown, health) == health)
        return;
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    m_context.theme.paintMark(painter, {32, 32}, health, 48);
    painter.end();
    setIcon(picture);
    setToolTip("Highwater: " + healthName(health));
}

void Tray::announce(const QList<Alert>& alerts) {
    constexpr qsizetype mostLines = 4;
    const AlertSettings settings = AlertSettings::of(m_workspace.workspace());
    const bool critical = std::ranges::any_of(alerts, [](const Alert& alert) {
        return alert.change != Alert::Change::Ended && alert.finding.diagnosis.severity == Health::Critical;
    });
    if (critical && settings.beep()) {
        QApplication::beep();
        emit beeped();
    }
    if (!settings.desktop() || m_quiet)
        return;
    QStringList lines;
    for (const Alert& alert : worstFirst(alerts).mid(0, mostLines))
        lines << alertHeadline(alert);
    if (alerts.size() > mostLines)
        lines << "and " + grouped(alerts.size() - mostLines) + " more";
    // Some desktops take a notification for markup, and others would show it escaped.
    const QString text = lines.join('\n').replace('<', u'‹').replace('>', u'›');
    const QString title = "Highwater, " + plainLine(m_context.feed.about().name);
    showMessage(title, text, critical ? Critical : Information);
    emit notified(title, text);
}

} // namespace hw::ui
