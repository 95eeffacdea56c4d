#include "models/clients/http/session.h"
#include "models/clients/kafka/topic_reader.h"
#include "tests/support/fake_server.h"
#include "tests/support/suite.h"

#include <QTcpSocket>
#include <QThread>
#include <QtEndian>

namespace hw::test {

class LoginTest : public Suite {
    Q_OBJECT

    /// A server that takes or refuses the one password, and a client of it that asks every 10 s.
    struct Guest {
        Clock clock;
        FakeServer server;
        HttpClient http;
        bool refusing = false;
        Session session{http,
                        {.url = QUrl(server.url()), .username = "me", .secret = [] { return QString("pw"); }}};

        Guest() {
            clock.hold(fromUnixMs(1'790'000'000'000));
            http.setClock(clock);
            server.answer = [this](const auto&) { return FakeServer::Reply{refusing ? 401 : 200, "{}"}; };
        }
        bool ask() { return QCoro::waitFor(session.get("/")).has_value(); }
        /// The seconds at which the password was sent.
        QList<int> triesWithin(Duration span) {
            QList<int> seconds;
            for (int second = 0; 1s * second <= span; second += 10) {
                server.requests.clear();
                ask();
                if (!server.requests.isEmpty())
                    seconds << second;
                clock.advance(10s);
            }
            return seconds;
        }
    };

    /// A Kafka broker that says which requests it takes, and closes the connection when the login begins.
    class HangingUpBroker : public QThread {
    public:
        HangingUpBroker() {
            start();
            while (port == 0)
                QThread::yieldCurrentThread();
        }
        ~HangingUpBroker() override {
            requestInterruption();
            wait();
        }

        std::atomic<quint16> port = 0;
        std::atomic<int> logins = 0;

    protected:
        void run() override {
            QTcpServer server;
            server.listen(QHostAddress::LocalHost);
            port = server.serverPort();
            while (!isInterruptionRequested()) {
                if (server.waitForNewConnection(50))
                    serve(*std::unique_ptr<QTcpSocket>(server.nextPendingConnection()));
            }
        }

    private:
        void serve(QTcpSocket& socket) {
            constexpr qint16 apiVersions = 18;
            while (socket.waitForReadyRead(5000)) {
                const QByteArray request = socket.readAll();
                if (request.size() < 12 || qFromBigEndian<qint16>(request.constData() + 4) != apiVersions) {
                    ++logins;
                    return;
                }
                // No error, then versions 0 to 1 of Metadata, SaslHandshake, ApiVersions and SaslAuthenticate.
                socket.write(QByteArray::fromHex("00000028") + request.mid(8, 4) +
                             QByteArray::fromHex("0000 05 00030000000100 00110000000100 00120000000300 "
                                                 "00240000000100 00000000 00"));
                socket.waitForBytesWritten(5000);
            }
        }
    };

private slots:
    void aPasswordThatHadWorkedIsTriedSoonAndThenLessOften() {
        Guest guest;
        QVERIFY(guest.ask());
        guest.refusing = true;
        QCOMPARE(guest.triesWithin(1h), QList({0, 30, 150, 630, 2430}));
    }

    void aPassingRefusalHealsWithNobodyThere() {
        Guest guest;
        for (int refusal = 0; refusal < 3; ++refusal) {
            QVERIFY(guest.ask());
            guest.refusing = true;
            QVERIFY(!guest.ask());
            guest.refusing = false;
            guest.clock.advance(30s);
        }
        QVERIFY(guest.ask());
    }

    void aPasswordThatNeverWorkedIsTriedRarelyUnlessAPersonAsks() {
        Guest guest;
        guest.refusing = true;
        QCOMPARE(guest.triesWithin(1h), QList({0, 600, 2400}));
        HW_CONTAINS(QCoro::waitFor(guest.session.get("/")).error().message, "It is tried again at 15:23:20 UTC");
        guest.refusing = false;
        guest.session.retryRefusedPassword();
        QVERIFY(guest.ask());
    }

    void aBrokerThatHangsUpDuringTheLoginHasNotRefusedIt() {
        HangingUpBroker broker;
        HttpClient waits;
        TopicReader reader(waits,
                           {.bootstrap = QString("127.0.0.1:%1").arg(broker.port.load()),
                            .properties = {{"security.protocol", "sasl_plaintext"},
                                           {"sasl.mechanisms", "PLAIN"},
                                           {"sasl.username", "me"}},
                            .password = [] { return QString("pw"); },
                            .deadline = 3s},
                           {.topic = "t"});
        for (int read = 1; read <= 2; ++read) {
            const auto batch = QCoro::waitFor(reader.read());
            QVERIFY(!batch);
            QVERIFY2(batch.error().kind == Failure::Kind::Unreachable, qPrintable(batch.error().message));
            QVERIFY(broker.logins >= read);
        }
    }
};

HW_SUITE(LoginTest)

} // namespace hw::test

#include "login_test.moc"
