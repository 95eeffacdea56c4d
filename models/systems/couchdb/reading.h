#pragma once

#include "models/systems/couchdb/database.h"
#include "models/systems/couchdb/job_lister.h"
#include "models/systems/couchdb/replication.h"

/// What one poll of a CouchDB source learned.
namespace hw::couchdb {

/// One job's two databases, read after the job itself, so the source's head is never older than its through
/// sequence.
struct Probe {
    std::optional<DatabaseInfo> source;
    std::optional<DatabaseInfo> target;
    /// Changes that pass the job's filter, if that is known, after its through sequence or else its checkpoint.
    std::optional<qint64> pending;
    /// With an empty id, only how the databases answered is known.
    CheckpointPair pair;
    /// Looked for only while the user has the job selected.
    std::optional<QList<Orphan>> orphans;
    /// Why the changes could not be counted through the job's filter.
    QString filterProblem;
    /// From before any of it was read.
    Instant began;
    /// On a cluster, the source's head in the copies of its shards that the job reads. Each copy counts
    /// differently.
    std::optional<Sequence> headOfItsCopies;
};

/// An end that is in the workspace, and could not be read.
struct EndFault {
    bool atSource = false;
    CheckpointEnd::Outcome outcome = CheckpointEnd::Outcome::Unreachable;
    QString cause;

    QString side() const { return atSource ? "source" : "target"; }
    QString nextStep() const;
    void fields(auto& field) { field("at_source", atSource)("outcome", outcome)("cause", cause); }
};

/// Why a transient job left the scheduler.
enum class Departure : std::uint8_t { Unexplained, Cancelled, NodeLost };

struct Reading {
    JobList list;
    QString serverUrl;
    /// These four are by job key. Only some jobs are probed at each poll.
    QHash<QString, Ends> ends;
    QHash<QString, Probe> probes;
    QHash<QString, Verification> verifications;
    QHash<QString, Departure> departures;
    /// How long it last took to probe every job, if that was more than one poll.
    std::optional<Duration> sweep;
    qsizetype neverProbed = 0;
};

} // namespace hw::couchdb
