#include "app/commands/window/window.h"

#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/platform/platform.h"
#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "models/workspace/recent_places.h"

#include <QApplication>
#include <QIcon>
#include <QMessageBox>
#include <QSaveFile>
#include <QSettings>
#include <QTimer>

namespace hw::app {
namespace {

int takeScreenshot(Desk& desk, const Options& options) {
    QWidget& window = options.wall ? static_cast<QWidget&>(desk.wall()) : desk.window();
    const QSize logical = (QSizeF(options.size) / window.devicePixelRatioF()).toSize();
    // A size below what the window needs gets a reduced picture of the whole rather than a corner of it.
    const QSize least(1024, 680);
    window.resize(logical.expandedTo(least) == logical ? logical
                                                       : logical.scaled(least, Qt::KeepAspectRatioByExpanding));
    window.show();
    runFor(options.duration.value_or(0ms));
    if (options.hub)
        std::ignore = desk.assembly().attach();
    else if (!options.duration && options.file.isEmpty())
        desk.assembly().waitFor(desk.assembly().service().firstPolls());

    QImage image = desk.settledPicture();
    if (image.size() != options.size)
        image = image.scaled(options.size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    QSaveFile file(options.screenshot);
    if (!file.open(QIODevice::WriteOnly) || !image.save(&file, "PNG") || !file.commit())
        return failWith("cannot write " + options.screenshot + ": " + file.errorString());
    return 0;
}

Result<void> openWhatWasAsked(Desk& desk, const Options& options) {
    if (options.hub)
        return {};
    if (!options.file.isEmpty())
        return desk.openIncident(options.at);
    if (windowOpensDemo(options))
        return desk.openDemo(Workspace::defaultPath());
    const auto workspace = loadWorkspace(options);
    if (workspace) {
        desk.open(*workspace);
        if (options.page.isEmpty())
            desk.window().showPageWithSources();
        return {};
    }
    // Started from a desktop icon or at login, there is nobody to read standard error.
    if (!options.screenshot.isEmpty() || (!options.workspace.isEmpty() && !options.wall))
        return fail(workspace.error());
    desk.assembly().workspace().await(options.workspace.isEmpty() ? Workspace::defaultPath()
                                                                  : QFileInfo(options.workspace).absoluteFilePath(),
                                      workspace.error());
    desk.assembly().service().goLive();
    return {};
}

/// A file that was double-clicked has no terminal to say in why it does not open.
int refuse(const Failure& failure, const Options& options) {
    const int code = failWith(failure.message);
    if (!options.file.isEmpty() && options.screenshot.isEmpty() && !options.wall &&
        QApplication::platformName() != "offscreen") {
        QMessageBox box(QMessageBox::NoIcon, "Highwater", {});
        box.setTextFormat(Qt::PlainText);
        box.setText(sentence(failure.message));
        QTimer::singleShot(15s, &box, &QMessageBox::accept);
        box.exec();
    }
    return code;
}

QString windowSettingsPath() {
    return QFileInfo(Workspace::defaultPath()).dir().filePath("window.ini");
}

/// A window that is asked for nothing else goes back to the hub that it was connected to. On its own workspace it
/// would send alerts that the hub's silences do not hold.
Options withLastHub(Options options) {
    if (options.hub || options.demo || !(options.workspace + options.file + options.screenshot).isEmpty())
        return options;
    const QString address = QSettings(windowSettingsPath(), QSettings::IniFormat).value("hub").toString();
    if (const Result<HubAccess> hub = HubAccess::parse(address))
        options.hub = *hub;
    return options;
}

void warnOfOwnAlerts(Desk& desk) {
    const AlertSettings alerts = AlertSettings::of(desk.assembly().workspace().workspace());
    if (alerts.webhook().hasSecret() || alerts.heartbeat().hasSecret() ||
        !(alerts.channels() + alerts.alertmanagers()).isEmpty())
        desk.window().notify(Health::Warning, "This window now sends its own workspace's alerts",
                             "The hub's silences do not hold them, and its heartbeat would hide a dead hub. Take "
                             "them out under Findings > Alerts.");
}

/// Runs one window. `next` is set if the user chose another hub, or none, and is then what to run in its place.
int runOneWindow(const Options& options, std::optional<Options>& next) {
    const bool interactive = options.screenshot.isEmpty();
    QSettings settings(windowSettingsPath(), QSettings::IniFormat);
    Desk desk(options.file, options.hub, options.wall ? Desk::First::Wall : Desk::First::Window);
    if (interactive)
        desk.window().restore(settings);
    if (!options.file.isEmpty())
        desk.window().showPage("overview");
    if (!options.theme.isEmpty())
        desk.theme().apply(options.theme == "dark");
    if (!options.page.isEmpty() && !desk.window().showPage(options.page))
        return failWith(QString("there is no page \"%1\"; the pages are overview, flows, changefeeds, "
                                "replications, slots, connectors, snapshots, brokers and findings")
                            .arg(options.page));
    if (const auto opened = openWhatWasAsked(desk, options); !opened)
        return refuse(opened.error(), options);
    if (!interactive)
        return takeScreenshot(desk, options);
    if (options.hasLeftHub)
        warnOfOwnAlerts(desk);

    if (!options.screen.isEmpty() && !ui::Wall::screenNamed(options.screen))
        warn("there is no screen " + options.screen + " at present, so the wall is on the first until there is");
    if (options.wall)
        desk.showWall(options.screen);
    else
        desk.window().show();
    if (options.file.isEmpty())
        desk.tray().show();
    platform::onInterrupt(&desk.window(), &QApplication::quit);
    platform::onOpenFile(&desk.window(), [&desk](const QString& path) { desk.window().openFiles({path}); });
    QObject::connect(&desk.navigator(), &ui::Navigator::hubWanted, &desk.window(),
                     [&](const std::optional<HubAccess>& hub) {
                         settings.setValue("hub", hub ? hub->url.toString() : QString());
                         next = Options{.workspace = options.workspace, .hub = hub, .hasLeftHub = !hub};
                         QApplication::exit(0);
                     });
    const auto noteWorkspace = [&desk] {
        const OpenWorkspace& open = desk.assembly().workspace();
        if (!open.simulated() && QFileInfo(open.workspace().path()).isFile())
            noteRecentPlace(QFileInfo(open.workspace().path()).absoluteFilePath());
    };
    QObject::connect(&desk.assembly().workspace(), &OpenWorkspace::adopted, &desk.window(), noteWorkspace);
    options.hub ? noteRecentPlace(options.hub->url.toString()) : noteWorkspace();
    const int code = QApplication::exec();
    desk.assembly().sendLastAlerts();
    if (options.file.isEmpty() && !options.wall)
        desk.window().save(settings);
    return code;
}

} // namespace

int runWindow(const Options& options, char** argv) {
    if (!options.screenshot.isEmpty()) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // A screen this tall is used at twice the scale.
        if (options.size.height() >= 1800 && !qEnvironmentVariableIsSet("QT_SCALE_FACTOR"))
            qputenv("QT_SCALE_FACTOR", "2");
    }
    // Wayland finds the window's icon and name through this.
    QApplication::setDesktopFileName(HIGHWATER_ID);
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    QApplication::setWindowIcon(QIcon(":/icons/highwater.svg"));

    int code = 0;
    std::optional<Options> next = withLastHub(options);
    while (next) {
        const Options present = *next;
        next.reset();
        code = runOneWindow(present, next);
    }
    return code;
}

} // namespace hw::app
