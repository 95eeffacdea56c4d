#pragma once

#include "models/systems/couchdb/job_state.h"

namespace hw::couchdb {

/// Adds the condition of each rule that can be judged for this job. Those that hold share one instruction.
void judgeJob(const JobView& view, Update& update);

} // namespace hw::couchdb
