#include "models/hub/http_server.h"

#include "models/core/worker.h"

#include <QFile>
#include <QSysInfo>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <array>
#include <mutex>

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
std::optional<int> refusalFor(beast::error_code error) {
    if (error == http::error::header_limit)
        return 431;
    if (error == http::error::body_limit)
        return 413;
    const bool isAboutHttp = error.category() == make_error_code(http::error::bad_target).category();
    if (isAboutHttp && error != http::error::end_of_stream)
        return 400;
    return std::nullopt;
}

class ClientConnection;

/// What the connections share. It outlives the server for as long as someone holds a `Respond`.
struct Commons {
    explicit Commons(const HttpServer::Limits& given) : limits(given), newConnections(given.newConnections) {}

    const HttpServer::Limits limits;
    /// These three belong to the server's thread. The oldest stranger is first.
    Allowance newConnections;
    QList<ClientConnection*> strangers;
    qsizetype admitted = 0;

    /// It guards the two after it. The context is null once the server has gone.
    std::mutex mutex;
    asio::io_context* context = nullptr;
    HttpServer::Figures figures;
};

/// One client, which is read from and written to in turn. The operation under way owns it, so it closes when one
/// ends and starts no other.
class ClientConnection : public std::enable_shared_from_this<ClientConnection> {
public:
    ClientConnection(Tcp::socket socket, std::shared_ptr<Commons> commons, HttpServer::Site site)
        : m_tcp(std::move(socket)),
          m_wait(m_tcp.get_executor()),
          m_commons(std::move(commons)),
          m_site(std::move(site)) {
        // Otherwise the last piece of a reply can wait 40 ms for an acknowledgement.
        beast::error_code ignored;
        std::ignore = m_tcp.socket().set_option(Tcp::no_delay(true), ignored);
        m_peer = QString::fromStdString(m_tcp.socket().remote_endpoint(ignored).address().to_string());
        if (m_commons->strangers.size() >= m_commons->limits.strangers)
            m_commons->strangers.takeFirst()->m_tcp.close();
        m_commons->strangers << this;
        countConnections(1);
    }
    ~ClientConnection() {
        m_commons->strangers.removeOne(this);
        m_commons->admitted -= m_admitted ? 1 : 0;
        countConnections(-1);
    }
    Q_DISABLE_COPY_MOVE(ClientConnection)

    void begin(asio::ssl::context* tls) {
        m_tcp.expires_after(m_commons->limits.patience);
        if (!tls) {
            readRequest();
            return;
        }
        m_tls.emplace(m_tcp, *tls);
        m_tls->async_handshake(asio::ssl::stream_base::server,
                               [self = shared_from_this()](beast::error_code error) {
                                   if (!error)
                                       self->readRequest();
                               });
    }

private:
    using Step = void (ClientConnection::*)(beast::error_code);

    struct Then {
        std::shared_ptr<ClientConnection> self;
        Step step;

        void operator()(beast::error_code error, size_t /*bytes*/) const { ((*self).*step)(error); }
    };

    Then then(Step step) { return {shared_from_this(), step}; }
    void onStream(const auto& operation) {
        if (m_tls)
            operation(*m_tls);
        else
            operation(m_tcp);
    }
    void countConnections(int change) {
        const std::scoped_lock lock(m_commons->mutex);
        m_commons->figures.connections += change;
    }

    void readRequest() {
        m_parser.emplace();
        m_parser->header_limit(m_commons->limits.headerBytes);
        m_parser->body_limit(m_commons->limits.bodyBytes);
        m_headOnly = false;
        m_keepAlive = false;
        // Beast 1.74 heeds the body's limit only if it is asked for the header by itself.
        onStream([this](auto& stream) {
            http::async_read_header(stream, m_received, *m_parser, then(&ClientConnection::screen));
        });
    }

    void screen(beast::error_code error) {
        if (refused(error))
            return;
        const auto& header = m_parser->get();
        const QByteArray target = bytesOf(header.target());
        if (!target.startsWith('/')) {
            send({.status = 400});
            return;
        }
        m_request = {.method = bytesOf(header.method_string()),
                     .url = QUrl::fromEncoded("http://localhost" + target),
                     .peer = m_peer};
        for (const auto& field : header)
            m_request.headers.insert(bytesOf(field.name_string()).toLower(), bytesOf(field.value()));
        m_headOnly = header.method() == http::verb::head;

        if (const auto reply = m_site.screen(m_request))
            send(*reply);
        else if (!admit())
            send({.status = 503, .contentType = "text/plain", .body = "too many connections"});
        else
            onStream([this](auto& stream) {
                http::async_read(stream, m_received, *m_parser, then(&ClientConnection::ask));
            });
    }

    bool admit() {
        if (!m_admitted && m_commons->admitted < m_commons->limits.admitted) {
            m_admitted = true;
            ++m_commons->admitted;
            m_commons->strangers.removeOne(this);
        }
        return m_admitted;
    }

