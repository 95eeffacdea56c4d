#pragma once

#include "models/core/finding.h"

/// Shell commands for Kafka Connect's REST API. Each reads the connector's status first and changes nothing unless
/// the trouble is still there, so it can be run twice. `CONNECT_AUTH` (user:password) or `CONNECT_TOKEN` logs in.
namespace hw::debezium {

/// With no `connectUrl`, the command takes it from `CONNECT_URL`.
Command resumeCommand(const QString& connectUrl, const QString& connectName);
Command restartCommand(const QString& connectUrl, const QString& connectName);
/// These two need Kafka 3.8, which can change one setting without being sent the passwords again.
Command newSnapshotCommand(const QString& connectUrl, const QString& connectName);
Command resumeWithSnapshotCommand(const QString& connectUrl, const QString& connectName);

} // namespace hw::debezium
