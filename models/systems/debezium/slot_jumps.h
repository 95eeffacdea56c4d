#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// Judges whether the connector's slot may begin after the last change that it delivered, because it was given
/// another slot or its own was advanced. Its omissions must be judged first.
void judgeSlotJump(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary, Update& update);

} // namespace hw::debezium
