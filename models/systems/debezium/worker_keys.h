#pragma once

#include "models/source/system.h"
#include "models/systems/debezium/jmx_channel.h"

/// The keys with which a Debezium source names its workers' JMX: `jolokia_url`, `metrics_url` and `workers`.
namespace hw::debezium {

/// One for each different address. An entry of `workers` inherits the source's login and TLS keys.
Result<QList<JmxAgent>> readWorkers(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets);
Field workersField();

} // namespace hw::debezium
