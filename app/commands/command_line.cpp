#include "app/commands/command_line.h"

#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/log.h"
#include "app/platform/platform.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QNetworkProxyFactory>

#include <span>

namespace hw::app {
namespace {

/// A message handler can capture nothing, so this is where it finds the arguments to restart with.
char**& argumentsForRestart() {
    static char** arguments = nullptr;
    return arguments;
}

void reportQtMessage(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type == QtInfoMsg) {
        logVerbosely(context.category, message);
        return;
    }
    if (type == QtFatalMsg && message.contains("platform plugin") && argumentsForRestart())
        platform::restartWithoutDisplay(argumentsForRestart());
    // What Qt says about the offscreen platform, the locale, the runtime folder, or an error that arrives just
    // after its request was aborted, is nothing that a user can act on.
    for (const char* harmless : {"propagateSizeHints", "XDG_RUNTIME_DIR", "locale encoding", "Detected locale",
                                 "QNetworkReplyImplPrivate::error"}) {
        if (message.contains(harmless))
            return;
    }
    warn(message);
}

int runWithoutWindow(const Options& options, int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    // Qt reads a bundle's qt.conf in a way that is not thread-safe, so it does that before there are threads.
    std::ignore = QCoreApplication::libraryPaths();
    switch (options.command) {
    case Options::Command::Doctor: return runDoctor(options);
    case Options::Command::Diff: return runDiff(options);
    case Options::Command::Timeline: return runTimeline(options);
    case Options::Command::Record:
    case Options::Command::Serve: return runRecord(options);
    case Options::Command::Token: return runToken(options);
    case Options::Command::Export: return runExport(options);
    case Options::Command::Ack:
    case Options::Command::Silence:
    case Options::Command::Note: return runAnnotation(options);
    default: break;
    }
    if (options.hub)
        return runHubCheck(options);
    return options.file.isEmpty() ? runCheck(options) : runReport(options);
}

} // namespace

bool windowOpensDemo(const Options& options) {
    return options.demo || (!options.hub && options.file.isEmpty() && options.workspace.isEmpty() &&
                            !QFileInfo::exists(Workspace::defaultPath()));
}

int run(int argc, char** argv, WindowCommand window) {
    qInstallMessageHandler(reportQtMessage);
    QStringList arguments;
    for (const char* argument : std::span(argv, argc))
        arguments << QString::fromLocal8Bit(argument);
    auto options = Options::parse(arguments);
    if (!options)
        return failWith(options.error().message);
    if (options->command == Options::Command::Help || options->command == Options::Command::Version) {
        print(options->command == Options::Command::Help ? Options::usage()
                                                         : QString("highwater " HIGHWATER_VERSION "\n"));
        return 0;
    }
    if (window && (options->command == Options::Command::Record || options->command == Options::Command::Serve))
        platform::restartWithoutWindowLibraries(argv);

    const Log log(options->verbose);
    QCoreApplication::setApplicationName("Highwater");
    QCoreApplication::setApplicationVersion(HIGHWATER_VERSION);
    QNetworkProxyFactory::setUseSystemConfiguration(true);
    if (options->command != Options::Command::Window)
        return runWithoutWindow(*options, argc, argv);
    if (!window)
        return failWith("this is the part of Highwater that `record` and `serve` use, and it has no window");
    if (!options->screenshot.isEmpty())
        return window(*options, argv);
    if (platform::hasDisplay()) {
        argumentsForRestart() = argv;
        return window(*options, argv);
    }

    warn(QString("there is no display to open the window on, so this is what `highwater %1` says")
             .arg(options->file.isEmpty() ? "check" : "report"));
    options->demo = windowOpensDemo(*options);
    return runWithoutWindow(*options, argc, argv);
}

} // namespace hw::app
