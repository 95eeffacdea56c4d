#pragma once

#include "models/core/marks.h"
#include "models/systems/couchdb/reading.h"
#include "models/systems/couchdb/shard_places.h"

namespace hw::couchdb {

/// Turns a job's place in its source's changes into a time.
class JobTransit {
public:
    /// For each poll at which the job's databases were read.
    void follow(const Job& job, const Probe& probe);

    /// Every change that was in the source by then has been copied.
    std::optional<Instant> passedUpTo;
    /// Since when it has had changes waiting that it still has.
    std::optional<Instant> waitingSince;
    /// Its place cannot be compared with the source's earlier heads, so only an empty backlog proves anything.
    bool incomparable = false;

    void fields(auto& field) { field("passed", passedUpTo); }

private:
    /// By copy of a shard.
    QMap<QByteArray, Marks> m_heads;
};

} // namespace hw::couchdb
