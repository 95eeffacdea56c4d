#pragma once

#include "models/systems/couchdb/checkpoint.h"

namespace hw::couchdb {

/// A job's `since_seq` option.
struct SinceSeq {
    Sequence sequence;
    /// From CouchDB 3.5.2 it applies only when the checkpoints give 0. Before, it overrides them at every start.
    bool onlyAsFallback = false;

    bool operator==(const SinceSeq&) const = default;
    void fields(auto& field) { field("sequence", sequence)("fallback", onlyAsFallback); }
};

/// Where a replication resumes if it restarts now, and what that costs.
struct RestartPoint {
    enum class Rule : std::uint8_t {
        NothingShared, ///< No session in common, or a checkpoint is missing.
        SameSession,   ///< The newest sessions are equal, so the source's last sequence decides.
        SourceEntry,
        TargetEntry,
        SinceSeq,
        PouchVersions, ///< PouchDB does not compare checkpoints of different versions.
    };
    enum class Verdict : std::uint8_t { Clean, MinorRescan, LargeRescan, FullRescan, SkipsChanges };

    Rule rule = Rule::NothingShared;
    Verdict verdict = Verdict::FullRescan;
    Sequence resume;
    QString commonSession;
    /// From `resume` up to the source checkpoint's last sequence.
    std::optional<qint64> rescan;
    /// By how much `resume` lies beyond the target checkpoint's last sequence.
    std::optional<qint64> skipped;

    bool operator==(const RestartPoint&) const = default;
    void fields(auto& field) {
        field("rule", rule)("verdict", verdict)("resume", resume)("session", commonSession);
        field("rescan", rescan)("skipped", skipped);
    }
};

/// CouchDB's own comparison. It matches sessions and never compares sequences, which is how it can skip changes.
RestartPoint restartPoint(const Checkpoint& source, const Checkpoint& target,
                          const std::optional<SinceSeq>& since = {});

QString verdictName(RestartPoint::Verdict verdict);
bool sinceSeqIsFallbackIn(const QString& serverVersion);

} // namespace hw::couchdb
