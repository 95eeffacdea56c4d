#pragma once

#include "models/source/key_names.h"

/// The name of each key that only a CockroachDB source has.
namespace hw::cockroach::key {

using namespace hw::key;

inline constexpr auto nodes = "nodes";
inline constexpr auto sqlUrl = "sql_url";
inline constexpr auto cluster = "cluster";
inline constexpr auto metricsExport = "metrics_export";
inline constexpr auto regions = "regions";
inline constexpr auto commitLatencyTarget = "commit_latency_target";

} // namespace hw::cockroach::key
