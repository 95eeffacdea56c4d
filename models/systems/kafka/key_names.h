#pragma once

#include "models/source/key_names.h"

/// The name of each key that only a Kafka source has.
namespace hw::kafka::key {

using namespace hw::key;

inline constexpr auto brokers = "brokers";
inline constexpr auto jolokiaUrl = "jolokia_url";
inline constexpr auto metricsUrl = "metrics_url";
inline constexpr auto cleanerThreads = "cleaner_threads";
inline constexpr auto groups = "groups";
inline constexpr auto brokerLabel = "broker_label";

} // namespace hw::kafka::key
