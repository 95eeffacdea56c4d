#pragma once

#include "models/clients/pgwire/sql_client.h"
#include "models/source/system.h"

/// The keys with which a source says how to reach a server that speaks PostgreSQL's protocol.
namespace hw {

Result<SqlConnection> readSqlConnection(const SourceConfig& source, const QString& urlKey,
                                        const std::shared_ptr<Secrets>& secrets);

/// The keys for logging in to, and trusting, the server under `urlKey`.
QList<Field> sqlLoginFields(const QString& urlKey);

} // namespace hw
