#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/wiring/assembly.h"
#include "app/wiring/systems.h"
#include "app/wiring/waiting.h"
#include "models/report/board_report.h"
#include "models/workspace/unread_keys.h"

namespace hw::app {
namespace {

QList<SourceConfig> forOneOffCheck(const Workspace& workspace) {
    QList<SourceConfig> sources = workspace.sources();
    for (SourceConfig& source : sources)
        source.rules.oneOff = true;
    return sources;
}

void pollTwice(Assembly& assembly, Duration interval) {
    assembly.waitFor(assembly.service().pollRound());
    const auto couldBeRead = [](const SourceRow& source) { return source.readable != Health::Unknown; };
    if (std::ranges::none_of(assembly.board().sources().rows(), couldBeRead))
        return;
    runFor(std::min<Duration>(interval, 5s));
    assembly.waitFor(assembly.service().pollRound(true));
}

/// A flow's times, which groups belong to it, and whether work is only in flight can take a few polls more.
void pollUntilSettled(Assembly& assembly, Duration interval) {
    constexpr int mostRounds = 5;
    for (int round = 0; round < mostRounds; ++round) {
        if (std::ranges::none_of(assembly.board().sources().rows(), &SourceRow::provisional))
            return;
        runFor(std::min<Duration>(interval, 2s));
        assembly.waitFor(assembly.service().pollRound(true));
    }
}

} // namespace

Result<Workspace> loadWorkspace(const Options& options) {
    if (options.workspace.isEmpty() && !QFileInfo::exists(Workspace::defaultPath()))
        return invalid("no workspace is saved at " + Workspace::defaultPath() +
                       ": add a source in the window, or give --workspace FILE or --demo");
    auto workspace = Workspace::load(options.workspace.isEmpty() ? Workspace::defaultPath() : options.workspace);
    for (const QString& warning : workspace ? unreadKeys(*workspace, allSystems()) : QStringList())
        warn(warning);
    return workspace;
}

Result<Workspace> workspaceToWatch(Assembly& assembly, const Options& options) {
    Result<Workspace> workspace = options.demo ? assembly.startDemo() : loadWorkspace(options);
    if (workspace && workspace->sources().isEmpty())
        return invalid(workspace->path() + " has no sources");
    return workspace;
}

void pollForVerdicts(Assembly& assembly, const Workspace& workspace) {
    assembly.service().watch(forOneOffCheck(workspace));
    pollTwice(assembly, workspace.pollInterval());
    pollUntilSettled(assembly, workspace.pollInterval());
    assembly.waitFor(assembly.service().tick());
}

int runCheck(const Options& options) {
    Assembly assembly;
    const Result<Workspace> workspace = workspaceToWatch(assembly, options);
    if (!workspace)
        return failWith(workspace.error().message);

    Service& service = assembly.service();
    service.watch(options.demo ? workspace->sources() : forOneOffCheck(*workspace));
    assembly.playDemoHour();
    if (options.duration) {
        service.goLive();
        runFor(*options.duration);
        assembly.waitFor(service.firstPolls());
    } else if (!options.demo) {
        pollTwice(assembly, workspace->pollInterval());
    }
    if (!options.demo)
        pollUntilSettled(assembly, workspace->pollInterval());
    assembly.waitFor(service.tick());

    if (options.json)
        print(reportAsJson(assembly.board(), options.demo));
    else
        print(reportAsText(assembly.board(), options.demo));
    return exitCodeFor(assembly.board().health());
}

} // namespace hw::app
