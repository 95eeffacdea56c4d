#pragma once

#include "models/systems/cockroach/changefeed.h"
#include "models/systems/cockroach/feed_list.h"
#include "models/systems/cockroach/feed_progress.h"

namespace hw::cockroach {

enum class FeedState : std::uint8_t {
    Unknown,
    InitialScan,
    KeepingUp,
    CatchingUp,
    FallingBehind,
    Stalled,
    Retrying,
    Paused,
    Failed,
    Canceled,
    Finished
};

QString stateName(FeedState state);

/// The longest that an initial scan is given to finish one more range.
inline constexpr Duration longestRangeScan = 30min;

/// How long the job's high-water may stand before it is stalled.
Duration stallLimit(const FeedJob& job, const Rules& rules);

/// The job is in a retry loop, whatever its status says.
bool isRetrying(const FeedProgress& progress);
FeedState stateOf(const FeedProgress& progress, const Rules& rules);

/// `confined` says that `execution_locality` keeps the feeds off some nodes.
bool isUneven(const QList<NodeRanges>& ranges, bool confined);

} // namespace hw::cockroach
