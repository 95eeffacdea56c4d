#pragma once

#include "models/source/system.h"

/// Setting a Debezium source up from Kafka Connect's address.
namespace hw::debezium {

std::optional<Recognition> recogniseConnect(const Glimpse& seen);
/// Kafka, with the topics that most of the connectors name, and the workers' JMX.
QList<Offer> offersOfConnect(const Update& update);
QString connectVersionIn(const Exchange& exchange);

} // namespace hw::debezium
