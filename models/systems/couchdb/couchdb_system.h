#pragma once

#include "models/source/system.h"

namespace hw::couchdb {

/// Sources of type `couchdb`. Its models are a ReplicationTable.
System system();

} // namespace hw::couchdb
