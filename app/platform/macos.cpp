#include "app/platform/platform.h"

#include <QCoreApplication>
#include <QFileOpenEvent>

#include <CoreGraphics/CGSession.h>
#include <IOKit/pwr_mgt/IOPMLib.h>

namespace hw::app::platform {
namespace {

class OpenFileListener : public QObject {
public:
    OpenFileListener(QObject* context, const std::function<void(const QString&)>& then)
        : QObject(context), m_then(then) {}

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::FileOpen)
            return false;
        m_then(static_cast<QFileOpenEvent*>(event)->file());
        return true;
    }

private:
    std::function<void(const QString&)> m_then;
};

} // namespace

void prepareProcess() {
    raiseDescriptorLimit();
    // The keychain answers on the main dispatch queue, which a command with no window serves only from this kind of
    // event loop. The variable goes once the main thread has its loop, so that other threads keep the usual kind.
    qputenv("QT_EVENT_DISPATCHER_CORE_FOUNDATION", "1");
    qAddPreRoutine([] { qunsetenv("QT_EVENT_DISPATCHER_CORE_FOUNDATION"); });
    // Otherwise Cocoa reports every argument that is not a flag as a file to open, besides leaving it in argv.
    CFPreferencesSetAppValue(CFSTR("NSTreatUnknownArgumentsAsOpen"), CFSTR("NO"), kCFPreferencesCurrentApplication);
}

bool hasDisplay() {
    // There is no window server session over SSH or in a launch daemon.
    const CFDictionaryRef session = CGSessionCopyCurrentDictionary();
    if (session)
        CFRelease(session);
    return session != nullptr || !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

void restartWithoutDisplay(char** /*argv*/) {}

void restartWithoutWindowLibraries(char** /*argv*/) {}

std::shared_ptr<void> keepScreenAwake() {
    IOPMAssertionID assertion = kIOPMNullAssertionID;
    if (IOPMAssertionCreateWithName(kIOPMAssertionTypePreventUserIdleDisplaySleep, kIOPMAssertionLevelOn,
                                    CFSTR("Highwater is showing the wall"), &assertion) != kIOReturnSuccess)
        return {};
    return {nullptr, [assertion](void*) { IOPMAssertionRelease(assertion); }};
}

void onOpenFile(QObject* context, const std::function<void(const QString&)>& then) {
    QCoreApplication::instance()->installEventFilter(new OpenFileListener(context, then));
}

} // namespace hw::app::platform
