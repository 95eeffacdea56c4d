#pragma once

#include "models/clients/pgwire/sql_client.h"
#include "models/clients/prometheus/prometheus_api.h"
#include "models/source/system.h"

/// A CockroachDB source's keys, read and checked.
namespace hw::cockroach {

struct Settings {
    /// The console's port. It has no address if the source gives none.
    Connection console;
    bool timeoutIsExplicit = false;
    QList<QUrl> nodes;
    std::optional<SqlConnection> sqlPort;
    /// The virtual cluster. Empty for the one that the server gives unasked.
    QString cluster;
    std::optional<prometheus::Settings> prometheus;
    /// CockroachDB Cloud's export of metrics, for each region.
    QList<Connection> exports;
    Duration latencyTarget = 10min;
};

Result<Settings> readSettings(const WatchContext& context);
QList<Field> keyTable();

} // namespace hw::cockroach
