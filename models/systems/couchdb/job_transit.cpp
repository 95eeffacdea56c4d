#include "models/systems/couchdb/job_transit.h"

#include "models/core/transit.h"

namespace hw::couchdb {

void JobTransit::follow(const Job& job, const Probe& probe) {
    const Instant seen = probe.began - commitMargin;
    if (passedUpTo > probe.began)
        passedUpTo.reset();
    if (probe.pending == 0) {
        passedUpTo = seen;
        waitingSince.reset();
        incomparable = false;
        m_heads.clear();
        return;
    }
    const std::optional<Sequence> head =
        probe.source ? probe.headOfItsCopies.value_or(probe.source->head) : std::optional<Sequence>();
    const ShardPlaces heads = head ? shardPlacesIn(*head).value_or(ShardPlaces()) : ShardPlaces();
    for (auto shard = heads.begin(); shard != heads.end(); ++shard)
        m_heads[shard.key()].add(seen, *shard);
    if (job.phase != Job::Phase::Running || !job.through) {
        if (probe.pending > 0 && !waitingSince)
            waitingSince = probe.began;
        return;
    }

    const ShardPlaces places = shardPlacesIn(*job.through).value_or(ShardPlaces());
    std::optional<Instant> passed = endOfTime;
    incomparable = places.isEmpty() || places.size() != heads.size();
    waitingSince.reset();
    for (auto shard = places.begin(); shard != places.end(); ++shard) {
        const auto marks = m_heads.find(shard.key());
        if (marks == m_heads.end()) {
            incomparable = true;
            continue;
        }
        marks->forgetBefore(*shard);
        passed = std::min(passed, marks->passedBy(*shard));
        if (const auto waiting = marks->waitingSince(*shard); waiting && !job.filtered)
            waitingSince = std::min(*waiting, waitingSince.value_or(endOfTime));
    }
    if (!incomparable)
        passedUpTo = std::max(passedUpTo, passed);
}

} // namespace hw::couchdb
