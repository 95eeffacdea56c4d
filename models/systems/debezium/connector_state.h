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
};

Assessment assess(const ConnectorView& view);

} // namespace hw::debezium
