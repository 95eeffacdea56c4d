#include "app/wiring/waiting.h"
#include "tests/live/lab.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"

namespace hw::test {

class AlertmanagerTest : public Suite {
    Q_OBJECT

private slots:
    void aFindingFiresAndResolvesAndSoDoesItsPage() {
        // What Alertmanager itself sends on, as it would to a pager.
        FakeServer pager;
        pager.answer = [](const auto&) { return FakeServer::Reply{}; };
        qputenv("HIGHWATER_LAB_PAGER", pager.url().toUtf8());
        Lab lab({"alertmanager"});
        FakeBrokers kafka;
        Station station(
            write("prod.json",
                  workspaceOf({kafka.source()},
                              {{"alerts", QJsonObject{{"alertmanager_url", lab.value("alertmanager")}}}})),
            std::nullopt);
        const auto active = [&] { return lab.http("GET", "alertmanager", "/api/v2/alerts").toArray(); };
        const auto paged = [&](const QByteArray& status) {
            return station.until([&] {
                station.tick();
                return !pager.requests.isEmpty() &&
                       pager.requests.last().body.contains("\"status\":\"" + status + '"');
            });
        };

        kafka.brokers[0].deadFetchers = 1;
        QVERIFY(paged("firing"));
        QCOMPARE(active().size(), 1);
        const QJsonValue alert = active().at(0);
        QCOMPARE(alert["labels"], object("{'alertname': 'broker.dead_fetcher', 'severity': 'critical', 'service': "
                                         "'highwater', 'workspace': 'prod', 'source': 'kafka', 'pipeline': '1'}"));
        QCOMPARE(alert["annotations"]["summary"], "Broker 1 has a dead replica fetcher");
        QCOMPARE(alert["status"]["state"], "active");

        kafka.brokers[0].deadFetchers = 0;
        QVERIFY(paged("resolved"));
        QCOMPARE(active().size(), 0);
        QCOMPARE(pager.requests.size(), 2);

        const AlertSettings settings = AlertSettings::of(station.workspace.workspace());
        QVERIFY(app::resultOf(station.service().sendTestAlert(settings.alertmanagers().first(), settings, {})));
        QCOMPARE(active().at(0)["labels"]["alertname"], "highwater.test");
    }
};

HW_SUITE(AlertmanagerTest)

} // namespace hw::test

#include "alertmanager_test.moc"
