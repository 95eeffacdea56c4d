#pragma once

#include "models/clients/http/session.h"
#include "models/systems/debezium/connect_status.h"

namespace hw::debezium {

QCoro::Task<Result<ConnectStatuses>> readConnect(Session* session);
/// Reads the reply to `/connectors?expand=status&expand=info`. Nothing if it has another shape.
std::optional<ConnectStatuses> parseConnectors(const QJsonValue& reply);

} // namespace hw::debezium
