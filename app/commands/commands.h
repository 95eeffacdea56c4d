#pragma once

#include "app/commands/options.h"
#include "models/workspace/workspace.h"

/// Each returns its exit code, and needs an application object to exist.
namespace hw::app {

class Assembly;

int runCheck(const Options& options);
int runDoctor(const Options& options);
int runDiff(const Options& options);
int runTimeline(const Options& options);
/// `record`, or `serve`, which is the same with a listener.
int runRecord(const Options& options);
int runToken(const Options& options);
int runExport(const Options& options);
/// `check --hub`.
int runHubCheck(const Options& options);
/// `ack`, `silence` and `note`.
int runAnnotation(const Options& options);
int runReport(const Options& options);

/// The workspace that `options` name, or the user's own. Keys that are not read get a warning.
Result<Workspace> loadWorkspace(const Options& options);
/// The same, or the demo's if they ask for that. One with no source is refused.
Result<Workspace> workspaceToWatch(Assembly& assembly, const Options& options);
/// Polls as a one-off check does, until the Board has its verdicts.
void pollForVerdicts(Assembly& assembly, const Workspace& workspace);
/// Whether the window would open the demo: when asked to, or when the user has no workspace yet.
bool windowOpensDemo(const Options& options);

} // namespace hw::app
