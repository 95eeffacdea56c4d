#pragma once

#include "models/source/system.h"

namespace hw {
class SqlClient;
struct SqlConnection;
} // namespace hw

namespace hw::postgres {

using Connector = std::function<std::unique_ptr<SqlClient>(HttpClient&, const SqlConnection&)>;

/// PostgreSQL's logical replication slots. `connect` makes the client of each source.
System system(const Connector& connect);

} // namespace hw::postgres
