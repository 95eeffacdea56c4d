#pragma once

#include "models/core/secret.h"
#include "models/workspace/workspace.h"

namespace hw {

struct Connection;

enum class AlertChannel : std::uint8_t { Webhook, Alertmanager };

/// The workspace's `alerts`. What is wrong with them shows when something is to be sent, and stops nothing else.
struct AlertSettings {
    QJsonObject keys;
    QString workspaceName;
    QString workspacePath;
    QStringList sourceIds;

    static AlertSettings of(const Workspace& workspace);

    bool has(AlertChannel channel) const;
    bool desktop() const { return keys[key::desktop].toBool(true); }
    bool beep() const { return keys[key::beep].toBool(); }
    /// The keychain's entry for the webhook's URL.
    QString webhookAccount() const { return "webhook: " + workspacePath; }

    /// These two may read files.
    Secret webhookUrl(const std::shared_ptr<Secrets>& secrets) const;
    Result<Connection> alertmanager(const std::shared_ptr<Secrets>& secrets) const;

    bool operator==(const AlertSettings&) const = default;

private:
    SourceConfig asSource() const;
};

} // namespace hw
