#pragma once

#include "app/demo/demo.h"
#include "models/workspace/open_workspace.h"

/// Running the event loop until something has happened, for commands that go step by step.
namespace hw::app {

void runFor(Duration duration);
void pollRoundAndWait(Monitor& monitor, bool skipUnreadable = false);
/// Until every source of a live Monitor has been polled once.
void waitForFirstPolls(Monitor& monitor, const std::function<bool()>& giveUp = {});
/// Until all that the History was asked has been answered.
void waitForArchive(Monitor& monitor);
/// Calls `open`, which must open a store, and says how that went.
Result<OpenedHistory> openAndWait(Monitor& monitor, const std::function<void()>& open);
/// Leaves the Board at the file's end, or at `time`, which must lie within it.
Result<OpenedHistory> openIncident(Monitor& monitor, const QString& path, std::optional<Instant> time = {});
/// Gives what has just opened or resolved a few seconds to go out. What does not is sent at the next start.
void sendLastAlerts(Dispatcher& alerts);
/// Polls the demo's servers through the hour before the present, and leaves its clock running.
void playFirstHour(demo::Demo& demo, Monitor& monitor);

} // namespace hw::app
