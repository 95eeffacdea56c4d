#pragma once

#include "models/core/finding.h"
#include "models/systems/cockroach/changefeed.h"
#include "models/systems/cockroach/feed_error.h"

namespace hw::cockroach {

/// What it takes to get the changes of a job that has stopped flowing again.
Recovery recoveryOf(const Changefeed& row);
/// Where a new job carries on from, so that it neither skips nor repeats a scan.
std::optional<Hlc> cursorOf(const FeedJob& job);

/// SQL for the operator to copy: only what can work on the job as it stands.
QList<Command> sqlFor(const Changefeed& row);

inline constexpr auto enableChildMetricsSql = "SET CLUSTER SETTING server.child_metrics.enabled = true;";

} // namespace hw::cockroach
