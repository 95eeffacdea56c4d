#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// Corrects what the findings advise for a connector that does not run, once its slot is lost, dropped or moved.
/// The usual resume or restart would only fail, and nothing reads a signal. It goes by the summary's transit.
void adviseWithoutSlot(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary,
                       Update& update);

} // namespace hw::debezium
