#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/hub/allowance.h"

#include <QHash>
#include <QMap>
#include <QUrl>

#include <functional>
#include <memory>
#include <optional>

namespace hw {

/// Serves HTTP/1.1 on any number of ports from one thread of its own. A connection that is waiting costs no thread,
/// and every request is bounded in size and time. This is the only part of Highwater that knows Boost.Beast.
///
/// A connection is a stranger until one of its requests has passed the site's `screen`. Strangers make way for
/// newer ones, so those who are slow or silent cannot keep anyone out.
class HttpServer {
public:
    struct Request {
        QByteArray method;
        /// Only its path and query come from the client.
        QUrl url;
        /// By lower-case name.
        QHash<QByteArray, QByteArray> headers;
        QByteArray body;
        QString peer;
    };
    struct Reply {
        int status = 200;
        QByteArray contentType;
        QByteArray body;
        QHash<QByteArray, QByteArray> headers;
    };
    /// Any thread may call it, once, even after the server has gone.
    using Respond = std::function<void(const Reply&)>;

    /// Both are called on the server's thread, so they must not block.
    struct Site {
        /// Sees a request before its body is read. If it gives a reply, that ends the connection.
        std::function<std::optional<Reply>(const Request&)> screen;
        std::function<void(const Request&, const Respond&)> answer;
    };
    struct Place {
        QString host;
        /// 0 for any that is free.
        quint16 port = 0;
        /// In PEM form. With them it speaks only TLS.
        QString certFile;
        QString keyFile;
        /// Without this or TLS, it refuses to listen beyond loopback.
        bool behindTlsProxy = false;
    };

    struct Limits {
        std::uint32_t headerBytes = 16 * 1024;
        std::uint32_t bodyBytes = 1024 * 1024;
        /// For a whole request to arrive, counted from the connection's start or its last reply.
        Duration patience = 10s;
        /// For a reply to be taken, and for the site to give one.
        Duration sendingPatience = 60s;
        Duration answerPatience = 10min;
        qsizetype strangers = 256;
        qsizetype admitted = 1024;
        Allowance::Rate newConnections{.eachSecond = 200, .atOnce = 1000};
    };
    struct Figures {
        qsizetype connections = 0;
        qint64 bytesSent = 0;
        QMap<int, qint64> repliesByStatus;
    };

    explicit HttpServer(const Limits& limits);
    /// Closes every connection. No site is called after it.
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    /// Gives the port.
    Result<quint16> listen(const Place& place, const Site& site);
    /// The same on a free port of 127.0.0.1, for a site that lets anyone in and answers at once.
    Result<quint16> listenOnLoopback(const std::function<Reply(const Request&)>& handler);
    Figures figures() const;

private:
    struct Loop;

    std::unique_ptr<Loop> m_loop;
};

} // namespace hw
