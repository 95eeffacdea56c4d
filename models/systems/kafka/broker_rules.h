#pragma once

#include "models/systems/kafka/broker.h"

namespace hw::kafka {

/// Adds the condition of each rule whose figure the broker has, and returns whether that makes it degraded.
/// `aboveSince` remembers, by rule or gauge, since when its figure has been over its limit.
bool judgeBroker(const QString& name, const Broker& broker, const Rules& rules, QHash<QString, Instant>& aboveSince,
                 Update& update);

} // namespace hw::kafka
