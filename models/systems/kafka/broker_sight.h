#pragma once

#include "models/systems/kafka/broker.h"
#include "models/systems/kafka/broker_reading.h"

/// What could and could not be seen of a cluster's brokers.
namespace hw::kafka {

/// Makes the summary ok with its evidence and blind spots, or unknown with the reason and what would settle it.
/// `everReported` has the counts of dead threads that the broker has reported at any time.
void describeSight(const BrokerReading& reading, const Broker& broker, const QStringList& everReported,
                   PipelineSummary& summary);

/// Says which brokers could not be read, and what none of the others shows. `doubts` are Prometheus's.
void addUnreadBrokers(const QList<BrokerReading>& brokers, const QStringList& doubts, Update& update);

} // namespace hw::kafka
