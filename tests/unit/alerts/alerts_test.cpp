#include "models/alerts/dispatcher.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

namespace hw::test {

class AlertsTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    struct Receivers {
        FakeBrokers kafka{3};
        FakeServer hook;
        FakeServer manager;

        Receivers() {
            hook.answer = manager.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
        }

        /// Each message that has come since the last call, as "firing 1, resolved 2".
        QStringList take() {
            QStringList messages;
            for (const FakeServer::Request& request : std::exchange(hook.requests, {})) {
                QStringList parts;
                for (const auto& finding : parseJson(request.body).value()["findings"].toArray())
                    parts << finding.toObject().value("status").toString() + ' ' +
                                 finding.toObject().value("pipeline").toString();
                messages << parts.join(", ");
            }
            return messages;
        }
        QJsonArray lastPost() const { return parseJson(manager.requests.last().body).value().toArray(); }
    };

    QString workspaceFor(const Receivers& to, const QString& source = "kafka") const {
        const QJsonObject alerts{{"webhook_url", to.hook.url() + "/services/T0/SeCrEt?key=SeCrEt"},
                                 {"alertmanager_url", to.manager.url()}};
        return write(QString(QTest::currentTestFunction()) + ".json",
                     workspaceOf({to.kafka.source(source)}, {{"alerts", alerts}}));
    }
    static void steps(Station& station, int count, Duration by = 5s) {
        for (int step = 0; step < count; ++step)
            station.step(by);
    }

private slots:
    void eachIsSentOnceOnOpeningAndOnceOnResolvingAndABurstIsOneMessage() {
        Receivers to;
        Station station(workspaceFor(to));
        to.kafka.brokers[0].deadFetchers = 1;
        station.step();
        to.kafka.brokers[1].deadFetchers = 1;
        station.step(4s);
        QCOMPARE(to.take(), QStringList());
        steps(station, 30);
        QCOMPARE(to.hook.requests.value(0).target, "/services/T0/SeCrEt?key=SeCrEt");
        QCOMPARE(to.take(), QStringList{"firing 1, firing 2"});
        to.kafka.brokers[0].deadFetchers = 0;
        steps(station, 30);
        QCOMPARE(to.take(), QStringList{"resolved 1"});
    }

    void alertmanagerIsRefreshedWhileAFindingIsOpenAndToldWhenItEnds() {
        Receivers to;
        Station station(workspaceFor(to));
        to.kafka.brokers[0].deadFetchers = 1;
        steps(station, 2 + 24);
        QCOMPARE(to.manager.count("/api/v2/alerts"), 5);
        const QJsonValue firing = to.lastPost().at(0);
        QCOMPARE(firing["labels"]["alertname"], "broker.dead_fetcher");
        QCOMPARE(firing["labels"]["severity"], "critical");
        QCOMPARE(parseRfc3339(firing["endsAt"].toString()), station.clock.now() + AlertmanagerOutlet::lease);
        to.kafka.brokers[0].deadFetchers = 0;
        steps(station, 20);
        QCOMPARE(to.manager.requests.size(), 6);
        QCOMPARE(to.lastPost().at(0)["labels"], firing["labels"]);
        QVERIFY(parseRfc3339(to.lastPost().at(0)["endsAt"].toString()) < station.clock.now());
    }

    void aSilencedFindingWaitsForItsSilenceToEnd() {
        Receivers to;
        Station station(workspaceFor(to));
        station.annotate({.type = Annotation::Type::Silence,
                          .time = start,
                          .source = "kafka",
                          .pipeline = "1",
                          .until = start + 1min});
        station.annotate({.type = Annotation::Type::Silence,
                          .time = start,
                          .rule = "broker.under_replicated",
                          .until = start + 1h});
        to.kafka.brokers = {{1}, {1}, {0, 5}};
        steps(station, 10);
        QCOMPARE(to.take(), QStringList{"firing 2"});
        QCOMPARE(station.pipeline("1").health, Health::Critical);
        steps(station, 10);
        QCOMPARE(to.take(), QStringList{"firing 1"});
        to.kafka.brokers[2] = {};
        steps(station, 10);
        QCOMPARE(to.take(), QStringList());
    }

    void aFailedDeliveryIsShownWithoutItsUrlAndRetriedInOrderEvenAcrossARestart() {
        Receivers to;
        const QString file = workspaceFor(to);
        to.hook.answer = [](const FakeServer::Request& request) {
            return FakeServer::Reply{500, "Cannot POST " + request.target};
        };
        {
            Station station(file);
            to.kafka.brokers[0].deadFetchers = 1;
            steps(station, 3);
            to.kafka.brokers[1].deadFetchers = 1;
            steps(station, 30);
            HW_CONTAINS(station.notice(Notices::Topic::Alerts), "answered HTTP 500. 2 alerts waiting");
            QVERIFY(to.hook.requests.size() > 3 && to.hook.requests.size() < 10);
            to.hook.setListening(false);
            steps(station, 2, 1min);
            HW_CONTAINS(station.notice(Notices::Topic::Alerts), "connection refused");
            QVERIFY(!station.notice(Notices::Topic::Alerts).contains("SeCrEt"));
        }
        QVERIFY(!contentOf(HistoryPlan::pathFor(file)).contains("SeCrEt"));
        to.take();
        to.hook.answer = to.manager.answer;
        to.hook.setListening(true);
        {
            Station station(file, start + 1h);
            steps(station, 10);
            QCOMPARE(to.take(), QStringList{"firing 1, firing 2"});
            QCOMPARE(station.notice(Notices::Topic::Alerts), "");
        }
        Station station(file, start + 2h);
        steps(station, 10);
        QCOMPARE(to.take(), QStringList());
        QCOMPARE(to.lastPost().size(), 2);
        to.kafka.brokers[1].deadFetchers = 0;
        steps(station, 3);
        QCOMPARE(to.take(), QStringList{"resolved 2"});
    }

