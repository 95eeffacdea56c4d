#pragma once

#include "models/systems/debezium/connector_faults.h"

namespace hw::debezium {

/// A connector's summary, and what its rules need to know of how that was reached.
struct Assessment {
    PipelineSummary summary;
    std::optional<Fault> fault;
    /// It has no fault, and nothing leaves its delivery in doubt.
    bool sound = false;
    /// It is unknown because a part of the source could not be read.
    bool hidden = false;
    /// It is taking a snapshot during which it does not stream.
    bool inPlaceOfStreaming = false;
};

/// Blind spots that watching its slot or its consumer group removes.
inline constexpr auto idleOrHungSpot =
    "Idle tables and a hung connection to PostgreSQL look alike. Add that server as a source; or set "
    "heartbeat.interval.ms, and a heartbeat.action.query that writes to a published table.";
inline constexpr auto idleOrHungForNowSpot =
    "Idle tables and a hung connection to PostgreSQL look alike for some minutes. Check with --for 6m.";
inline constexpr auto engineIdleOrHungSpot = "Idle tables and a hung connection to PostgreSQL look alike. Add that "
                                             "server as a source, with a login that has pg_monitor.";
QString unwatchedGroupSpot(const QString& group);

Assessment assess(const ConnectorView& view);

} // namespace hw::debezium
