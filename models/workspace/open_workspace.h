#pragma once

#include "models/alerts/dispatcher.h"
#include "models/engine/monitor.h"
#include "models/workspace/file_watch.h"
#include "models/workspace/keychain.h"

namespace hw {

/// The workspace that a Monitor is watching, with its store and its alerts. It follows edits to the file. A user's
/// own edits are made to the file as it is on disk at that moment, and take effect only once they have been saved.
class OpenWorkspace : public QObject {
    Q_OBJECT

public:
    OpenWorkspace(Monitor& monitor, Keychain& keychain);

    /// HistoryFile goes to the workspace's own store, or else onto the incident file `recording`.
    void open(const Workspace& workspace, const QString& recording = {});
    /// Watches a workspace that is never saved. The first edit leaves it for the one at `realPath`.
    void openSimulated(const Workspace& workspace, const QString& realPath, const QString& recording = {});
    /// Watches nothing, and leaves the store alone, until the file at `path` can be read.
    void await(const QString& path, const Failure& failure);

    const Workspace& workspace() const { return m_workspace; }
    /// The demo is running.
    bool simulated() const { return m_simulated; }
    /// Of the workspace, or of the one that the open incident file was recorded from.
    QString name() const { return m_incident ? m_incident->name : m_workspace.name(); }
    bool showsSimulated() const { return m_simulated || (m_incident && m_incident->simulated); }
    /// Empty unless an incident file is open.
    QString incidentFile() const { return m_incident ? m_incident->path : QString(); }
    /// The workspace that an edit would be made to.
    Result<Workspace> onDisk() const;
    Monitor& monitor() const { return m_monitor; }
    Keychain& keychain() const { return m_keychain; }
    Dispatcher& alerts() { return m_alerts; }

    /// Adds the source, or replaces the one with its id. `passwords` go to the keychain, by account.
    Result<void> put(const QJsonObject& keys, const QHash<QString, QString>& passwords);
    Result<void> remove(const QString& id);
    /// Changes anything else in the file.
    Result<void> edit(const std::function<void(QJsonObject&)>& change);

signals:
    void changed();

private:
    HistoryLimits limitsFor(const Workspace& workspace) const;
    void takeUp(const OpenedHistory& store);
    void showStanding(const OpenedHistory& store);
    void takeOverIfFree();
    void follow(const QString& path);
    void adopt(const Workspace& workspace);
    QStringList accountsOf(const std::optional<SourceConfig>& source) const;
    Result<void> commit(const Workspace& before, const Workspace& after, const QString& id,
                        const QHash<QString, QString>& passwords);

    Monitor& m_monitor;
    Keychain& m_keychain;
    Dispatcher m_alerts;
    Workspace m_workspace;
    QString m_path;
    bool m_simulated = false;
    bool m_storeOpen = false;
    std::optional<HistoryPlan> m_incident;
    QString m_recording;
    /// Runs while another instance has the workspace, to take over when it has gone.
    QTimer m_standby;
    std::unique_ptr<FileWatch> m_watch;
};

} // namespace hw
