#pragma once

#include "models/workspace/workspace.h"

namespace hw {

/// A workspace made ready for `highwater serve` under systemd. It holds no password: each is named by an
/// environment variable instead.
struct ServiceExport {
    static constexpr auto usualListen = "0.0.0.0:8443";

    QJsonObject workspace;
    /// By variable: what it must hold.
    QMap<QString, QString> secrets;
    /// By its name in the folder: a certificate or a key that is copied there.
    QMap<QString, QString> files;
    /// Sentences on what must be seen to by hand.
    QStringList cautions;

    static Result<ServiceExport> of(const Workspace& workspace);

    /// Writes workspace.json, passwords, highwater-hub.service and the files into a folder that is new or empty.
    /// `listen` is the hub's HOST:PORT.
    Result<void> write(const QString& folder, const QString& listen) const;
};

/// The host and the port of "HOST:PORT", where an IPv6 host is in brackets.
Result<std::pair<QString, quint16>> parseListenAddress(const QString& typed);

} // namespace hw
