#pragma once

#include "models/systems/couchdb/database.h"
#include "models/systems/couchdb/job_lister.h"

/// What one poll of a CouchDB source learned.
namespace hw::couchdb {

/// A checkpoint that belongs to no job on this server.
struct Orphan {
    QString id;
    Sequence last;
    std::optional<Instant> ended;
    bool onSource = false;
    bool onTarget = false;

    bool operator==(const Orphan&) const = default;
    void fields(auto& field) {
        field("id", id)("last", last)("ended", ended)("source", onSource)("target", onTarget);
    }
};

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

/// The progress and result of comparing the two databases revision by revision.
struct Verification {
    enum class Stage : std::uint8_t { Running, Finished, Cancelled, Failed };

    Stage stage = Stage::Running;
    Instant started;
    qint64 examined = 0;
    std::optional<qint64> remaining;
    /// Revisions that the job has passed and the target lacks.
    qint64 missing = 0;
    bool missingIsLowerBound = false;
    QStringList examples;
    /// The job's filter is not known, so documents that it leaves out count as missing.
    bool filterUnknown = false;
    /// Why it failed; or, if it finished, why conflicts could not be counted.
    QString error;
    /// The target's documents that are in conflict. They are counted only when a person asks for the verification.
    std::optional<qint64> conflicts;
    bool conflictsIsLowerBound = false;

    bool clean() const { return stage == Stage::Finished && missing == 0; }
    QString text() const;

    bool operator==(const Verification&) const = default;
    void fields(auto& field) {
        field("stage", stage)("started", started)("examined", examined)("remaining", remaining)("missing", missing);
        field("lower_bound", missingIsLowerBound)("examples", examples)("filter_unknown", filterUnknown);
        field("error", error)("conflicts", conflicts)("conflicts_lower_bound", conflictsIsLowerBound);
    }
};

/// Where a job's ends are, as the operator knows them.
struct Ends {
    QString sourceLabel;
    QString targetLabel;
    QString sourceUrl;
    QString targetUrl;
    QString sourceServer;
    QString targetServer;

    bool operator==(const Ends&) const = default;
    void fields(auto& field) {
        field("source", sourceLabel)("target", targetLabel)("source_url", sourceUrl)("target_url", targetUrl);
        field("source_server", sourceServer)("target_server", targetServer);
    }
};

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
