#pragma once

#include "models/core/marks.h"
#include "models/systems/debezium/delivery.h"

namespace hw::debezium {

/// Up to when a connector's own figures prove that it has delivered every change.
///
/// That it is connected and has nothing to send proves nothing about the present, since a connection that hangs
/// looks the same. Only the time of a change that Kafka has taken counts, or what the database's side shows.
class Completion {
public:
    /// `began` is from before the workers were read.
    void follow(const Sighting& sighting, const Delivery& delivery, Instant began);

    /// By the database's clock.
    std::optional<Instant> passedUpTo;
    /// Kafka has taken all that the connector had received by then.
    std::optional<Instant> clearedAt;
    /// Records a second that Kafka takes.
    std::optional<double> rate;

private:
    void followIntake(const Sighting& sighting, const Delivery& delivery, Instant began);

    /// At each poll: how many records it had taken in, and the time in milliseconds of the last event it had read.
    Marks m_intake;
    Marks m_lastEvents;
    Trend m_written;
};

} // namespace hw::debezium
