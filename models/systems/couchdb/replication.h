#pragma once

#include "models/systems/couchdb/checkpoint_pair.h"
#include "models/systems/couchdb/verification.h"

#include <QStringList>

/// The records of a CouchDB source, each under its job's key.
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

/// A replication's row.
struct Replication {
    static constexpr auto kind = "couchdb.replication";
    static constexpr int version = 1;

    Ends ends;
    std::optional<qint64> through;
    std::optional<qint64> checkpointed;
    std::optional<qint64> pending;
    std::optional<qint64> checked;
    std::optional<qint64> written;
    std::optional<qint64> writeFailures;
    std::optional<Duration> timeToCatchUp;
    /// When its databases and checkpoints were last read.
    std::optional<Instant> probed;

    bool operator==(const Replication&) const = default;
    void fields(auto& field) {
        field("ends", ends)("through", through)("checkpointed", checkpointed)("pending", pending)("checked",
                                                                                                  checked);
        field("written", written)("write_failures", writeFailures)("catch_up", timeToCatchUp)("probed", probed);
    }
};

/// What is known of a replication's checkpoints, now and earlier: a running job overwrites the evidence of a
/// restore.
struct CheckpointLog {
    static constexpr auto kind = "couchdb.checkpoints";
    static constexpr int version = 1;

    /// How far the checkpoints have come back from a drift.
    enum class Recovery : std::uint8_t { NotNeeded, Drifted, Converged, SurvivedRestart };

    /// Oldest first; the last is the present.
    QList<CheckpointPair> versions;
    Recovery recovery = Recovery::NotNeeded;
    std::optional<Instant> recoveryAt;
    std::optional<qint64> sourceDocuments;
    std::optional<qint64> targetDocuments;
    QList<Orphan> orphans;
    std::optional<Verification> verification;
    /// Data is missing, whatever the checkpoints say now.
    bool hidesLoss = false;

    /// Makes `pair` the present, and keeps the one before it if the change matters.
    void add(const CheckpointPair& pair);

    bool operator==(const CheckpointLog&) const = default;
    void fields(auto& field) {
        field("versions", versions)("recovery", recovery)("recovery_at", recoveryAt)("source_documents",
                                                                                     sourceDocuments);
        field("target_documents", targetDocuments)("orphans", orphans)("verification", verification)("hides_loss",
                                                                                                     hidesLoss);
    }

private:
    void followRecovery(const CheckpointPair& pair);
};

} // namespace hw::couchdb
