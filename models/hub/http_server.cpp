#include "models/hub/http_server.h"

#include "models/core/worker.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <optional>

namespace hw {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Tcp = asio::ip::tcp;

QByteArray bytesOf(beast::string_view text) {
    return {text.data(), static_cast<qsizetype>(text.size())};
}

/// The status that tells a client why its request could not be read. Nothing if there is nobody left to tell.
std::optional<http::status> refusalFor(beast::error_code error) {
    if (error == http::error::header_limit)
        return http::status::request_header_fields_too_large;
    if (error == http::error::body_limit)
        return http::status::payload_too_large;
    const bool isAboutHttp = error.category() == make_error_code(http::error::bad_target).category();
    if (isAboutHttp && error != http::error::end_of_stream)
        return http::status::bad_request;
    return std::nullopt;
}

/// One client, which is read from and written to in turn. The operation under way owns it, so it closes when one
/// ends and starts no other.
class ClientConnection : public std::enable_shared_from_this<ClientConnection> {
public:
    ClientConnection(Tcp::socket socket, const HttpServer::Limits& limits, HttpServer::Handler handler)
        : m_stream(std::move(socket)), m_limits(limits), m_handler(std::move(handler)) {
        // Otherwise the last piece of a reply can wait 40 ms for an acknowledgement.
        beast::error_code ignored;
        std::ignore = m_stream.socket().set_option(Tcp::no_delay(true), ignored);
    }

    void readRequest() {
        m_parser.emplace();
        m_parser->header_limit(m_limits.headerBytes);
        m_parser->body_limit(m_limits.bodyBytes);
        m_stream.expires_after(m_limits.patience);
        // Beast 1.74 heeds the body's limit only if it is asked for the header by itself.
        http::async_read_header(
            m_stream, m_received, *m_parser,
            [self = shared_from_this()](beast::error_code error, size_t) { self->readBody(error); });
    }

private:
    void readBody(beast::error_code headerError) {
        if (headerError) {
            answer(headerError);
            return;
        }
        http::async_read(m_stream, m_received, *m_parser,
                         [self = shared_from_this()](beast::error_code error, size_t) { self->answer(error); });
    }

    void answer(beast::error_code error) {
        if (error) {
            if (const auto status = refusalFor(error))
                refuse(*status);
            return;
        }
        const http::request<http::string_body>& request = m_parser->get();
        const QByteArray target = bytesOf(request.target());
        if (!target.startsWith('/')) {
            refuse(http::status::bad_request);
            return;
        }
        const HttpServer::Reply reply = m_handler({.method = bytesOf(request.method_string()),
                                                   .url = QUrl::fromEncoded("http://localhost" + target),
                                                   .body = bytesOf(request.body())});
        m_reply = {};
        m_reply.version(request.version());
        m_reply.result(static_cast<unsigned>(reply.status));
        m_reply.keep_alive(request.keep_alive());
        m_reply.set(http::field::content_type, reply.contentType.toStdString());
        m_reply.content_length(reply.body.size());
        if (request.method() != http::verb::head)
            m_reply.body() = reply.body.toStdString();
        writeReply();
    }

    void refuse(http::status status) {
        m_reply = {};
        m_reply.result(status);
        m_reply.keep_alive(false);
        m_reply.content_length(0);
        writeReply();
    }

    void writeReply() {
        m_stream.expires_after(m_limits.patience);
        http::async_write(m_stream, m_reply, [self = shared_from_this()](beast::error_code error, size_t) {
            if (!error && self->m_reply.keep_alive())
                self->readRequest();
        });
    }

    beast::tcp_stream m_stream;
    HttpServer::Limits m_limits;
    HttpServer::Handler m_handler;
    /// The line that opens a chunk counts against neither limit, so this has its own.
    beast::flat_buffer m_received{size_t{m_limits.headerBytes} + m_limits.bodyBytes};
    std::optional<http::request_parser<http::string_body>> m_parser;
    http::response<http::string_body> m_reply;
};

/// One port. Like a connection, it is owned by the operation under way.
class PortListener : public std::enable_shared_from_this<PortListener> {
public:
    PortListener(Tcp::acceptor acceptor, const HttpServer::Limits& limits, HttpServer::Handler handler)
        : m_acceptor(std::move(acceptor)),
          m_pause(m_acceptor.get_executor()),
          m_limits(limits),
          m_handler(std::move(handler)) {}

    void accept() {
        m_acceptor.async_accept([self = shared_from_this()](beast::error_code error, Tcp::socket socket) {
            if (error) {
                self->acceptLater();
                return;
            }
            std::make_shared<ClientConnection>(std::move(socket), self->m_limits, self->m_handler)->readRequest();
            self->accept();
        });
    }

private:
    /// With no descriptor to spare, trying again at once would fail again at once.
    void acceptLater() {
        m_pause.expires_after(100ms);
        m_pause.async_wait([self = shared_from_this()](beast::error_code) { self->accept(); });
    }

    Tcp::acceptor m_acceptor;
    asio::steady_timer m_pause;
    HttpServer::Limits m_limits;
    HttpServer::Handler m_handler;
};

} // namespace

/// The thread is declared last, so that it has ended before the context destroys the operations under way.
struct HttpServer::Loop {
    asio::io_context context;
    asio::executor_work_guard<asio::io_context::executor_type> keptRunning = asio::make_work_guard(context);
    Worker thread{"http server"};
};

HttpServer::HttpServer(const Limits& limits) : m_limits(limits), m_loop(std::make_unique<Loop>()) {
    m_loop->thread.post([context = &m_loop->context] { context->run(); });
}

HttpServer::~HttpServer() {
    m_loop->context.stop();
}

Result<quint16> HttpServer::listenOnLoopback(const Handler& handler) {
    try {
        constexpr bool reuseAddress = false;
        Tcp::acceptor acceptor(m_loop->context, {asio::ip::address_v4::loopback(), 0}, reuseAddress);
        const quint16 port = acceptor.local_endpoint().port();
        const auto listener = std::make_shared<PortListener>(std::move(acceptor), m_limits, handler);
        asio::post(m_loop->context, [listener] { listener->accept(); });
        return port;
    } catch (const boost::system::system_error& error) {
        return invalid("cannot listen on 127.0.0.1: " + QString::fromLocal8Bit(error.what()));
    }
}

} // namespace hw
