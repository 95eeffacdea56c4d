#pragma once

#include "models/source/system.h"

namespace hw {
class ClusterClient;
struct KafkaConnection;
} // namespace hw

namespace hw::kafka {

using Connector = std::function<Result<std::unique_ptr<ClusterClient>>(
    const KafkaConnection&, const QString& password, const std::atomic<bool>& stopped)>;

/// Kafka's brokers, topics and consumer groups. `connect` makes the client of each source.
System system(const Connector& connect);

} // namespace hw::kafka
