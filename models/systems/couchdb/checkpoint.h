#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/systems/couchdb/sequence.h"

#include <QJsonObject>
#include <QList>

namespace hw::couchdb {

/// One run of a replication, as a checkpoint's history records it.
struct CheckpointSession {
    QString id;
    Sequence recorded;
    std::optional<qint64> startedFrom;
    std::optional<Instant> ended;
    /// These carry over between sessions that share a history.
    std::optional<qint64> checked;
    std::optional<qint64> written;
    std::optional<qint64> refused;

    bool operator==(const CheckpointSession&) const = default;
    void fields(auto& field) {
        field("id", id)("recorded", recorded)("from", startedFrom)("ended", ended)("checked", checked);
        field("written", written)("refused", refused);
    }
};

/// A replication's `_local` document at one end. An absent one behaves as this type's default.
struct Checkpoint {
    QString sessionId;
    Sequence last;
    QList<CheckpointSession> history; ///< Newest first.
    QString revision;
    bool byPouchDb = false;
    qint64 pouchVersion = 0;

    static Result<Checkpoint> parse(const QJsonObject& document);
    QStringList sessionIds() const;

    bool operator==(const Checkpoint&) const = default;
    void fields(auto& field) {
        field("session", sessionId)("last", last)("history", history)("rev", revision);
        field("pouch", byPouchDb)("pouch_version", pouchVersion);
    }
};

/// What looking for the checkpoint at one end gave. No answer is never taken for "no checkpoint".
struct CheckpointEnd {
    enum class Outcome : std::uint8_t {
        Unreachable,
        Found,
        NoCheckpoint,
        NoDatabase,
        NotAuthorised,
        NotConfigured
    };

    QString label; ///< "hq/sensors"
    Outcome outcome = Outcome::Unreachable;
    QString cause;
    Checkpoint checkpoint;

    /// Reads a saved reply: a checkpoint, or the error that came instead.
    static Result<CheckpointEnd> fromFile(const QString& path);

    bool known() const { return outcome == Outcome::Found || outcome == Outcome::NoCheckpoint; }
    QString outcomeText() const;

    bool operator==(const CheckpointEnd&) const = default;
    void fields(auto& field) {
        field("label", label)("outcome", outcome)("cause", cause)("checkpoint", checkpoint);
    }
};

/// The checkpoint's id within a job's: without `_local/` before it or `+continuous` after it.
QString checkpointIdOf(const QString& jobId);

/// Whether a 404's `reason` is about the database rather than the document.
bool meansNoDatabase(const QString& reason);

} // namespace hw::couchdb
