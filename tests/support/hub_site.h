#pragma once

#include "models/clients/http/http_message.h"
#include "models/hub/hub.h"
#include "tests/support/station.h"

#include <QProcess>

namespace hw::test {

/// A Station that serves, on loopback, to the operator ana and the viewer wall. Its engine ticks by itself.
class HubSite : public Station {
public:
    /// The file of users is beside the workspace, and is kept through a restart.
    explicit HubSite(const QString& workspaceFile, quint16 port = 0, DiskTolerance tolerance = {});

    HubAccess accessFor(const QString& token) const { return {.url = url, .token = token}; }
    /// A question as a client sends it, or with no body a GET.
    HttpReply send(const QString& path, const QString& token, const std::optional<QByteArray>& body = {}) const;

    QString usersFile;
    QString operatorToken;
    QString viewerToken;
    QUrl url;
    QTimer ticker;

private:
    hub::Hub m_hub{feed(), board()};
};

/// A Rig that is attached to a hub.
class HubRig : public Rig {
public:
    explicit HubRig(const HubAccess& access) : Rig(true, {.hub = access}), attached(assembly.attach()) {}

    Result<void> add(const Annotation& annotation) { return app::resultOf(feed().annotate({annotation})); }
    QString notice(Notices::Topic topic) { return feed().notices().standing().value(topic).detail; }

    Result<void> attached;
};

/// `highwater serve` as a process, which is killed with this.
class ServeProcess {
public:
    /// Returns once it listens, or has ended.
    explicit ServeProcess(const QStringList& arguments);
    ~ServeProcess();
    Q_DISABLE_COPY_MOVE(ServeProcess)

    QProcess process;
    /// Empty if it does not listen.
    QUrl url;
};

} // namespace hw::test