    bool refused(beast::error_code error) {
        if (const auto status = error ? refusalFor(error) : std::nullopt)
            send({.status = *status});
        return error.failed();
    }

    void ask(beast::error_code error) {
        if (refused(error))
            return;
        m_keepAlive = m_parser->get().keep_alive();
        m_request.body = bytesOf(m_parser->get().body());
        m_parser.reset();
        m_wait.expires_after(m_commons->limits.answerPatience);
        m_wait.async_wait([self = shared_from_this()](beast::error_code /*cancelled*/) {});
        m_site.answer(std::exchange(m_request, {}), responder());
    }

    HttpServer::Respond responder() {
        return [commons = m_commons, waiting = weak_from_this()](const HttpServer::Reply& reply) {
            const std::scoped_lock lock(commons->mutex);
            if (!commons->context)
                return;
            asio::post(*commons->context, [waiting, reply] {
                if (const auto self = waiting.lock(); self && self->m_wait.cancel() > 0)
                    self->send(reply);
            });
        };
    }

    void send(const HttpServer::Reply& reply) {
        m_body = reply.body;
        m_reply = {};
        m_reply.result(static_cast<unsigned>(reply.status));
        m_reply.keep_alive(m_keepAlive);
        if (!reply.contentType.isEmpty())
            m_reply.set(http::field::content_type, reply.contentType.toStdString());
        for (auto header = reply.headers.begin(); header != reply.headers.end(); ++header)
            m_reply.set(header.key().toStdString(), header->toStdString());
        m_reply.content_length(m_body.size());
        if (!m_headOnly)
            m_reply.body() = {m_body.constData(), static_cast<size_t>(m_body.size())};
        {
            const std::scoped_lock lock(m_commons->mutex);
            ++m_commons->figures.repliesByStatus[reply.status];
        }
        m_tcp.expires_after(m_commons->limits.sendingPatience);
        onStream([this](auto& stream) {
            http::async_write(stream, m_reply, [self = shared_from_this()](beast::error_code error, size_t bytes) {
                self->sent(error, bytes);
            });
        });
    }

    void sent(beast::error_code error, size_t bytes) {
        m_body.clear();
        {
            const std::scoped_lock lock(m_commons->mutex);
            m_commons->figures.bytesSent += static_cast<qint64>(bytes);
        }
        if (error)
            return;
        if (m_keepAlive) {
            m_tcp.expires_after(m_commons->limits.patience);
            readRequest();
            return;
        }
        std::ignore = m_tcp.socket().shutdown(Tcp::socket::shutdown_send, error);
        m_tcp.expires_after(1s);
        drain(error);
    }

    /// Closing with bytes unread would reset the connection, and the client might never see the reply.
    void drain(beast::error_code error) {
        constexpr int mostReads = 256;
        if (!error && ++m_drainings <= mostReads)
            m_tcp.async_read_some(asio::buffer(m_unwanted), then(&ClientConnection::drain));
    }

    beast::tcp_stream m_tcp;
    std::optional<asio::ssl::stream<beast::tcp_stream&>> m_tls;
    /// Keeps the connection while the site works on its answer.
    asio::steady_timer m_wait;
    std::shared_ptr<Commons> m_commons;
    HttpServer::Site m_site;
    QString m_peer;
    bool m_admitted = false;

    /// The line that opens a chunk counts against neither limit, so this has its own.
    beast::flat_buffer m_received{size_t{m_commons->limits.headerBytes} + m_commons->limits.bodyBytes};
    std::optional<http::request_parser<http::string_body>> m_parser;
    HttpServer::Request m_request;
    bool m_headOnly = false;
    bool m_keepAlive = false;
    QByteArray m_body;
    http::response<http::span_body<const char>> m_reply;
    std::array<char, 4096> m_unwanted{};
    int m_drainings = 0;
};

/// One port. Like a connection, it is owned by the operation under way.
class PortListener : public std::enable_shared_from_this<PortListener> {
public:
    PortListener(Tcp::acceptor acceptor, std::unique_ptr<asio::ssl::context> tls, std::shared_ptr<Commons> commons,
                 HttpServer::Site site)
        : m_acceptor(std::move(acceptor)),
          m_pause(m_acceptor.get_executor()),
          m_tls(std::move(tls)),
          m_commons(std::move(commons)),
          m_site(std::move(site)) {}

    void accept() {
        if (!m_commons->newConnections.take()) {
            acceptLater();
            return;
        }
        m_acceptor.async_accept([self = shared_from_this()](beast::error_code error, Tcp::socket socket) {
            // With no descriptor to spare, trying again at once would fail again at once.
            if (error) {
                self->acceptLater();
                return;
            }
            std::make_shared<ClientConnection>(std::move(socket), self->m_commons, self->m_site)
                ->begin(self->m_tls.get());
            self->accept();
        });
    }

private:
    void acceptLater() {
        m_pause.expires_after(100ms);
        m_pause.async_wait([self = shared_from_this()](beast::error_code) { self->accept(); });
    }

