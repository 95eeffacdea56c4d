#include "app/wiring/waiting.h"
#include "models/clients/http/connection.h"
#include "models/report/board_report.h"
#include "models/text/json.h"
#include "tests/support/certificate.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_connect.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace hw::test {

/// Every fault, on every way of reading a source.
class FaultsTest : public Suite {
    Q_OBJECT

    using Reply = FakeServer::Reply;

    /// One healthy source of each kind, and last a bystander that no fault touches.
    struct Site {
        Rig rig;
        FakeCouch couch;
        FakeCluster cluster{rig.clock};
        FakeConnect connect;
        FakeConnect connectJmx;
        FakeBrokers exporter;
        FakeServer brokerJmx;
        FakeCouch bystander;
        const QList<FakeServer*> servers{&couch, &cluster, &connect, &connectJmx, &exporter, &brokerJmx};

        Site() {
            cluster.jobs << FakeCluster::Job{.id = "1", .created = rig.clock.now()};
            brokerJmx.answer = [](const FakeServer::Request& request) {
                QJsonArray replies{
                    object("{'status': 200, 'value': "
                           "{'kafka.server:type=ReplicaFetcherManager,name=DeadThreadCount': {'Value': 0}, "
                           "'kafka.log:type=LogCleaner,name=DeadThreadCount': {'Value': 0}}}")};
                while (replies.size() < parseJson(request.body).value().toArray().size())
                    replies << object("{'status': 404}");
                return FakeServer::json(replies);
            };
        }

        /// With `url`, every source but the bystander has that address.
        void watch(const QJsonObject& more = {}, const QString& url = {}) {
            const QStringList shapes{"'couchdb', 'requests_per_second': 1000, 'url': '%1'",
                                     "'cockroachdb', 'url': '%1'",
                                     "'debezium', 'connect_url': '%1'",
                                     "'debezium', 'jolokia_url': '%1'",
                                     "'kafka', 'brokers': [{'name': 'x', 'metrics_url': '%1/1'}]",
                                     "'kafka', 'brokers': [{'name': 'j', 'jolokia_url': '%1'}]"};
            QJsonArray sources;
            for (qsizetype at = 0; at < servers.size(); ++at) {
                QJsonObject keys = object(QString("{'name': 's%1', 'type': %2}")
                                              .arg(at)
                                              .arg(shapes[at].arg(url.isEmpty() ? servers[at]->url() : url)));
                for (auto key = more.begin(); key != more.end(); ++key)
                    keys[key.key()] = key.value();
                sources << keys;
            }
            rig.watch(sources << QJsonObject{{"name", "bystander"},
                                             {"type", "couchdb"},
                                             {"requests_per_second", 1000},
                                             {"url", bystander.url()}});
        }
        bool becomesOk() {
            return rig.until([this] { return rig.board().health() == Health::Ok; }, 30s);
        }
        QByteArray report() { return reportAsText(rig.board(), false).toUtf8(); }

        void expectUnknown(const QString& cause) {
            for (const SourceRow& source : rig.board().sources().rows()) {
                const bool spared = source.source == "bystander";
                QVERIFY2(source.readable == (spared ? Health::Ok : Health::Unknown), report().constData());
                QVERIFY2(spared || source.problem.contains(QRegularExpression(cause)),
                         qPrintable(source.source + ": " + source.problem));
            }
            for (const AnyPipelineRow& row : rig.board().pipelines().rows())
                QCOMPARE(row.health(), row.source == "bystander" ? Health::Ok : Health::Unknown);
        }

