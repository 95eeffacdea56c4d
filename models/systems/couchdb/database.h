#pragma once

#include "models/systems/couchdb/checkpoint_pair.h"
#include "models/systems/couchdb/server.h"

/// What Highwater reads from the database at one end of a replication.
namespace hw::couchdb {

struct DatabaseInfo {
    Sequence head;
    std::optional<qint64> documents;
    /// Changes when the database is recreated. Servers before 3.3 always say "0".
    QString createdAt;
    /// With several copies of each shard, two reads can give different numbers for the same head.
    bool hasReplicas = false;
    /// Documents, deleted ones included. Only a purge or a restore lowers it.
    std::optional<qint64> everWritten;

    bool wasRecreatedSince(const QString& earlierCreatedAt) const;

    bool operator==(const DatabaseInfo&) const = default;
    void fields(auto& field) {
        field("head", head)("documents", documents)("created", createdAt)("replicas", hasReplicas);
        field("ever_written", everWritten);
    }
};

/// A database on a server that Highwater may contact; `server` is null if it may not.
struct Database {
    Server* server = nullptr;
    QString name;
    QString label;
    /// Where a person would reach it, without credentials.
    QString url;
    /// The first part of `label`.
    QString serverName;

    QString path(const QString& rest = {}) const;
};

/// `end` is how the database answered, with no checkpoint read yet: NoCheckpoint if it is there.
struct DatabaseReading {
    CheckpointEnd end;
    std::optional<DatabaseInfo> info;
};

QCoro::Task<DatabaseReading> readDatabase(Database database);
QCoro::Task<CheckpointEnd> readCheckpoint(Database database, QString id);
/// A fresh count of the changes after `since`.
QCoro::Task<std::optional<qint64>> readPending(Database database, Sequence since);
/// The sequence after the last of them. Nothing if there are more than `limit`.
QCoro::Task<std::optional<Sequence>> readHeadAfter(Database database, Sequence since, qint64 limit);
/// Every replication checkpoint in the database, by id.
QCoro::Task<QMap<QString, Checkpoint>> readAllCheckpoints(Database database);

/// Reads both checkpoints. A job writes the source's first, so a pair that disagrees is read again
/// after a wait before it counts as settled, unless it is the same as `previous`.
QCoro::Task<CheckpointPair> readPair(Database source, Database target, QString id, CheckpointPair previous,
                                     HttpClient* waits);

} // namespace hw::couchdb
