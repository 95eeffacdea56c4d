#include "models/hub/hub_feed.h"
#include "models/text/json.h"
#include "tests/support/certificate.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/hub_site.h"
#include "tests/support/suite.h"

#include <QTcpSocket>

#include <random>

namespace hw::test {

/// Who gets into a hub, and what those who do can make it do.
class HubAccessTest : public Suite {
    Q_OBJECT

    FakeBrokers kafka{2};

    QString workspace() const {
        return write(QString(QTest::currentTestFunction()) + ".json", workspaceOf({kafka.source()}));
    }
    /// One that every route of the feed has an answer for, but for a part of an export.
    static hub::Question anyQuestion(Instant now) {
        return {.range = {now - 1h, now},
                .traces = {{.keys = {{{"kafka", "1", "dead_fetchers"}}}, .range = {now - 1h, now}, .buckets = 10}},
                .annotations = {{.time = now, .text = "a note"}},
                .source = "kafka"};
    }

private slots:
    void everyRouteAgainstEveryKindOfToken() {
        HubSite site(workspace());
        site.step();
        const QString revoked = hub::issueToken(site.usersFile, "gone", hub::Access::Operator).value();
        QTRY_COMPARE_WITH_TIMEOUT(site.send("/metrics", revoked).status, 200, 20'000);
        QVERIFY(hub::revokeToken(site.usersFile, "gone"));
        QTRY_COMPARE_WITH_TIMEOUT(site.send("/metrics", revoked).status, 401, 20'000);
        const QString wrong = site.operatorToken.chopped(1) + 'x';

        // With no token, a wrong one, a revoked one, a viewer's and an operator's.
        const QMap<QString, QString> expected{{"GET /healthz", "200 200 200 200 200"},
                                              {"GET /api/v1/state", "401 401 401 200 200"},
                                              {"GET /metrics", "401 401 401 200 200"},
                                              {"POST /feed/news", "401 401 401 200 200"},
                                              {"POST /feed/past", "401 401 401 200 200"},
                                              {"POST /feed/recall", "401 401 401 200 200"},
                                              {"POST /feed/traces", "401 401 401 200 200"},
                                              {"POST /feed/omissions", "401 401 401 200 200"},
                                              {"POST /feed/export", "401 401 401 200 200"},
                                              {"POST /feed/export-part", "401 401 401 422 422"},
                                              {"POST /feed/annotate", "401 401 401 403 200"},
                                              {"POST /feed/request", "401 401 401 403 200"},
                                              {"GET /", "401 401 401 404 404"},
                                              {"GET /feed/annotate", "401 401 401 405 405"},
                                              {"POST /healthz", "401 401 401 405 405"},
                                              {"GET /healthz/x", "401 401 401 404 404"}};
        for (const hub::RouteRule& rule : hub::routeRules)
            QVERIFY2(expected.contains(QString(rule.method) + ' ' + rule.path), rule.path);
        const QByteArray question = codec::encode(anyQuestion(site.clock.now()));
        for (auto route = expected.begin(); route != expected.end(); ++route) {
            const auto body = route.key().startsWith("POST") ? std::optional(question) : std::nullopt;
            QStringList statuses;
            for (const QString& token : {QString(), wrong, revoked, site.viewerToken, site.operatorToken})
                statuses << QString::number(site.send(route.key().section(' ', 1), token, body).status);
            QCOMPARE(route.key() + ": " + statuses.join(' '), route.key() + ": " + *route);
        }
        site.catchUp();
        QCOMPARE(site.board().happenings().annotations().all().size(), 1);
        QCOMPARE(site.board().happenings().annotations().all().first().author, "ana");
    }

    void aTokenIsPrintedAloneAndKeptOnlyAsItsHash() {
        const QString users = write("users", "# The night shift\r\n");
        const Run first = highwater({"token", "Ana Silva", "--role", "operator", "--users", users});
        QCOMPARE(first.code, 0);
        const QByteArray token = first.out.trimmed();
        QVERIFY(QRegularExpression("^hw_[0-9a-f]{64}$").match(token).hasMatch());
        QVERIFY(!contentOf(users).contains(token.mid(3)));
        QCOMPARE(hub::Users::read(users)->holderOf(token)->name, "Ana Silva");

        const QByteArray second =
            highwater({"token", "Ana Silva", "--role", "viewer", "--users", users}).out.trimmed();
        QVERIFY(!hub::Users::read(users)->holderOf(token));
        QCOMPARE(hub::Users::read(users)->holderOf(second)->access, hub::Access::Viewer);
        QCOMPARE(highwater({"token", "Ana Silva", "--revoke", "--users", users}).code, 0);
        QCOMPARE(contentOf(users), "# The night shift\n");
        HW_CONTAINS(highwater({"token", "Ana", "--revoke", "--users", users}).err, "has no token for");

        const QString other = workspace();
        const QByteArray before = contentOf(other);
        HW_CONTAINS(highwater({"token", "ana", "--role", "viewer", "--users", other}).err, "not a file of users");
        QCOMPARE(contentOf(other), before);
    }

    void aBadLineShutsOutOneAndAMissingFileAll() {
        HubSite site(workspace());
        HubRig wall(site.accessFor(site.viewerToken));
        const QByteArray good = contentOf(site.usersFile);
        write(QFileInfo(site.usersFile).fileName(), QByteArray(good).replace("operator", "operater"));
        QTRY_COMPARE_WITH_TIMEOUT(site.send("/metrics", site.operatorToken).status, 401, 20'000);
        QTRY_VERIFY_WITH_TIMEOUT(wall.notice(Notices::Topic::Users).startsWith("Line 1 "), 20'000);
        QVERIFY(QFile::remove(site.usersFile));
        QTRY_VERIFY_WITH_TIMEOUT(wall.notice(Notices::Topic::NoData).contains("refuses the token"), 20'000);
        write(QFileInfo(site.usersFile).fileName(), good);
        QTRY_VERIFY_WITH_TIMEOUT(!wall.assembly.hubLost(), 20'000);
    }

    void anOperatorCanSignForNobodyElseAndNameOnlyWhatIsWatched() {
        kafka.brokers[0].deadFetchers = 1;
        HubSite site(workspace());
        site.step();
        kafka.brokers[0].deadFetchers = 0;
        HubRig ana(site.accessFor(site.operatorToken));
        using enum Annotation::Type;
        const Instant now = site.clock.now();
        const QString open = site.board().openFindings().first().key();
        QVERIFY(ana.add(
            {.type = Acknowledgement, .time = now - 1h, .author = "bo", .subject = "lies", .finding = open}));
        const Annotation stored = site.board().happenings().annotations().all().first();
        QCOMPARE(stored.author + ", " + stored.subject, "ana, broker 1: dead fetcher");
        QCOMPARE(stored.time, now);

        const QList<std::pair<Annotation, QString>> refused{
            {{.type = Acknowledgement, .finding = "none"}, "no longer open"},
            {{.type = Dismissal, .finding = open}, "cannot be dismissed"},
            {{.type = Silence, .time = now, .source = "kafak", .until = now + 1h}, "no source"},
            {{.type = Silence, .time = now, .rule = "broker.dead_fetchr", .until = now + 1h}, "did you mean"},
            {{.type = Silence, .time = now, .source = "kafka", .until = now + 100 * 24h}, "up to 90d"},
            {{.type = Silence, .time = now, .source = "kafka", .until = now}, "already over"},
            {{.time = now + 1h, .text = "tomorrow"}, "a time that has passed"},
            {{.time = now, .text = QString(3000, 'x')}, "more than 2,000"},
            {{.type = static_cast<Annotation::Type>(9)}, "that is no note"}};
        for (const auto& [annotation, cause] : refused) {
            const Result<void> result = ana.add(annotation);
            QVERIFY2(!result, qPrintable(cause));
            HW_CONTAINS(result.error().message, cause);
        }
        QCOMPARE(site.board().happenings().annotations().all().size(), 1);

        const auto statusOf = [&](const QString& route, const hub::Question& question) {
            return site.send(route, site.operatorToken, codec::encode(question)).status;
        };
        QCOMPARE(statusOf("/feed/request", {.source = "kafka", .request = {.kind = Request::Kind::Follow}}), 422);
        QCOMPARE(statusOf("/feed/request", {.source = "kafka", .request = {.pipeline = "http://elsewhere"}}), 422);
        QCOMPARE(statusOf("/feed/export-part", {.exportId = site.usersFile}), 422);
    }

    void noReplyHoldsAPassword() {
        const QString password = "plAnted-9f2c";
        FakeServer echo;
        echo.answer = [password](const auto&) {
            return FakeServer::Reply{500, "no user with " + password.toUtf8()};
        };
        const QJsonObject source{
            {"name", "couch"}, {"type", "couchdb"}, {"url", echo.url().replace("//", "//me:" + password + '@')}};
        HubSite site(write("planted.json", workspaceOf({source})));
        for (int poll = 0; poll < 8; ++poll)
            site.step();
        HubRig viewer(site.accessFor(site.viewerToken));
        const QByteArray state = site.send("/api/v1/state", site.viewerToken).body;
        HW_CONTAINS(state, "no user with");
        QByteArray all = state + site.send("/metrics", site.viewerToken).body +
                         hub::encodeHappenings(viewer.board().happenings());
        for (const Verdict& verdict : viewer.board().situation().verdicts())
            all += hub::encodeVerdict(verdict);
        QVERIFY(!all.contains(password.toUtf8()));
    }

    void changesAreLimitedForEachNameAndReadingGoesOn() {
        HubSite site(workspace());
        const QByteArray refresh = codec::encode(hub::Question{.source = "none"});
        int asked = 0;
        while (asked < 2000 && site.send("/feed/request", site.operatorToken, refresh).status != 429)
            ++asked;
        QVERIFY(asked >= hub::Doorman::actionRate.atOnce && asked < 2000);
        QCOMPARE(site.send("/metrics", site.operatorToken).status, 200);
    }

    void mutatedQuestionsAreAnsweredAndChangeNothing() {
        HubSite site(workspace());
        site.step();
        const QByteArray good = codec::encode(anyQuestion(site.clock.now()));
        std::mt19937 random(19);
        const QStringList routes{"news", "past", "recall", "traces", "omissions", "export-part", "annotate"};
        for (int trial = 0; trial < 350; ++trial) {
            QByteArray bytes = good;
            for (int edit = 0; edit < 1 + trial % 3; ++edit)
                bytes[static_cast<qsizetype>(random() % bytes.size())] = static_cast<char>(random());
            const int status = site.send("/feed/" + routes[trial % routes.size()], site.viewerToken, bytes).status;
            QVERIFY2(QList({200, 400, 403, 422, 429}).contains(status),
                     bytes.toHex() + ' ' + QByteArray::number(status));
        }
        const TimeRange absurd{fromUnixMs(qint64{1} << 47), fromUnixMs(-(qint64{1} << 47))};
        for (const TimeRange range : {absurd, TimeRange{absurd.to, absurd.from}}) {
            for (const int buckets : {-1, 0, std::numeric_limits<int>::max()}) {
                hub::Question question = anyQuestion({});
                question.range = question.traces[0].range = range;
                question.traces[0].buckets = buckets;
                for (const char* route : {"/feed/past", "/feed/recall", "/feed/traces", "/feed/omissions"})
                    QTRY_COMPARE(site.send(route, site.viewerToken, codec::encode(question)).status, 200);
            }
        }
        QVERIFY(site.board().happenings().annotations().all().isEmpty());
    }

    void aMismatchOfProtocolsSaysWhichSideToUpgrade() {
        FakeServer other;
        const auto failureWith = [&](const QByteArray& header) {
            other.answer = [header](const auto&) { return FakeServer::Reply{409, "{}", {header}}; };
            return HubRig({.url = QUrl(other.url()), .token = "hw_token"}).attached.error().message;
        };
        HW_CONTAINS(failureWith("Highwater-Protocol: 2"), "upgrade this Highwater");
        HW_CONTAINS(failureWith("Highwater-Protocol: 0"), "upgrade the hub");
        HW_CONTAINS(failureWith("Server: other"), "is no Highwater hub");

        HubSite site(workspace());
        QTcpSocket newer;
        newer.connectToHost(site.url.host(), static_cast<quint16>(site.url.port()));
        newer.write("POST /feed/later HTTP/1.1\r\nHighwater-Protocol: 2\r\nAuthorization: Bearer " +
                    site.viewerToken.toLatin1() + "\r\n\r\n");
        QVERIFY(newer.waitForDisconnected());
        const QByteArray reply = newer.readAll();
        HW_CONTAINS(reply, "HTTP/1.1 409 ");
        HW_CONTAINS(reply, "highwater-protocol: 1");
    }

    void aClientSendsItsTokenToNobodyWhoIsNotProvenToBeTheHub() {
        HW_CONTAINS(HubAccess::parse("http://hub.example.com:8443").error().message, "not sent in the clear");
        QCOMPARE(HubAccess::parse("hub.example.com:8443")->url.scheme(), "https");
        QCOMPARE(HubAccess::parse("127.0.0.1:8443")->url.scheme(), "http");
        FakeServer impostor(writeCertificate(path("impostor"), "IP:127.0.0.1"));
        HW_CONTAINS(HubRig({.url = QUrl(impostor.url()), .token = "hw_token"}).attached.error().message,
                    "not trusted");
        QVERIFY(impostor.requests.isEmpty());
    }

    void beyondLoopbackItListensOnlyWithTlsOrAProxy() {
#ifdef Q_OS_LINUX
        // The namespace has no interface but its own loopback, so nothing else can reach what listens there.
        const QStringList isolated{"--map-root-user", "--net"};
        if (run("unshare", isolated + QStringList{"true"}).code != 0)
            QSKIP("this system gives no network namespace");
        writeCertificate(path("hub"), "IP:127.0.0.1");
        writeCertificate(path("other"), "IP:127.0.0.1");
        QVERIFY(hub::issueToken(path("isolated.users"), "ana", hub::Access::Viewer));
        const QStringList serve{highwaterProgram(),
                                "serve",
                                "--workspace",
                                workspace(),
                                "--output",
                                path("isolated.highwater"),
                                "--users",
                                path("isolated.users"),
                                "--for",
                                "1ms",
                                "--listen",
                                "0.0.0.0:8443"};
        const auto served = [&](const QStringList& more) { return run("unshare", isolated + serve + more); };

        const Run bare = served({});
        QCOMPARE(bare.code, 3);
        HW_CONTAINS(bare.err, "--cert-file and --key-file, or --behind-tls-proxy");
        QVERIFY(!QFileInfo::exists(path("isolated.highwater")));
        HW_CONTAINS(served({"--cert-file", path("hub.crt"), "--key-file", path("other.key")}).err,
                    "does not hold the key");
        HW_CONTAINS(served({"--cert-file", path("hub.crt"), "--key-file", path("hub.key")}).out,
                    "Listening on https://0.0.0.0:8443");
        HW_CONTAINS(served({"--behind-tls-proxy"}).out, "Listening on http://0.0.0.0:8443");
#else
        QSKIP("it needs a network namespace");
#endif
    }
};

HW_SUITE(HubAccessTest)

} // namespace hw::test

#include "hub_access_test.moc"
