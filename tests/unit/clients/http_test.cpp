#include "models/clients/http/flooded_sockets.h"
#include "models/clients/http/reply_budget.h"
#include "models/clients/http/session.h"
#include "models/source/connection_keys.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "tests/support/certificate.h"
#include "tests/support/fake_couch.h"
#include "tests/support/flood_server.h"
#include "tests/support/suite.h"

#include <QSslKey>
#include <QTcpSocket>
#include <QThread>

namespace hw::test {

class HttpTest : public Suite {
    Q_OBJECT

    HttpClient http;

    Session sessionFor(const QString& keys) {
        const SourceConfig source{object(keys), path({})};
        return {http, readConnection(source.keys, "url", source, std::make_shared<TypedSecrets>()).value()};
    }
    static QString outcome(Session& session, const QString& path = "/") {
        const auto reply = QCoro::waitFor(session.get(path));
        return reply ? QString::number(reply->status) : reply.error().message;
    }
    /// With a client of its own, as a source has after each change to its settings.
    QString outcome(const QString& keys) {
        HttpClient fresh;
        Session session(fresh, sessionFor(keys).connection());
        return outcome(session);
    }
    QSslConfiguration certificate(const QString& name, const QString& subject) const {
        return writeCertificate(path(name), subject);
    }
    static FakeServer::Reply fine(const FakeServer::Request& /*request*/) { return {200, "{}"}; }

private slots:
    void onlyAConnectionThatHasTakenInTooMuchIsShutDown() {
#ifdef Q_OS_LINUX
        const FloodServer server({.size = 100'000'000});
        const int port = QUrl(server.url()).port();
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(port));
        socket.write("GET / HTTP/1.1\r\n\r\n");
        const auto takesIn = [&socket](qint64 bytes) {
            while (bytes > 0 && socket.waitForReadyRead())
                bytes -= socket.readAll().size();
            return bytes <= 0;
        };
        QVERIFY(takesIn(2'000'000));
        shutFloodedSockets(port + 1, 1'000'000);
        shutFloodedSockets(port, 90'000'000);
        QVERIFY(takesIn(40'000'000));
        shutFloodedSockets(port, 1'000'000);
        QVERIFY(!takesIn(40'000'000));
#else
        QSKIP("only Linux counts what a socket has taken in");
#endif
    }

    void readsAddressesAsPeopleTypeThem() {
        QCOMPARE(parseAddress(" couch.example.com:5984/ ")->url.toString(), "http://couch.example.com:5984");
        QCOMPARE(parseAddress("HTTPS://me:p@s+s%@host/base/")->password, "p@s+s%");
        QCOMPARE(parseAddress("http://me:a%40b@host")->password, "a@b");
        QVERIFY(!parseAddress("ftp://host"));
        QVERIFY(!parseAddress("http://"));
        QCOMPARE(below(QUrl("http://h"), '/' + escaped("team/a+b")).toEncoded(), "http://h/team%2Fa%2Bb");
    }

    void credentialsFollowARedirectOnlyWithinTheirOrigin() {
        FakeServer home;
        FakeServer other;
        other.answer = fine;
        home.answer = [&](const FakeServer::Request& request) {
            return request.path() == "/there"
                       ? fine(request)
                       : FakeServer::Reply{
                             307,
                             {},
                             {"Location: " + (request.path() == "/away" ? other.url().toLatin1() : "/there")}};
        };
        Session session = sessionFor("{'url': '" + home.url().replace("//", "//me:secret@") + "'}");
        QCOMPARE(outcome(session, "/here"), "200");
        QCOMPARE(home.requests.last().headers["authorization"], "Basic " + QByteArray("me:secret").toBase64());
        HW_CONTAINS(outcome(session, "/away"), "redirects to " + other.url());
        QVERIFY(other.requests.isEmpty());
    }

    void aRefusedSecretIsSentOnceUntilItChanges() {
        FakeServer server;
        server.answer = [](const FakeServer::Request& request) {
            return FakeServer::Reply{request.headers["authorization"] == "Bearer right" ? 200 : 401};
        };
        write("token", "wrong\n");
        Session session = sessionFor("{'url': '" + server.url() + "', 'token_file': 'token'}");
        auto alongside = session.get("/");
        HW_CONTAINS(outcome(session), "refused the token");
        QVERIFY(!QCoro::waitFor(std::move(alongside)));
        QCOMPARE(server.requests.size(), 1);
        write("token", "right\r\n");
        QCOMPARE(outcome(session), "200");
    }

