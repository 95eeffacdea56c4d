#include "tests/support/fake_brokers.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace hw::test {

/// `--verbose` says what the program did, and never a secret.
class VerboseTest : public Suite {
    Q_OBJECT

    static bool hasLine(const QByteArray& log, const QString& pattern) {
        return QString::fromUtf8(log).contains(QRegularExpression(pattern));
    }

private slots:
    void itNamesEachRequestFindingAndDeliveryButNoSecret() {
        FakeBrokers kafka;
        FakeCouch couch;
        FakeServer hook;
        kafka.brokers[0].deadFetchers = 1;
        couch.password = "k7-Couch/Secret";
        hook.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
        const QJsonObject server{{"name", "couch"},
                                 {"type", "couchdb"},
                                 {"url", couch.url()},
                                 {"username", "admin"},
                                 {"password_env", "COUCH_PASSWORD"}};
        const QJsonObject alerts{{"webhook_url", hook.url() + "/hooks/T0kenInThePath?key=T0kenInTheQuery"}};
        const QString workspace =
            write("verbose.json",
                  workspaceOf({kafka.source(), server}, {{"poll_interval", "200ms"}, {"alerts", alerts}}));
        const Run recorded = highwater(
            {"record", "--verbose", "--workspace", workspace, "--output", path("verbose.highwater"), "--for", "3s"},
            {{"COUCH_PASSWORD", couch.password}});

        QCOMPARE(recorded.code, 0);
        QCOMPARE(hook.requests.size(), 1);
        for (const QString& line : {"requests: POST " + couch.url() + R"(/_session took \d+ ms: HTTP 200)",
                                    "requests: GET " + couch.url() + R"(/_scheduler/jobs\S* took \d+ ms: HTTP 200)",
                                    "requests: POST " + hook.url() + R"(/… took \d+ ms: HTTP 200)",
                                    QString("sources: couch is read in full"),
                                    QString("findings: broker.dead_fetcher on kafka/1 opened as critical"),
                                    QString("alerts: .* took 1 alert")})
            QVERIFY2(hasLine(recorded.err, line), qPrintable(line + '\n' + recorded.err));
        for (const char* secret : {"k7-Couch", "T0ken", "AuthSession"})
            QVERIFY2(!recorded.err.contains(secret), secret);
    }

    void aRequestThatFailsIsNamedWithItsCause() {
        FakeBrokers kafka;
        kafka.setListening(false);
        const QString workspace = write("refused.json", workspaceOf({kafka.source()}));
        const Run verbose = highwater({"check", "--verbose", "--json", "--workspace", workspace});
        QVERIFY2(hasLine(verbose.err, R"(requests: GET \S+ took \d+ ms: connection refused)"), verbose.err);
        QCOMPARE(verbose.json()["health"], "unknown");
        QCOMPARE(highwater({"check", "--json", "--workspace", workspace}).err, "");
    }
};

HW_SUITE(VerboseTest)

} // namespace hw::test

#include "verbose_test.moc"
