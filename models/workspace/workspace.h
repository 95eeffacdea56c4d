#pragma once

#include "models/source/system.h"

namespace hw {

/// The workspace file: which sources to watch, and how. It holds the file's JSON whole, so keys that this version
/// does not know survive an edit.
class Workspace {
public:
    /// An empty workspace, to be saved at `path`.
    explicit Workspace(QString path = {});

    static Result<Workspace> load(const QString& path);
    static Result<Workspace> fromJson(const QJsonObject& json, const QString& path = {});
    /// The user's own workspace, which may not exist yet.
    static QString defaultPath();

    /// Replaces the file atomically. A new file is private to the user.
    Result<void> save() const;

    const QString& path() const { return m_path; }
    const QJsonObject& json() const { return m_json; }
    QString name() const;
    Duration pollInterval() const { return m_pollInterval; }
    const Rules& rules() const { return m_rules; }

    QList<SourceConfig> sources() const;
    std::optional<SourceConfig> source(const QString& id) const;
    /// `keys` with this workspace's folder, interval and rules.
    SourceConfig configFor(const QJsonObject& keys) const;

    /// `keys` with the `id` that it needs to replace source `id`, or to be a new source if that is empty.
    QJsonObject identified(QJsonObject keys, const QString& id) const;
    /// This workspace with `keys` in place of the source of the same id, or after the others.
    Result<Workspace> with(const QJsonObject& keys) const;
    Workspace without(const QString& id) const;

private:
    struct Flaw {
        /// Such as "sources.2.poll_interval".
        QString place;
        QString cause;
    };

    std::optional<Flaw> read();
    Result<void> readSettings();
    std::optional<Flaw> checkSources() const;

    QString m_path;
    QJsonObject m_json;
    Duration m_pollInterval = 5s;
    Rules m_rules;
};

} // namespace hw
