#pragma once

#include "models/systems/postgres/slot_state.h"

namespace hw::postgres {

void judgeSlot(const SlotView& view, Update& update);

} // namespace hw::postgres
