#pragma once

#include "models/workspace/keychain.h"
#include "models/workspace/workspace.h"

namespace hw {

class FileWatch;

/// The workspace that is being watched. It follows edits to the file. A user's own edits are made to the file as
/// it is on disk at that moment, and take effect only once they have been saved.
class OpenWorkspace : public QObject {
    Q_OBJECT

public:
    OpenWorkspace(Systems systems, Keychain& keychain);
    ~OpenWorkspace() override;

    void open(const Workspace& workspace);
    /// Watches a workspace that is never saved. The first edit leaves it for the one at `realPath`.
    void openSimulated(const Workspace& workspace, const QString& realPath);
    /// Watches nothing until the file at `path` can be read.
    void await(const QString& path, const Failure& failure);
    /// For a program that shows an incident file or a hub: there is none, and every edit is refused.
    void markAbsent() { m_state = State::Absent; }

    const Workspace& workspace() const { return m_workspace; }
    /// The demo is running.
    bool simulated() const { return m_state == State::Simulated; }
    /// The workspace that an edit would be made to.
    Result<Workspace> onDisk() const;
    const Systems& systems() const { return m_systems; }
    Keychain& keychain() const { return m_keychain; }

    /// Adds the source, or replaces the one with its id. `passwords` go to the keychain, by account.
    Result<void> put(const QJsonObject& keys, const QHash<QString, QString>& passwords);
    Result<void> remove(const QString& id);
    /// Changes anything else in the file.
    Result<void> edit(const std::function<void(QJsonObject&)>& change);

signals:
    /// `workspace` is to be watched from now on. Unless it `isAnother`, it is an edit of the last one.
    void adopted(bool isAnother);
    void changed();
    void passwordChanged(const QString& source);
    /// Why the file cannot be read; empty when it can.
    void troubleChanged(const QString& headline, const QString& detail);

private:
    enum class State : std::uint8_t { Closed, Open, Simulated, Absent };

    void follow(const QString& path);
    void adopt(const Workspace& workspace, bool isAnother);
    QStringList accountsOf(const std::optional<SourceConfig>& source) const;
    Result<void> commit(const Workspace& before, const Workspace& after, const QString& id,
                        const QHash<QString, QString>& passwords);

    Systems m_systems;
    Keychain& m_keychain;
    State m_state = State::Closed;
    Workspace m_workspace;
    QString m_path;
    std::unique_ptr<FileWatch> m_watch;
};

} // namespace hw
