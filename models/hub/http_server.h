#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"

#include <QUrl>

#include <functional>
#include <memory>

namespace hw {

/// Serves HTTP/1.1 on any number of ports from one thread of its own. A connection that is waiting costs no thread,
/// and every request is bounded in size and time. This is the only part of Highwater that knows Boost.Beast.
class HttpServer {
public:
    struct Request {
        QByteArray method;
        /// Only its path and query come from the client.
        QUrl url;
        QByteArray body;
    };
    struct Reply {
        int status = 200;
        QByteArray contentType;
        QByteArray body;
    };
    /// Called on the server's thread, so it must not block.
    using Handler = std::function<Reply(const Request&)>;

    struct Limits {
        std::uint32_t headerBytes = 16 * 1024;
        std::uint32_t bodyBytes = 1024 * 1024;
        /// For a whole request to arrive, counted from the connection's start or its last reply, and again for a
        /// reply to be taken.
        Duration patience = 30s;
    };

    explicit HttpServer(const Limits& limits);
    /// Closes every connection. No handler runs after it.
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    /// Listens on a free port of 127.0.0.1, and returns that port.
    Result<quint16> listenOnLoopback(const Handler& handler);

private:
    struct Loop;

    Limits m_limits;
    std::unique_ptr<Loop> m_loop;
};

} // namespace hw
