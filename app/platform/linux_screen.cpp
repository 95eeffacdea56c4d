#include "app/platform/platform.h"

#include <QCoreApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusObjectPath>
#include <QDBusPendingCallWatcher>
#include <QFileInfo>
#include <QPointer>

#include <optional>

namespace hw::app::platform {
namespace {

constexpr auto awakeReason = "Showing the wall";

QDBusMessage screenSaverCall(const QString& method, const QVariantList& arguments) {
    const QString name = "org.freedesktop.ScreenSaver";
    auto call = QDBusMessage::createMethodCall(name, "/org/freedesktop/ScreenSaver", name, method);
    call.setArguments(arguments);
    return call;
}

QDBusMessage portalCall(const QString& path, const QString& portal, const QString& method,
                        const QVariantList& arguments = {}) {
    auto call = QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop", path,
                                               "org.freedesktop.portal." + portal, method);
    call.setArguments(arguments);
    return call;
}

/// Asked without this, libdbus would try to start a bus of its own.
bool hasSessionBus() {
    return !qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS") ||
           QFileInfo::exists(qEnvironmentVariable("XDG_RUNTIME_DIR", "/nonexistent") + "/bus");
}

/// Asks the screen saver to hold off, or the desktop portal if that fails. It outlives its handle while an answer
/// is due, because only the answer says how to take the request back.
class Inhibition : public QObject {
public:
    Inhibition() {
        ask(screenSaverCall("Inhibit", {"Highwater", awakeReason}), [this](const QVariant& cookie) {
            if (cookie.isValid())
                settle(screenSaverCall("UnInhibit", {cookie}));
            else
                askPortal();
        });
    }

    void release() {
        m_released = true;
        if (m_settled)
            finish();
    }

private:
    /// `then` gets the answer, which is invalid after an error.
    void ask(const QDBusMessage& call, const std::function<void(const QVariant&)>& then) {
        auto* watcher = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(call), this);
        connect(watcher, &QDBusPendingCallWatcher::finished, this,
                [watcher, then] { then(watcher->isError() ? QVariant() : watcher->reply().arguments().value(0)); });
    }

    void askPortal() {
        constexpr uint suspendAndIdle = 4 | 8;
        ask(portalCall("/org/freedesktop/portal/desktop", "Inhibit", "Inhibit",
                       {QString(), suspendAndIdle, QVariantMap{{"reason", awakeReason}}}),
            [this](const QVariant& request) {
                if (request.isValid())
                    settle(portalCall(request.value<QDBusObjectPath>().path(), "Request", "Close"));
                else
                    settle(std::nullopt);
            });
    }

    void settle(const std::optional<QDBusMessage>& undo) {
        m_undo = undo;
        m_settled = true;
        if (m_released)
            finish();
    }

    void finish() {
        if (m_undo)
            QDBusConnection::sessionBus().send(*m_undo);
        deleteLater();
    }

    std::optional<QDBusMessage> m_undo;
    bool m_settled = false;
    bool m_released = false;
};

} // namespace

std::shared_ptr<void> keepScreenAwake() {
    if (!hasSessionBus() || !QDBusConnection::sessionBus().isConnected())
        return {};
    const QPointer inhibition = new Inhibition;
    inhibition->setParent(QCoreApplication::instance());
    return {inhibition.data(), [inhibition](void*) {
                if (inhibition)
                    inhibition->release();
            }};
}

} // namespace hw::app::platform
