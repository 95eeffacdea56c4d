#pragma once

#include "models/source/key_names.h"

/// The name of each key that only a Debezium source has.
namespace hw::debezium::key {

using namespace hw::key;

inline constexpr auto connectUrl = "connect_url";
inline constexpr auto jolokiaUrl = "jolokia_url";
inline constexpr auto workers = "workers";
inline constexpr auto logFile = "log_file";
inline constexpr auto kafka = "kafka";

// Within `kafka`.
inline constexpr auto bootstrap = "bootstrap";
inline constexpr auto topic = "topic";
inline constexpr auto signalTopic = "signal_topic";
inline constexpr auto securityProtocol = "security_protocol";
inline constexpr auto saslMechanism = "sasl_mechanism";
inline constexpr auto partitions = "partitions";
inline constexpr auto start = "start";
inline constexpr auto recordLimit = "record_limit";
inline constexpr auto properties = "properties";

} // namespace hw::debezium::key
