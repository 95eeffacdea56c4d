#pragma once

#include "models/core/health.h"
#include "models/systems/couchdb/restart_point.h"

namespace hw::couchdb {

/// Both ends' checkpoints as they were read at one time.
struct CheckpointPair {
    QString id;
    Instant readAt;
    CheckpointEnd source;
    CheckpointEnd target;
    std::optional<SinceSeq> since;
    /// A second read found the same, so a difference is not merely a checkpoint being written.
    bool settled = false;

    /// Nothing unless both ends are known.
    std::optional<RestartPoint> restart() const {
        if (!source.known() || !target.known())
            return std::nullopt;
        return restartPoint(source.checkpoint, target.checkpoint, since);
    }
    /// Every start of the job passes over all that is waiting.
    bool startsFromNow() const { return since && since->sequence.isNow() && !since->onlyAsFallback; }
    /// Where the job had got to, if it was then given a since_seq further on.
    std::optional<Sequence> beforeSinceSeq() const {
        if (!since || since->sequence.isNow() || since->onlyAsFallback)
            return std::nullopt;
        for (const CheckpointSession& session : source.checkpoint.history) {
            if (distance(session.recorded, since->sequence) > 0)
                return session.recorded;
            if (session.startedFrom && session.startedFrom < since->sequence.number)
                break; // That session copied what lies just before it.
        }
        return std::nullopt;
    }
    bool neverCheckpointed() const {
        return source.outcome == CheckpointEnd::Outcome::NoCheckpoint && target.outcome == source.outcome;
    }
    /// The two documents differ in the way that a write between the two reads would cause.
    bool disagrees() const {
        return source.known() && target.known() &&
               (source.checkpoint.sessionId != target.checkpoint.sessionId ||
                !source.checkpoint.last.samePlace(target.checkpoint.last));
    }
    bool sameDocuments(const CheckpointPair& other) const {
        return source == other.source && target == other.target;
    }

    bool operator==(const CheckpointPair&) const = default;
    void fields(auto& field) {
        field("id", id)("read", readAt)("source", source)("target", target)("since", since)("settled", settled);
    }
};

} // namespace hw::couchdb
