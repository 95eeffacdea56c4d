#pragma once

#include "models/clients/http/connection.h"
#include "models/source/keychain_accounts.h"
#include "models/source/system.h"

/// The keys with which any source says how to reach a server and who to be there.
namespace hw {

/// Reads a Connection from `block`, which is the source's own keys or an object within them.
Result<Connection> readConnection(const QJsonObject& block, const QString& urlKey, const SourceConfig& source,
                                  const std::shared_ptr<Secrets>& secrets);

/// The source's `timeout` and `max_reply_mb`.
Result<HttpLimits> readLimits(const SourceConfig& source);

Secret secretInEnvironment(const QString& variable);
Secret secretInFile(const QString& path);

/// The secret that `block` names by `password_env`, `password_file`, `token_env` or `token_file`, or else the
/// keychain's entry for `account`.
Secret readSecret(const QJsonObject& block, const QString& account, const SourceConfig& source,
                  const std::shared_ptr<Secrets>& secrets);

/// The "host:port" entries of a list, or of text that separates them with commas, less any scheme or login.
QStringList serversIn(const QJsonValue& list);

/// The keys for logging in to, and trusting, the servers under `urlKeys`: all that `readConnection` reads besides.
QList<Field> httpLoginFields(const QStringList& urlKeys);
/// The keys that `readSecret` reads.
QList<Field> secretOriginFields();
/// The keys of each entry of a list of servers: its `own`, and those with which it logs in.
QList<Field> entryFields(const QString& list, const QStringList& own);

} // namespace hw