    Tcp::acceptor m_acceptor;
    asio::steady_timer m_pause;
    std::unique_ptr<asio::ssl::context> m_tls;
    std::shared_ptr<Commons> m_commons;
    HttpServer::Site m_site;
};

/// Null if the place has no certificate.
Result<std::unique_ptr<asio::ssl::context>> tlsFor(const HttpServer::Place& place) {
    if (place.certFile.isEmpty())
        return nullptr;
    auto tls = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server);
    tls->set_options(asio::ssl::context::no_tlsv1 | asio::ssl::context::no_tlsv1_1 | SSL_OP_NO_RENEGOTIATION);
    // OpenSSL would ask for a passphrase on the terminal.
    tls->set_password_callback([](size_t, asio::ssl::context::password_purpose) { return std::string(); });
    for (const QString& path : {place.certFile, place.keyFile}) {
        if (QFile file(path); !file.open(QIODevice::ReadOnly))
            return invalid(QString("cannot read %1: %2").arg(path, file.errorString()));
    }
    beast::error_code error;
    std::ignore = tls->use_certificate_chain_file(place.certFile.toStdString(), error);
    if (error)
        return invalid("there is no certificate in PEM form in " + place.certFile);
    std::ignore = tls->use_private_key_file(place.keyFile.toStdString(), asio::ssl::context::pem, error);
    if (error || SSL_CTX_check_private_key(tls->native_handle()) != 1)
        return invalid(QString("%1 does not hold the key of %2 in PEM form, without a passphrase")
                           .arg(place.keyFile, place.certFile));
    return tls;
}

} // namespace

/// The thread is declared last, so that it has ended before the context destroys the operations under way.
struct HttpServer::Loop {
    std::shared_ptr<Commons> commons;
    asio::io_context context;
    asio::executor_work_guard<asio::io_context::executor_type> keptRunning = asio::make_work_guard(context);
    Worker thread{"http server"};
};

HttpServer::HttpServer(const Limits& limits) : m_loop(std::make_unique<Loop>()) {
    m_loop->commons = std::make_shared<Commons>(limits);
    m_loop->commons->context = &m_loop->context;
    m_loop->thread.post([context = &m_loop->context] { context->run(); });
}

HttpServer::~HttpServer() {
    const std::scoped_lock lock(m_loop->commons->mutex);
    m_loop->commons->context = nullptr;
    m_loop->context.stop();
}

Result<quint16> HttpServer::listen(const Place& place, const Site& site) {
    auto tls = tlsFor(place);
    if (!tls)
        return fail(tls.error());
    try {
        const auto found =
            Tcp::resolver(m_loop->context).resolve(place.host.toStdString(), std::to_string(place.port));
        // Where a name has both kinds of address, more clients can reach the older kind.
        const auto older = std::find_if(found.begin(), found.end(),
                                        [](const auto& each) { return each.endpoint().address().is_v4(); });
        const Tcp::endpoint endpoint = (older == found.end() ? found.begin() : older)->endpoint();
        if (!endpoint.address().is_loopback() && !*tls && !place.behindTlsProxy)
            return invalid(
                QString("%1 can be reached from other machines, so tokens must not travel in the clear: give "
                        "--cert-file and --key-file, or --behind-tls-proxy if a proxy provides TLS")
                    .arg(place.host));
        // Reuse lets a hub start again at once. On Windows it would let two listen on one port, and before a free
        // port is chosen it could get one that is not.
        const bool reuseAddress = QSysInfo::kernelType() != "winnt";
        Tcp::acceptor acceptor(m_loop->context, endpoint, reuseAddress && place.port != 0);
        acceptor.set_option(Tcp::acceptor::reuse_address(reuseAddress));
        const quint16 port = acceptor.local_endpoint().port();
        const auto listener =
            std::make_shared<PortListener>(std::move(acceptor), std::move(*tls), m_loop->commons, site);
        asio::post(m_loop->context, [listener] { listener->accept(); });
        return port;
    } catch (const boost::system::system_error& error) {
        return invalid(QString("cannot listen on port %1 of %2: %3")
                           .arg(QString::number(place.port), place.host,
                                QString::fromLocal8Bit(error.code().message().c_str())));
    }
}

Result<quint16> HttpServer::listenOnLoopback(const std::function<Reply(const Request&)>& handler) {
    return listen(
        {.host = "127.0.0.1"},
        {.screen = [](const Request& /*request*/) { return std::optional<Reply>(); },
         .answer = [handler](const Request& request, const Respond& respond) { respond(handler(request)); }});
}

HttpServer::Figures HttpServer::figures() const {
    const std::scoped_lock lock(m_loop->commons->mutex);
    return m_loop->commons->figures;
}

} // namespace hw
