#pragma once

#include "models/core/topic_state.h"
#include "models/core/update.h"
#include "models/systems/kafka/partition_log.h"
#include "models/systems/kafka/reassignments.h"

/// What a cluster's metadata shows of its brokers and topics.
namespace hw::kafka {

inline constexpr auto stepForSilentBroker =
    "Check that the broker is running, and that this machine can reach it. If it is down and stays listed, the "
    "controllers have lost their quorum: start them too.";

/// Adds its conditions to the brokers that the Update has from their own metrics, where those are named by their
/// ids. Any other broker becomes a pipeline if it is in trouble, or if `listAll`.
void judgeLayout(const ClusterReading& reading, const Reassignments& reassignments, bool listAll, Update& update);

/// By name. Kafka's own topics are left out unless they are in trouble.
QHash<QString, TopicState> topicStates(const ClusterReading& reading, const Reassignments& reassignments,
                                       const PartitionLogs& logs);

} // namespace hw::kafka
