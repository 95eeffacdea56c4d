#pragma once

#include "ui/table/data_table.h"

namespace hw::ui {

/// The table of flows, worst first, as the overview and the Flows page show it.
DataTable* makeFlowTable(const ViewContext& context);

} // namespace hw::ui
