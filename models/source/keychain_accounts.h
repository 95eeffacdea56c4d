#pragma once

#include "models/source/field.h"
#include "models/source/source_config.h"

namespace hw {

/// The keychain entry for the login in `block`. It names the server, so that editing a source's address never sends
/// the old password to the new one.
QString keychainAccount(const QString& sourceId, const QJsonObject& block, const QString& addressKey);
/// One for each address that the password field is for and the source has.
QStringList keychainAccounts(const SourceConfig& source, const Field& password);

} // namespace hw
