#pragma once

#include "models/source/system.h"

namespace hw {
class SqlRowClient;
struct SqlConnection;
} // namespace hw

namespace hw::cockroach {

using Connector = std::function<std::unique_ptr<SqlRowClient>(HttpClient&, const SqlConnection&)>;

/// CockroachDB's changefeeds. `connect` makes the client of each source that has a `sql_url`.
System system(const Connector& connect);

} // namespace hw::cockroach
