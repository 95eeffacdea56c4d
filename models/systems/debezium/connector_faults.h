#pragma once

#include "models/systems/debezium/connector_view.h"

namespace hw::debezium {

/// The one thing that keeps a connector from delivering, or from keeping up.
struct Fault {
    enum class Kind : std::uint8_t { Failed, Paused, NotRunning, Stalled, FallingBehind };

    Kind kind = Kind::Failed;
    Diagnosis diagnosis;
    Instant since;
    /// How long it may last before it is a finding, and whether it has.
    Duration limit{};
    bool due = false;
    /// Its database cannot give it the changes since its last delivery.
    bool lostPosition = false;
};

/// The first of the kinds that holds.
std::optional<Fault> faultOf(const ConnectorView& view);
std::optional<Diagnosis> droppedRecords(const ConnectorView& view);

} // namespace hw::debezium
