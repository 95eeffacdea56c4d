#pragma once

#include <functional>
#include <memory>

class QObject;
class QString;

/// What each operating system does in its own way. The files that are named for each define it, with posix.cpp for
/// what Linux and macOS share.
namespace hw::app::platform {

/// The first thing that main calls.
void prepareProcess();

/// Lets this process open as many files and sockets as the system allows it. Windows has no such limit.
void raiseDescriptorLimit();

/// Whether a window can be opened here.
bool hasDisplay();

/// For a display that is named but does not answer, which Qt treats as fatal: runs this program again without it.
/// It returns only if that cannot be done.
void restartWithoutDisplay(char** argv);

/// Linux has a second build of this program, which has no window and so needs far less memory. This runs it in
/// place of this process. It returns on other systems, and if that build is not there.
void restartWithoutWindowLibraries(char** argv);

/// Keeps the screen from dimming, locking or sleeping until the returned handle is released. It never blocks,
/// and says nothing if the desktop cannot do it. The handle is only to be held: it may compare equal to null.
std::shared_ptr<void> keepScreenAwake();

/// For as long as `context` lives, SIGINT and SIGTERM (or Ctrl+C and a closed console) call `then` from its event
/// loop instead of ending the process. Of several contexts the newest is called, and it must be the first to go.
void onInterrupt(QObject* context, const std::function<void()>& then);

/// macOS hands a double-clicked file to the running program, even one that it has just started for it: `then` gets
/// the path. Elsewhere such a file is an argument, and `then` is never called.
void onOpenFile(QObject* context, const std::function<void(const QString&)>& then);

} // namespace hw::app::platform
