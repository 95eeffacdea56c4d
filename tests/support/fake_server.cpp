#include "tests/support/fake_server.h"

#include "models/text/json.h"

#include <QSslServer>
#include <QTimer>

namespace hw::test {

FakeServer::FakeServer(const std::optional<QSslConfiguration>& tls)
    : m_server(tls ? new QSslServer(this) : new QTcpServer(this)), m_tls(tls.has_value()) {
    if (tls)
        qobject_cast<QSslServer*>(m_server)->setSslConfiguration(*tls);
    connect(m_server, &QTcpServer::pendingConnectionAvailable, this, [this] {
        QTcpSocket* socket = m_server->nextPendingConnection();
        connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { serve(socket); });
        connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
        serve(socket);
    });
    // With Qt's 50, the kernel drops connections when several sources poll at once.
    m_server->setListenBacklogSize(1024);
    setListening(true);
}

FakeServer::Reply FakeServer::json(const QJsonValue& value, int status) {
    return {status, compactJson(value), {"Content-Type: application/json"}};
}

QString FakeServer::url() const {
    return QString("%1://127.0.0.1:%2").arg(m_tls ? "https" : "http").arg(m_port);
}

void FakeServer::setListening(bool listening) {
    m_server->close();
    // Qt may have opened more connections than it had requests for, and would be answered on those.
    for (QTcpSocket* socket : m_server->findChildren<QTcpSocket*>())
        socket->abort();
    if (listening && !m_server->listen(QHostAddress::LocalHost, m_port))
        qFatal("cannot listen on port %d", m_port);
    if (listening)
        m_port = m_server->serverPort();
}

qsizetype FakeServer::count(const QByteArray& path) const {
    return std::ranges::count(requests, path, &Request::path);
}

void FakeServer::serve(QTcpSocket* socket) {
    const QByteArray received = socket->peek(socket->bytesAvailable());
    const qsizetype headEnd = received.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    const QList<QByteArray> lines = received.left(headEnd).split('\n');
    Request request{lines[0].split(' ').value(0), lines[0].split(' ').value(1)};
    for (const QByteArray& line : lines.mid(1))
        request.headers.insert(line.left(line.indexOf(':')).toLower(), line.mid(line.indexOf(':') + 1).trimmed());
    request.body = received.mid(headEnd + 4);
    if (request.body.size() < request.headers["content-length"].toInt())
        return;
    socket->readAll();
    requests << request;
    if (resetsConnections)
        socket->abort();
    else
        respond(socket, answer ? answer(request) : Reply{404});
}

void FakeServer::respond(QTcpSocket* socket, const Reply& reply) {
    using enum Reply::Manner;
    if (reply.manner == Reset)
        socket->abort();
    if (reply.manner == Hang || reply.manner == Reset)
        return;
    if (reply.manner == Endless) {
        // It stops when the client does, or after a gigabyte.
        const auto pour = [socket, left = 16'000]() mutable {
            if (socket->bytesToWrite() < 65536 && left-- > 0)
                socket->write(QByteArray(65536, ' '));
        };
        connect(socket, &QTcpSocket::bytesWritten, socket, pour);
        socket->write("HTTP/1.1 200 X\r\nConnection: close\r\n\r\n");
        return;
    }
    const qsizetype length = reply.manner == Whole ? reply.body.size() : reply.body.size() + 1'000'000;
    const auto headers = QList<QByteArray>{"HTTP/1.1 " + QByteArray::number(reply.status) + " X",
                                           "Connection: close", "Content-Length: " + QByteArray::number(length)} +
                         reply.headers;
    socket->write(headers.join("\r\n") + "\r\n\r\n" + reply.body);
    if (reply.manner != Drip) {
        socket->disconnectFromHost();
        return;
    }
    auto* drip = new QTimer(socket);
    connect(drip, &QTimer::timeout, socket, [socket] { socket->write(" "); });
    drip->start(20);
}

} // namespace hw::test
