#pragma once

#include "models/systems/couchdb/checkpoint_pair.h"
#include "models/text/wording.h"

/// A checkpoint pair as an operator reads it: aligned by session, and explained.
namespace hw::couchdb {

struct DiffRow {
    std::optional<CheckpointSession> source;
    std::optional<CheckpointSession> target;
    /// This session decides where a restart resumes.
    bool decides = false;

    QString sessionId() const { return source ? source->id : target.value_or(CheckpointSession{}).id; }
    bool oneSided() const { return !source || !target; }
    bool differs() const { return source && target && !source->recorded.samePlace(target->recorded); }
    bool operator==(const DiffRow&) const = default;
};

struct DiffExplanation {
    Health health = Health::Unknown;
    QString headline;
    QString rule;   ///< Why CouchDB resumes there, or why that cannot be told.
    QString advice; ///< Whether to accept it or reset.
};

inline constexpr auto whatRescanDoes =
    "A re-scan loses nothing, but brings back any document that was purged at the target only.";

/// Newest first.
QList<DiffRow> alignSessions(const CheckpointPair& pair);
DiffExplanation explain(const CheckpointPair& pair);
QString diffAsText(const CheckpointPair& pair, Zone zone);
/// The output of `diff --json`.
QJsonObject diffAsJson(const RestartPoint& point);

} // namespace hw::couchdb
