#pragma once

#include "models/clients/http/connection.h"
#include "models/source/field.h"
#include "models/source/source_config.h"

/// The keys that say what lies between Highwater and an HTTP server: a proxy, and the headers of a sign-in proxy.
namespace hw {

/// `block` is the source's own keys or an object within them. It has the source's proxy unless it names another,
/// but never the source's headers, which may be secrets of another server's.
Result<HttpRoute> readRoute(const QJsonObject& block, const SourceConfig& source);
QList<Field> routeFields();

} // namespace hw