    void aBrokerThatIsTakenOffTheListIsWithdrawnAndNotResolved() {
        Receivers to;
        Station station(workspaceFor(to));
        to.kafka.brokers[2].deadFetchers = 1;
        steps(station, 3);
        to.kafka.brokers.removeLast();
        QVERIFY(
            station.workspace.edit([&](QJsonObject& json) { json["sources"] = QJsonArray{to.kafka.source()}; }));
        steps(station, 12);
        QCOMPARE(parseJson(to.hook.requests.last().body).value()["findings"][0]["outcome"], "withdrawn");
        QCOMPARE(to.take(), QStringList({"firing 3", "resolved 3"}));
        QCOMPARE(station.board().health(), Health::Ok);
    }

    void aBrokerThatFailsEveryFifthRequestStillPages() {
        Receivers to;
        to.kafka.brokers = {{.underReplicated = 7}};
        to.kafka.answer = [healthy = to.kafka.answer, requests = 0](const auto& request) mutable {
            return ++requests % 5 == 0 ? FakeServer::Reply{500} : healthy(request);
        };
        Station station(workspaceFor(to));
        steps(station, 100);
        QCOMPARE(to.take(), QStringList{"firing 1"});
        QCOMPARE(station.rules("1"), "under_replicated");
    }

    void alertsGoOnWhileThePastIsShownAndNamesStayText() {
        Receivers to;
        Station station(workspaceFor(to, "<!channel> & <http://x|y>\u202e"));
        steps(station, 3);
        station.goTo(start + 6s);
        to.kafka.brokers[0].deadFetchers = 1;
        steps(station, 2);
        QCOMPARE(station.board().health(), Health::Ok);
        QCOMPARE(station.board().presentHealth(), Health::Critical);
        HW_CONTAINS(parseJson(to.hook.requests.value(0).body).value()["text"].toString(),
                    "Critical: Broker 1 has a dead replica fetcher (&lt;!channel&gt; &amp; &lt;http://x|y&gt;)");
        station.goTo(std::nullopt);
        QCOMPARE(station.rules("1"), "dead_fetcher");
    }

    void whatEndsAndBeginsAgainWithinABurstEndsAsFiring() {
        Receivers to;
        Station station(workspaceFor(to));
        for (const int dead : {1, 0}) {
            steps(station, 3);
            to.take();
            to.kafka.brokers[0].deadFetchers = dead;
            station.step(1s);
        }
        to.kafka.brokers[0].deadFetchers = 1;
        steps(station, 4, 2s);
        QCOMPARE(to.take(), QStringList{"firing 1"});
    }

    void aSignInPageIsNoDeliveryAndAMisplacedUrlIsNotQuoted() {
        Receivers to;
        Station station(workspaceFor(to));
        to.hook.answer = [](const auto&) { return FakeServer::Reply{200, "<!doctype html><HTML>Sign in"}; };
        to.kafka.brokers[0].deadFetchers = 1;
        steps(station, 3);
        HW_CONTAINS(station.notice(Notices::Topic::Alerts), "web page");
        QVERIFY(station.workspace.edit(
            [](QJsonObject& json) { json["alerts"] = object("{'webhook_url_env': 'https://x/SeCrEt'}"); }));
        steps(station, 1);
        HW_CONTAINS(station.notice(Notices::Topic::Alerts), "goes under webhook_url");
        QVERIFY(!station.notice(Notices::Topic::Alerts).contains("SeCrEt"));
    }

    void aFindingThatTurnsCriticalIsAnnouncedOnceMore() {
        Announcer announcer;
        Verdict verdict{.source = "s", .findings = {{"s", "p", "rule"}}};
        QList<Alert::Change> changes;
        for (const Health severity : {Health::Warning, Health::Critical, Health::Warning, Health::Critical}) {
            verdict.findings[0].diagnosis.severity = severity;
            announcer.observe(verdict, start, [](const Finding&) { return false; });
            for (const Alert& alert : announcer.takeDue(start + 5s))
                changes << alert.change;
        }
        QCOMPARE(changes, QList({Alert::Change::Opened, Alert::Change::Worsened}));
    }
};

HW_SUITE(AlertsTest)

} // namespace hw::test

#include "alerts_test.moc"
