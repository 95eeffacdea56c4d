#pragma once

#include "models/hub/http_server.h"

namespace hw::hub {

HttpServer::Reply replyWith(const QByteArray& contentType, const QByteArray& body);
HttpServer::Reply feedReply(const QByteArray& body);
/// Its body is JSON, with the cause under "error".
HttpServer::Reply refusal(int status, const QString& cause);

} // namespace hw::hub
