#pragma once

#include "models/core/result.h"

#include <QUrl>

#include <optional>

namespace hw {

/// How to reach a hub.
struct HubAccess {
    QUrl url;
    /// An authority to trust besides the system's.
    QString caFile;
    /// One that was typed. Without it, the token is that of HIGHWATER_TOKEN, or else the keychain's.
    QString token;

    /// An address with no scheme is https, except on loopback. With no `caFile`, that of HIGHWATER_CA_FILE is
    /// taken, or else the one that was remembered for this hub.
    static Result<HubAccess> parse(const QString& address, const QString& caFile = {});
    /// The one that was last remembered.
    static std::optional<HubAccess> last();

    /// Keeps the address and the authority, but not the token, beside the user's workspace.
    void remember() const;
    QString keychainAccount() const;
};

} // namespace hw
