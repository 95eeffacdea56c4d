#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/core/secret.h"

#include <QSslConfiguration>
#include <QUrl>

#include <functional>
#include <optional>

namespace hw {

/// How much one request may take.
struct HttpLimits {
    Duration deadline = 10s;
    qint64 replyBytes = qint64{128} * 1024 * 1024; ///< After decompression.
};

/// What lies between Highwater and a server.
struct HttpRoute {
    /// A socks5:// or http:// address. An empty one is no proxy, and without any the system's is used.
    std::optional<QUrl> proxy;
    /// For a sign-in proxy. Each value is looked up for each request.
    QList<std::pair<QByteArray, Secret>> headers;
};

/// All that it takes to talk to one HTTP server.
struct Connection {
    QUrl url;
    QString username;
    /// The password, or with no user name a bearer token. Empty if the server needs neither.
    Secret secret;
    /// Set if there is a custom CA or a client certificate.
    std::optional<QSslConfiguration> tls;
    HttpLimits limits;
    HttpRoute route;
};

/// Trusts `caFile` besides the system's authorities, and presents `certFile` with `keyFile`. Any may be empty.
Result<QSslConfiguration> loadTls(const QString& caFile, const QString& certFile, const QString& keyFile);

} // namespace hw
