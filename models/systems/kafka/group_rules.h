#pragma once

#include "models/systems/kafka/group_state.h"

namespace hw::kafka {

/// Adds the conditions of the group that the Update knows as `id`.
void judgeGroup(const GroupView& view, const QString& id, Update& update);

} // namespace hw::kafka
