#pragma once

#include "models/core/finding.h"
#include "models/core/secret.h"
#include "models/workspace/workspace.h"

namespace hw {

struct Connection;

/// One place that is posted to.
struct Receiver {
    enum class Kind : std::uint8_t { Webhook, Teams, PagerDuty, Alertmanager, Heartbeat };

    Kind kind = Kind::Webhook;
    /// It stays the same for as long as the receiver's address does, and holds no secret.
    QString id;
    /// In the middle of a sentence: "the webhook".
    QString title;
    /// The block that says where it is: `alerts` itself, or an entry of its `channels`.
    QJsonObject keys;
    /// The key of that block which holds its secret, and the key which says that the keychain does instead.
    QString secretKey;
    QString keychainKey;
    QString keychainAccount;
    /// The sources that have its labels, or have a pipeline that has.
    QStringList sourcesWanted;

    /// Whether the finding passes its `match`. One about a whole source does if it hides a pipeline that would.
    bool wants(const Finding& finding) const;
    bool hasSecret() const;
    /// A digest of its secret, or of the name of the variable or file that holds it.
    QString origin() const;

    bool operator==(const Receiver&) const = default;
};

/// The workspace's `alerts`. What is wrong with them shows when something is to be sent, and stops nothing else.
struct AlertSettings {
    QJsonObject keys;
    QString workspaceName;
    QString workspacePath;
    QStringList sourceIds;
    /// By source: its own labels, and those of each pipeline that the workspace says more about.
    QMap<QString, QList<Labels>> labelsInUse;

    static AlertSettings of(const Workspace& workspace);

    bool desktop() const { return keys[key::desktop].toBool(true); }
    bool beep() const { return keys[key::beep].toBool(); }
    /// These two are in use only if they have a secret.
    Receiver webhook() const;
    Receiver heartbeat() const;
    Duration heartbeatInterval() const;
    QList<Receiver> alertmanagers() const;
    /// Those of `channels` whose type is known.
    QList<Receiver> channels() const;
    /// A sentence on each setting that would keep alerts from someone.
    QStringList mistakes() const;

    /// A receiver's URL, or for PagerDuty its routing key. It may read a file.
    Secret secretOf(const Receiver& receiver, const std::shared_ptr<Secrets>& secrets) const;
    Secret urlOf(const Receiver& receiver, const std::shared_ptr<Secrets>& secrets) const;
    Result<Connection> connectionTo(const Receiver& alertmanager, const std::shared_ptr<Secrets>& secrets) const;

    bool operator==(const AlertSettings&) const = default;

private:
    SourceConfig asSource() const;
    Secret secretUnder(const QString& key, const Receiver& receiver, const std::shared_ptr<Secrets>& secrets) const;
};

} // namespace hw
