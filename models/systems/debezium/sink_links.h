#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// Adds to a sink's verdict what its consumer group shows, or the lack of one.
void sharpenSink(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary);

} // namespace hw::debezium
