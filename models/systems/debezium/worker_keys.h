#pragma once

#include "models/clients/http/connection.h"
#include "models/source/system.h"

/// The keys with which a Debezium source names its workers' JMX: `jolokia_url` and `workers`.
namespace hw::debezium {

/// One for each different address. An entry of `workers` inherits the source's login and TLS keys.
Result<QList<Connection>> readWorkers(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets);
Field workersField();

} // namespace hw::debezium
