#include "app/platform/platform.h"

#include <QStandardPaths>
#include <QWinEventNotifier>

#include <qt_windows.h>

#include <atomic>
#include <cstdlib>

namespace hw::app::platform {
namespace {

/// What the console's handler, which runs on a thread of its own, sets.
std::atomic<HANDLE> interruptEvent = nullptr;

BOOL WINAPI noteInterrupt(DWORD kind) {
    SetEvent(interruptEvent);
    // For anything but a key, Windows ends the process when this returns. Until then it has a few seconds to
    // finish.
    if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

class InterruptListener : public QObject {
public:
    InterruptListener(QObject* context, const std::function<void()>& then)
        : QObject(context),
          m_notifier(CreateEventW(nullptr, FALSE, FALSE, nullptr)),
          m_formerEvent(interruptEvent.exchange(m_notifier.handle())) {
        connect(&m_notifier, &QWinEventNotifier::activated, this, [then] { then(); });
        SetConsoleCtrlHandler(noteInterrupt, TRUE);
    }

    ~InterruptListener() override {
        SetConsoleCtrlHandler(noteInterrupt, FALSE);
        interruptEvent = m_formerEvent;
        m_notifier.setEnabled(false);
        CloseHandle(m_notifier.handle());
    }

private:
    QWinEventNotifier m_notifier;
    HANDLE m_formerEvent;
};

} // namespace

void prepareProcess() {
#ifdef __MINGW32__
    // Qt keeps the stack of compiled regular expressions in a thread_local, whose destructor MinGW runs on freed
    // memory when a thread ends. Interpreted expressions never make one.
    qputenv("QT_ENABLE_REGEXP_JIT", "0");
#endif
    // The offscreen platform, which takes screenshots, has no other way to find fonts here.
    if (!qEnvironmentVariableIsSet("QT_QPA_FONTDIR"))
        qputenv("QT_QPA_FONTDIR", QStandardPaths::writableLocation(QStandardPaths::FontsLocation).toLocal8Bit());
    // Everything is printed as UTF-8. The console outlives this program, so it gets its code page back.
    static const UINT formerPage = GetConsoleOutputCP();
    if (formerPage != 0 && SetConsoleOutputCP(CP_UTF8))
        std::atexit([] { SetConsoleOutputCP(formerPage); });
}

void raiseDescriptorLimit() {}

bool hasDisplay() {
    return true;
}

void restartWithoutDisplay(char** /*argv*/) {}

void restartWithoutWindowLibraries(char** /*argv*/) {}

std::shared_ptr<void> keepScreenAwake() {
    // The state belongs to the thread, so it is cleared only when the last handle goes.
    static int handles = 0;
    ++handles;
    SetThreadExecutionState(ES_CONTINUOUS | ES_DISPLAY_REQUIRED | ES_SYSTEM_REQUIRED);
    return {nullptr, [](void*) {
                if (--handles == 0)
                    SetThreadExecutionState(ES_CONTINUOUS);
            }};
}

void onInterrupt(QObject* context, const std::function<void()>& then) {
    new InterruptListener(context, then);
}

void onOpenFile(QObject* /*context*/, const std::function<void(const QString&)>& /*then*/) {}

} // namespace hw::app::platform
