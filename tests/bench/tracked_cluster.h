#pragma once

#include "models/systems/cockroach/cluster_tracker.h"
#include "tests/bench/fleet.h"

namespace hw::bench {

/// The Updates that the real parsers and tracker make of the stand-in cluster, without HTTP between them.
class TrackedCluster {
public:
    explicit TrackedCluster(const FleetSize& size) : m_size(size) {}

    Update poll(Instant time);

private:
    FleetSize m_size;
    cockroach::Tracker m_tracker{{}, 10min};
};

} // namespace hw::bench
