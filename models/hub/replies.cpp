#include "models/hub/replies.h"

#include "models/hub/routes.h"
#include "models/text/json.h"

namespace hw::hub {

HttpServer::Reply replyWith(const QByteArray& contentType, const QByteArray& body) {
    return {.contentType = contentType,
            .body = body,
            .headers = {{protocolHeader, QByteArray::number(protocolVersion)}, {"cache-control", "no-store"}}};
}

HttpServer::Reply feedReply(const QByteArray& body) {
    return replyWith("application/octet-stream", body);
}

HttpServer::Reply refusal(int status, const QString& cause) {
    HttpServer::Reply reply = replyWith("application/json", compactJson(QJsonObject{{"error", cause}}) + '\n');
    reply.status = status;
    if (status == 401)
        reply.headers.insert("www-authenticate", "Bearer");
    return reply;
}

} // namespace hw::hub
