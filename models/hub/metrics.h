#pragma once

#include "models/board/board.h"
#include "models/hub/http_server.h"

namespace hw::hub {

/// The verdicts and the hub's own figures, in Prometheus's text format.
QByteArray metricsText(const Board& board, const Notices& notices, const HttpServer::Figures& server);

} // namespace hw::hub