        /// Starts a poll that no server ever answers.
        QList<decltype(couch.answer)> hang() {
            QList<decltype(couch.answer)> healthy;
            for (FakeServer* server : servers) {
                server->requests.clear();
                healthy << std::exchange(server->answer,
                                         [](const auto&) { return Reply{.manner = Reply::Manner::Hang}; });
            }
            rig.service().pollRound();
            std::ignore = QTest::qWaitFor(
                [this] {
                    return std::ranges::none_of(servers,
                                                [](const FakeServer* each) { return each->requests.isEmpty(); });
                },
                30'000);
            return healthy;
        }
    };

private slots:
    void aBadReplyIsUnknownWithItsCauseAndRecoversUnaided() {
        using enum Reply::Manner;
        const QString wrongShape = "check the address|not metrics";
        const QList<std::pair<Reply, QString>> faults{{{0}, "connection refused"},
                                                      {{.manner = Reset}, "closed the connection"},
                                                      {{.manner = Hang}, "no complete answer"},
                                                      {{.manner = Drip}, "no complete answer"},
                                                      {{200, "{", {}, CutShort}, "closed the connection"},
                                                      {{.manner = Endless}, "larger than 0.2 MB"},
                                                      {{200, QByteArray(300'000, ' ')}, "larger than 0.2 MB"},
                                                      {{401}, "HTTP 401"},
                                                      {{403}, "HTTP 403"},
                                                      {{429, {}, {"Retry-After: 1"}}, "fewer requests"},
                                                      {{500, "boom"}, "boom"},
                                                      {{502, "<html>Bad Gateway</html>"}, "HTTP 502"},
                                                      {{200, "<html>Sign in</html>\n"}, "web page"},
                                                      {{200}, "with nothing|no metrics"},
                                                      {{302, {}, {"Location: /again"}}, "loop"},
                                                      {{200, "[1, 2, 3]\n"}, wrongShape},
                                                      {{200, "{\"hello\": 1}\n"}, wrongShape},
                                                      {{200, QByteArray(5000, '[') + '\n'}, "nested|not metrics"}};
        Site site;
        for (const auto& [fault, cause] : faults) {
            site.watch(
                {{"timeout", fault.manner == Hang || fault.manner == Drip ? "1s" : "30s"}, {"max_reply_mb", 0.2}});
            QVERIFY2(site.becomesOk(), site.report().constData());
            QList<decltype(site.couch.answer)> healthy;
            for (FakeServer* server : site.servers) {
                healthy << std::exchange(server->answer, [reply = fault](const auto&) { return reply; });
                server->setListening(fault.status != 0);
            }
            site.rig.round();
            site.rig.round();
            site.expectUnknown(cause);
            for (FakeServer* server : site.servers) {
                server->answer = healthy.takeFirst();
                server->setListening(true);
            }
            QVERIFY2(site.becomesOk(), qPrintable(cause));
        }
        QVERIFY(std::ranges::count(site.rig.trace("_replicator/alpha", "through"), true, &Point::afterGap) >
                faults.size());
    }

    void aBadCertificateIsNamedAndNothingIsSentOverIt() {
        Site site;
        for (const auto& [name, subject, until, cause] :
             {std::tuple{"expired", "IP:127.0.0.1", "2021", "has expired"},
              {"misnamed", "DNS:other.example", "2099", "another host name"}}) {
            const FakeServer server(writeCertificate(path(name), subject, until));
            site.watch({{"ca_file", path(name) + ".crt"}}, server.url());
            site.rig.round();
            site.rig.round();
            site.expectUnknown(cause);
            QVERIFY(server.requests.isEmpty());
        }
    }

    void aServerThatRestartsAndForgetsItsSessionsIsLoggedInToAgain() {
        Site site;
        site.couch.password = site.cluster.password = "pass-1234";
        site.watch({{"username", "monitor"}, {"password_file", write("password", "pass-1234\r\n")}});
        QVERIFY2(site.becomesOk(), site.report().constData());
        for (FakeServer* server : site.servers)
            server->setListening(false);
        site.rig.round();
        site.expectUnknown("connection refused");
        site.couch.session = site.cluster.session = 2;
        for (FakeServer* server : site.servers)
            server->setListening(true);
        QVERIFY2(site.becomesOk(), site.report().constData());
    }

    void everyClientRecoversFromAPassingRefusalOfItsPassword() {
        Site site;
        site.couch.password = site.cluster.password = "pass-1234";
        site.watch({{"username", "monitor"}, {"password_file", write("password", "pass-1234")}});
        QVERIFY2(site.becomesOk(), site.report().constData());
        QList<decltype(site.couch.answer)> healthy;
        for (FakeServer* server : site.servers)
            healthy << std::exchange(server->answer,
                                     [](const auto&) { return Reply{401, R"({"error": "unauthorized"})"}; });
        site.rig.round();
        site.rig.round();
        site.expectUnknown("refused the password");
        for (FakeServer* server : site.servers)
            server->answer = healthy.takeFirst();
        site.rig.round(35s);
        for (const SourceRow& source : site.rig.board().sources().rows())
            QVERIFY2(source.readable == Health::Ok, site.report().constData());
    }

    void aClockThatJumpsResolvesNothingAndHidesNothing() {
        Site site;
        site.cluster.jobs[0].highWater = site.rig.clock.now();
        site.exporter.brokers[0].deadFetchers = 1;
        site.couch.answer = [&](const FakeServer::Request& request) {
            Reply reply = site.couch.healthy(request);
            reply.body.replace("\"pending\":0", "\"pending\":500").replace("0-b", "500-b");
            return reply;
        };
        site.watch();
        site.rig.round();
        site.cluster.jobs[0].highWater = site.rig.clock.now();
        const auto openAfter = [&](int polls) {
            for (int poll = 0; poll < polls; ++poll)
                site.rig.round(20s);
            QStringList keys;
            for (const Finding& finding : site.rig.board().openFindings())
                keys << finding.key();
            return keys;
        };
        const QStringList open = openAfter(16);
        QCOMPARE(open.filter("stalled").size(), 3);
        for (const Duration jump : {Duration(-3h), Duration(3h + 10min)}) {
            // The servers' clocks stay right.
            site.rig.clock.advance(jump);
            site.cluster.clockAhead -= jump;
            *site.cluster.jobs[0].highWater += jump;
            QCOMPARE(openAfter(4).join(' ').simplified(), open.join(' ').simplified());
            QCOMPARE(site.rig.latest("_replicator/alpha", "through"), 10);
            QCOMPARE(site.rig.source(6).readable, Health::Ok);
        }
    }

    void afterASuspendNothingIsGreenUntilItHasBeenReadAgain() {
        Site site;
        site.watch();
        QVERIFY(site.becomesOk());
        site.rig.clock.advance(8h);
        site.rig.tick();
        site.rig.assembly.settle();
        QCOMPARE(site.rig.board().tally()[Health::Ok], 0);
        HW_CONTAINS(site.rig.source().problem, "no poll has finished for 8 h");
        QVERIFY(site.becomesOk());
        QVERIFY(site.rig.trace("_replicator/alpha", "through").last().afterGap);
        QCOMPARE(site.rig.board().findings().rowCount(), 0);
    }

    void sourcesAreEditedRemovedAndQuitInTheMiddleOfAPoll() {
        Site site;
        site.watch({{"timeout", "1h"}});
        QVERIFY(site.becomesOk());
        auto healthy = site.hang();
        for (qsizetype at = 0; at < site.servers.size(); ++at)
            site.servers[at]->answer = healthy[at];
        site.watch({{"timeout", "59m"}});
        QVERIFY2(site.becomesOk(), site.report().constData());

        site.hang();
        site.rig.watch({});
        QTRY_VERIFY_WITH_TIMEOUT(runningSources(site.rig.assembly) == 0, 30'000);
        QCOMPARE(site.rig.board().pipelines().rowCount(), 0);

        // With an hour to each request, leaving this scope would not end if a poll were waited for.
        site.watch({{"timeout", "1h"}});
        site.hang();
        QCOMPARE(site.rig.source().lastPoll, std::nullopt);
    }

    void aKafkaAddressWithNoKafkaBehindItIsUnknown() {
        Rig rig(true);
        FakeServer silent;
        FakeServer closed;
        closed.setListening(false);
        QJsonArray sources;
        for (const FakeServer* server : {&silent, &closed})
            sources << object(QString("{'name': '%1', 'type': 'debezium', 'timeout': '1s', 'kafka': {'bootstrap': "
                                      "'%1', 'topic': 't'}}")
                                  .arg(server->url().mid(7)));
        rig.watch(sources);
        rig.round();
        for (const SourceRow& source : rig.board().sources().rows()) {
            QCOMPARE(source.readable, Health::Unknown);
            HW_CONTAINS(source.problem, source.name());
        }
    }

    void nothingIsSentThatCouldChangeAWatchedSystem() {
        Site site;
        site.couch.password = site.cluster.password = "pass-1234";
        site.cluster.jobs[0].highWater = site.rig.clock.now();
        site.watch({{"username", "monitor"}, {"password_file", write("password", "pass-1234")}});
        site.rig.round();
        // Every way of reading, and all that a user can ask for.
        site.cluster.forbidden << "/_admin/v1/jobs";
        site.couch.answer = [&](const FakeServer::Request& request) {
            if (request.path().endsWith("/_changes") && request.query("since") == "0")
                return FakeServer::json(object("{'results': [{'seq': '1-a', 'id': 'd', 'changes': [{'rev': "
                                               "'1-x'}]}], 'last_seq': '10-b', 'pending': 0}"));
            return site.couch.healthy(request);
        };
        for (const auto kind : {Request::Kind::Focus, Request::Kind::Verify, Request::Kind::Refresh}) {
            for (const SourceRow& source : site.rig.board().sources().rows())
                site.rig.request(source.source, {kind, "_replicator/alpha"});
            site.rig.round(1min);
            site.rig.round(1min);
        }
        site.rig.watch({});
        QTRY_VERIFY_WITH_TIMEOUT(runningSources(site.rig.assembly) == 0, 30'000);

        QSet<QString> posts;
        for (const FakeServer* server : site.servers) {
            for (const FakeServer::Request& request : server->requests) {
                if (request.method == "GET")
                    continue;
                QCOMPARE(request.method, "POST");
                const QJsonValue body = parseJson(request.body).value_or(QJsonValue());
                for (const auto& operation : body.toArray())
                    posts << "jolokia " + operation.toObject().value("type").toString();
                for (const auto& statement : body["statements"].toArray()) {
                    const QString sql = statement.toObject().value("sql").toString();
                    posts << "sql " + sql.section(' ', 0, 0);
                    QVERIFY2(
                        !sql.contains(QRegularExpression(
                            R"(;|\b(ALTER|CANCEL|CREATE|DELETE|DROP|INSERT|PAUSE|RESUME|SET|UPDATE|UPSERT)\b)")),
                        qPrintable(sql));
                }
                if (!body.isArray())
                    posts << QString(request.path()).section('/', -1, -1, QString::SectionSkipEmpty);
            }
        }
        QCOMPARE(posts, QSet<QString>({"_session", "_revs_diff", "login", "logout", "sql", "sql SELECT", "sql SHOW",
                                       "jolokia read"}));
    }
};

HW_SUITE(FaultsTest)

} // namespace hw::test

#include "faults_test.moc"
