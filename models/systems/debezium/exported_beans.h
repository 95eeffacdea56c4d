#pragma once

#include "models/clients/http/sieve.h"
#include "models/systems/debezium/jmx_channel.h"

/// A worker's beans, put together again from what the JMX exporter has made of them. It knows the names that come
/// with no rules, and with those of Debezium's examples, Strimzi and Confluent.
namespace hw::debezium {

/// Fails with NotFound if the metrics have nothing of Connect's or Debezium's.
Result<JmxReading> beansInExposition(const QByteArray& text);
Sieve expositionSieve();
/// A regular expression for the names of the series that it reads.
QString exportedNames();

} // namespace hw::debezium
