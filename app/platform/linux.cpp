#include "app/platform/platform.h"

#include <QString>

#include <malloc.h>
#include <unistd.h>

#include <filesystem>

namespace hw::app::platform {

void prepareProcess() {
    raiseDescriptorLimit();
    // Only the keychain needs GLib's event loop, on the main thread. Qt's own costs less for each read.
    qputenv("QT_NO_THREADED_GLIB", "1");
#ifdef __GLIBC__
    // These count where the program does not have jemalloc's heap. Left alone, glibc keeps each thread's largest
    // burst for good.
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, 4 * 1024 * 1024);
    mallopt(M_TRIM_THRESHOLD, 8 * 1024 * 1024);
#endif
}

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

void restartWithoutDisplay(char** argv) {
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        qunsetenv(variable);
    execvp(*argv, argv);
}

void restartWithoutWindowLibraries(char** argv) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
    if (error)
        return;
    // It has this program's name, so that the process keeps it. A build has no bin folder.
    const std::filesystem::path prefix = folder.filename() == "bin" ? folder.parent_path() : folder;
    execv((prefix / "libexec/highwater").c_str(), argv);
}

void onOpenFile(QObject* /*context*/, const std::function<void(const QString&)>& /*then*/) {}

} // namespace hw::app::platform
