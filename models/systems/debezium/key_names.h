#pragma once

#include "models/source/key_names.h"

/// The name of each key that only a Debezium source has.
namespace hw::debezium::key {

using namespace hw::key;

inline constexpr auto connectUrl = "connect_url";
inline constexpr auto jolokiaUrl = "jolokia_url";
inline constexpr auto metricsUrl = "metrics_url";
inline constexpr auto workers = "workers";
inline constexpr auto logFile = "log_file";

// Within `kafka`.
inline constexpr auto topic = "topic";
inline constexpr auto signalTopic = "signal_topic";
inline constexpr auto partitions = "partitions";
inline constexpr auto start = "start";
inline constexpr auto recordLimit = "record_limit";

} // namespace hw::debezium::key
