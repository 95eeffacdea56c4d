#pragma once

#include "models/clients/http/connection.h"
#include "models/clients/http/sieve.h"

#include <QHash>
#include <QJsonValue>

namespace hw {

/// A GET, or a POST if it has a content type.
struct HttpRequest {
    QUrl url;
    QByteArray contentType;
    QByteArray body;
    QHash<QByteArray, QByteArray> headers;
    std::optional<QSslConfiguration> tls;
    HttpLimits limits;
    HttpRoute route;
    /// If set, the reply's body is what it keeps.
    Sieve sift;
    /// As a webhook's is. The log then names only the server.
    bool urlIsSecret = false;
};

/// A complete answer, whatever its status.
struct HttpReply {
    QString server;
    int status = 0;
    QHash<QByteArray, QByteArray> headers; ///< By lower-case name.
    QByteArray body;
    /// The memory that its JSON may take.
    qint64 largestParsed = HttpLimits().replyBytes;

    bool ok() const { return status >= 200 && status < 300; }
    /// What a status other than 2xx means, with the server's own reason if it gave one.
    Failure failure() const;
    /// The body's JSON, or why the reply is of no use.
    Result<QJsonValue> json() const;
    /// The failure for valid JSON of the wrong shape.
    Failure unexpected(const QString& expected) const;
};

} // namespace hw
