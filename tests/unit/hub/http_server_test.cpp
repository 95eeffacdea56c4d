#include "models/hub/http_server.h"
#include "tests/support/suite.h"

#include <QTcpSocket>

namespace hw::test {

class HttpServerTest : public Suite {
    Q_OBJECT

    static HttpServer::Reply echo(const HttpServer::Request& request) {
        const QString said = request.url.path() + '|' + request.url.query();
        return {.contentType = "text/plain", .body = request.method + '|' + said.toUtf8() + '|' + request.body};
    }
    static void send(QTcpSocket& socket, quint16 port, const QByteArray& bytes) {
        socket.connectToHost(QHostAddress::LocalHost, port);
        socket.write(bytes);
        socket.waitForBytesWritten();
    }
    /// All that the server says before it closes the connection.
    static QByteArray replyTo(quint16 port, const QByteArray& bytes) {
        QTcpSocket socket;
        send(socket, port, bytes);
        if (socket.state() != QTcpSocket::UnconnectedState && !socket.waitForDisconnected(20'000))
            return "the connection was left open after " + bytes;
        return socket.readAll();
    }

private slots:
    void oneConnectionCarriesSeveralRequests() {
        HttpServer server({});
        const QByteArray replies = replyTo(server.listenOnLoopback(echo).value(),
                                           "POST //a%2Fb?c=d HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody"
                                           "HEAD /unsent HTTP/1.1\r\n\r\n"
                                           "GET /last HTTP/1.1\r\nConnection: close\r\n\r\n");
        QCOMPARE(replies.count("HTTP/1.1 200 OK\r\n"), 3);
        HW_CONTAINS(replies, "\r\n\r\nPOST|//a/b|c=d|body");
        QVERIFY(!replies.contains("unsent"));
        QVERIFY(replies.endsWith("\r\n\r\nGET|/last||"));
    }

    void aRequestThatIsMalformedOrTooLargeReachesNoHandler() {
        std::atomic<int> handled = 0;
        HttpServer server({.headerBytes = 200, .bodyBytes = 10});
        const auto count = [&handled](const HttpServer::Request& request) {
            ++handled;
            return echo(request);
        };
        const quint16 port = server.listenOnLoopback(count).value();
        const QList<std::pair<QByteArray, QString>> cases{
            {"nonsense\r\n\r\n", "HTTP/1.1 400 "},
            {"GET elsewhere HTTP/1.1\r\n\r\n", "HTTP/1.1 400 "},
            {"GET / HTTP/1.1\r\nLong: " + QByteArray(400, 'a'), "HTTP/1.1 431 "},
            {"POST / HTTP/1.1\r\nContent-Length: 11\r\n\r\n0123456789a", "HTTP/1.1 413 "},
            {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nb\r\n0123456789a\r\n0\r\n\r\n",
             "HTTP/1.1 413 "}};
        for (const auto& [request, status] : cases) {
            const QByteArray reply = replyTo(port, request);
            HW_CONTAINS(reply, status);
        }
        QCOMPARE(handled.load(), 0);
    }

    void strangersMakeWayAndAreRefusedBeforeTheirBodyIsRead() {
        HttpServer server({.patience = 60s, .strangers = 4, .admitted = 1});
        const auto screen = [](const HttpServer::Request& request) {
            return request.headers.contains("pass") ? std::nullopt
                                                    : std::optional(HttpServer::Reply{.status = 401});
        };
        const auto answer = [](const HttpServer::Request& request, const HttpServer::Respond& respond) {
            respond(echo(request));
        };
        const quint16 port = server.listen({.host = "127.0.0.1"}, {.screen = screen, .answer = answer}).value();
        QTcpSocket member;
        send(member, port, "GET /first HTTP/1.1\r\nPass: yes\r\n\r\n");
        QVERIFY(member.waitForReadyRead());
        std::array<QTcpSocket, 12> silent;
        for (QTcpSocket& socket : silent)
            send(socket, port, "G");
        QTRY_COMPARE(silent[7].state(), QTcpSocket::UnconnectedState);
        QTRY_COMPARE(server.figures().connections, 5);

        HW_CONTAINS(replyTo(port, "POST / HTTP/1.1\r\nContent-Length: 900000\r\n\r\n"), "HTTP/1.1 401 ");
        HW_CONTAINS(replyTo(port, "GET / HTTP/1.1\r\nPass: yes\r\n\r\n"), "HTTP/1.1 503 ");
        member.write("GET /second HTTP/1.1\r\nPass: yes\r\nConnection: close\r\n\r\n");
        QVERIFY(member.waitForDisconnected());
        QVERIFY(member.readAll().endsWith("GET|/second||"));
    }

    void aClientThatDoesNotTakeItsReplyIsDropped() {
        if (qEnvironmentVariableIsSet("WINEHOMEDIR"))
            QSKIP("Wine 8 keeps a send going after its socket has been closed");
        HttpServer server({.patience = 60s, .sendingPatience = 1s});
        const QByteArray large(qsizetype{64} * 1024 * 1024, 'x');
        const quint16 port =
            server.listenOnLoopback([large](const auto&) { return HttpServer::Reply{.body = large}; }).value();
        QTcpSocket slow;
        slow.setReadBufferSize(1024);
        send(slow, port, "GET / HTTP/1.1\r\n\r\n");
        QTRY_COMPARE(server.figures().repliesByStatus.value(200), 1);
        QTRY_COMPARE_WITH_TIMEOUT(server.figures().connections, 0, 20'000);
        QVERIFY(server.figures().bytesSent < large.size());
    }

    void slowClientsHoldUpNobodyAndAreDropped() {
        HttpServer server({.patience = 3s});
        const quint16 port = server.listenOnLoopback(echo).value();
        std::array<QTcpSocket, 50> slow;
        for (QTcpSocket& socket : slow)
            send(socket, port, "GET / HT");
        QVERIFY(replyTo(port, "GET /prompt HTTP/1.0\r\n\r\n").endsWith("GET|/prompt||"));
        QCOMPARE(slow.back().state(), QTcpSocket::ConnectedState);
        for (const QTcpSocket& socket : slow)
            QTRY_COMPARE_WITH_TIMEOUT(socket.state(), QTcpSocket::UnconnectedState, 20'000);
    }
};

HW_SUITE(HttpServerTest)

} // namespace hw::test

#include "http_server_test.moc"
