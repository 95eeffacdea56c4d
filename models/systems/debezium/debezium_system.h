#pragma once

#include "models/clients/kafka/topic_reader.h"
#include "models/source/system.h"

namespace hw::debezium {

/// Sources of type `debezium`. Its models are SnapshotModels.
System system(const OpenTopic& open = openTopic);

} // namespace hw::debezium