    void theSizeCapCountsDecompressedBytes() {
        FakeServer server;
        const QByteArray packed = gzipped(QByteArray(30'000'000, 'a'));
        server.answer = [&](const auto&) { return FakeServer::Reply{200, packed, {"Content-Encoding: gzip"}}; };
        Session generous = sessionFor("{'url': '" + server.url() + "'}");
        QCOMPARE(QCoro::waitFor(generous.get("/")).value().body.size(), 30'000'000);
        HW_CONTAINS(outcome("{'url': '" + server.url() + "', 'max_reply_mb': 2}"), "larger than 2 MB");
    }

    void aCompressedReplyIsWholeOrRefused() {
        FakeServer server;
        const QByteArray large = QByteArray("one line\n").repeated(100'000);
        const QByteArray packed = gzipped(large) + gzipped("the end\n");
        FakeServer::Reply reply{200, packed, {"Content-Encoding: GZIP"}};
        server.answer = [&](const auto&) { return reply; };
        Session session = sessionFor("{'url': '" + server.url() + "'}");
        QCOMPARE(QCoro::waitFor(session.get("/")).value().body, large + "the end\n");
        QCOMPARE(server.requests.last().headers["accept-encoding"], "gzip");

        for (const QByteArray& broken :
             {packed.left(packed.size() / 2), packed.chopped(1), packed.left(3), large}) {
            reply.body = broken;
            HW_CONTAINS(outcome(session), "cut short or damaged");
        }
        reply.headers = {"Content-Encoding: br"};
        HW_CONTAINS(outcome(session), "in the encoding br");
        reply.status = 502;
        QCOMPARE(outcome(session), "502");
    }

    void aServerCannotSendFasterThanItsReplyIsRead_data() {
        QTest::addColumn<QByteArray>("contentType");
        QTest::addColumn<int>("status");
        QTest::newRow("GET") << QByteArray() << 200;
        QTest::newRow("POST") << QByteArray("application/json") << 200;
        QTest::newRow("POST that fails") << QByteArray("application/json") << 500;
    }
    void aServerCannotSendFasterThanItsReplyIsRead() {
        QFETCH(QByteArray, contentType);
        QFETCH(int, status);
        constexpr qint64 megabyte = ReplyBudget::megabyte;
        FloodServer server({.status = status, .size = 200 * megabyte});
        HttpRequest request{QUrl(server.url()), contentType, "{}"};
        request.limits = {.deadline = 60s, .replyBytes = 4 * megabyte};
        qint64 sentMeanwhile = 0;
        // This stands for a process that gets no CPU once the reply has begun.
        request.sift = [&](QByteArrayView /*piece*/, QByteArray& /*kept*/) {
            while (sentMeanwhile != server.sent()) {
                sentMeanwhile = server.sent();
                QThread::msleep(300);
            }
        };
        const auto reply = QCoro::waitFor(http.send(request));
        QVERIFY(!reply);
        HW_CONTAINS(reply.error().message, "larger than 4 MB");
        // The system's own socket buffers take several megabytes.
        QVERIFY2(server.sent() < 60 * megabyte, qPrintable(QString::number(server.sent())));
    }

    void timeThatAnotherSourceTakesIsNotHeldAgainstTheServer() {
        FakeServer server;
        server.answer = [](const FakeServer::Request& request) {
            // The server shares the client's thread, as another source's parser would.
            QThread::msleep(4000);
            return fine(request);
        };
        QCOMPARE(outcome("{'url': '" + server.url() + "', 'timeout': '3s'}"), "200");
    }

    void largeRepliesTakeTurnsAndModestOnesGoOn() {
        ReplyBudget budget({.small = 10, .modest = 100, .pool = 200, .keptForModest = 100});
        ReplyBudget::Claim filler(budget);
        QVERIFY(filler.growTo(210));
        auto leader = std::make_unique<ReplyBudget::Claim>(budget);
        QVERIFY(leader->growTo(5000));

        ReplyBudget::Claim large(budget);
        large.expect(3000);
        QVERIFY(!large.growTo(50));
        auto unknown = std::make_unique<ReplyBudget::Claim>(budget);
        QVERIFY(unknown->growTo(10));
        QVERIFY(!unknown->growTo(11));
        ReplyBudget::Claim modest(budget);
        modest.expect(80);
        QVERIFY(modest.growTo(80));

        leader.reset();
        QVERIFY(!large.growTo(50));
        QVERIFY(unknown->growTo(5000));
        unknown.reset();
        QVERIFY(large.growTo(3000));
    }

    void aPollThatHoldsALargeReplyKeepsTheLeadForItsNext() {
        ReplyBudget budget({.small = 10, .modest = 100, .pool = 200, .keptForModest = 100});
        auto first = std::make_unique<ReplyBudget::Claim>(budget, this);
        auto second = std::make_unique<ReplyBudget::Claim>(budget, this);
        ReplyBudget::Claim anothers(budget);
        QVERIFY(first->growTo(5000));
        QVERIFY(!anothers.growTo(5000));
        QVERIFY(!second->growTo(5000));
        first->finish();
        QVERIFY(!anothers.growTo(5000));
        QVERIFY(second->growTo(5000));
        second.reset();
        QVERIFY(!anothers.growTo(5000));
        first.reset();
        QVERIFY(anothers.growTo(5000));
    }

    void aReplyThatWaitsForMemoryOutlastsItsDeadlineAndSmallOnesDoNotWait() {
        const ReplyBudget::Sizes sizes;
        ReplyBudget::Claim filler(ReplyBudget::ofProcess());
        auto leader = std::make_unique<ReplyBudget::Claim>(ReplyBudget::ofProcess());
        QVERIFY(filler.growTo(sizes.small + sizes.pool) && leader->growTo(sizes.pool));

        const FloodServer large({.size = 4 * ReplyBudget::megabyte});
        Session waiting = sessionFor("{'url': '" + large.url() + "', 'timeout': '3s'}");
        auto held = waiting.get("/");
        FakeServer small;
        small.answer = fine;
        QCOMPARE(outcome("{'url': '" + small.url() + "'}"), "200");
        small.answer = [](const auto&) { return FakeServer::Reply{200, QByteArray(3'000'000, ' ')}; };
        QCOMPARE(outcome("{'url': '" + small.url() + "'}"), "200");

        QCoro::waitFor(http.pause(4s));
        const bool wasHeld = !held.isReady();
        leader.reset();
        const auto reply = QCoro::waitFor(std::move(held));
        QVERIFY(wasHeld);
        QCOMPARE(reply ? QString() : reply.error().message, QString());
        QCOMPARE(reply->body.size(), 4 * ReplyBudget::megabyte);
    }

    void aConnectionIsNotLentToASourceWithOtherCertificates() {
        const FloodServer server({.size = 1, .tls = certificate("kept", "IP:127.0.0.1")});
        Session trusting = sessionFor("{'url': '" + server.url() + "', 'ca_file': 'kept.crt'}");
        QCOMPARE(outcome(trusting), "200");
        HW_CONTAINS(outcome("{'url': '" + server.url() + "'}"), "is not trusted");
        QCOMPARE(outcome(trusting), "200");
    }

    void waitsAsLongAsRetryAfterSays() {
        FakeServer server;
        server.answer = [](const auto&) { return FakeServer::Reply{429, {}, {"Retry-After: 120"}}; };
        Session session = sessionFor("{'url': '" + server.url() + "'}");
        QCOMPARE(outcome(session), "429");
        HW_CONTAINS(outcome(session), "asks for fewer requests");
        QCOMPARE(server.requests.size(), 1);
    }

    void verifiesTheServersCertificate() {
        FakeServer right(certificate("right", "IP:127.0.0.1"));
        FakeServer misnamed(certificate("misnamed", "DNS:other.example"));
        right.answer = misnamed.answer = fine;
        HW_CONTAINS(outcome("{'url': '" + right.url() + "'}"), "is not trusted");
        QCOMPARE(outcome("{'url': '" + right.url() + "', 'ca_file': 'right.crt'}"), "200");
        HW_CONTAINS(outcome("{'url': '" + misnamed.url() + "', 'ca_file': 'misnamed.crt'}"), "another host name");
        QVERIFY(misnamed.requests.isEmpty());
    }

    void presentsAClientCertificate() {
        QSslConfiguration tls = certificate("server", "IP:127.0.0.1");
        tls.setCaCertificates({certificate("client", "DNS:client").localCertificate()});
        tls.setPeerVerifyMode(QSslSocket::VerifyPeer);
        FakeServer server(tls);
        server.answer = fine;
        const QString trusting = "{'url': '" + server.url() + "', 'ca_file': 'server.crt'";
        QVERIFY(outcome(trusting + '}') != "200");
        QCOMPARE(outcome(trusting + ", 'cert_file': 'client.crt', 'key_file': 'client.key'}"), "200");
    }

    void goesThroughTheSystemsProxy() {
#ifndef Q_OS_LINUX
        QSKIP("elsewhere the proxy is a setting of the user's, not a variable");
#endif
        FakeServer proxy;
        proxy.answer = [](const auto&) { return FakeServer::Reply{502, "the proxy was asked"}; };
        const QString workspace = write(
            "proxied.json",
            compactJson(object("{'sources': [{'name': 'c', 'type': 'couchdb', 'url': 'http://couch.invalid'}]}")));
        HW_CONTAINS(highwater({"check", "--workspace", workspace}, {{"http_proxy", proxy.url()}}).out,
                    "the proxy was asked");
        QCOMPARE(proxy.requests.value(0).target, "http://couch.invalid/");
    }
};

HW_SUITE(HttpTest)

} // namespace hw::test

#include "http_test.moc"
