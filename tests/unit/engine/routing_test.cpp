#include "app/wiring/systems.h"
#include "models/report/board_report.h"
#include "models/workspace/unread_keys.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// The workspace's labels, runbooks and severities.
class RoutingTest : public Suite {
    Q_OBJECT

    static QJsonObject with(QJsonObject source, const QString& keys) {
        const QJsonObject more = object(keys);
        for (const QString& key : more.keys())
            source[key] = more[key];
        return source;
    }
    static void rounds(Rig& rig, int count) {
        for (int round = 0; round < count; ++round)
            rig.round();
    }

private slots:
    void theMostSpecificLabelAndRunbookReachPipelinesAndFindings() {
        FakeBrokers kafka{2};
        kafka.brokers.fill({.deadFetchers = 1});
        Rig rig;
        rig.watch(
            {with(kafka.source(), "{'labels': {'team': 'data'}, 'rules': {'pipelines': {'2': "
                                  "{'labels': {'team': 'payments', 'tier': ''}, 'runbook': 'https://w/2'}}}}")},
            object("{'labels': {'team': 'ops', 'tier': 1}, 'runbook': 'https://w/all'}"));
        rig.round();
        const QJsonObject json = reportAsJson(rig.board(), false);
        for (const char* list : {"pipelines", "findings"}) {
            QCOMPARE(json[list][0]["labels"], object("{'team': 'data', 'tier': '1'}"));
            QCOMPARE(json[list][0]["runbook"], "https://w/all");
            QCOMPARE(json[list][1]["labels"], object("{'team': 'payments'}"));
            QCOMPARE(json[list][1]["runbook"], "https://w/2");
        }
        kafka.setListening(false);
        rounds(rig, 8);
        QCOMPARE(rig.board().openFindings("kafka", {}).value(0).labels.value("team"), "data");
    }

    void aSeverityIsRaisedOrLoweredAndNoOtherFindingPagesInItsPlace() {
        FakeBrokers kafka{2};
        kafka.brokers.fill({.deadFetchers = 1});
        Rig rig;
        rig.watch({with(kafka.source(),
                        "{'rules': {'pipelines': {'2': {'severity': {'broker.dead_fetcher': 'warning'}}}}}")},
                  object("{'rules': {'severity': {'source.unreachable': 'critical'}}}"));
        rounds(rig, 20);
        QCOMPARE(rig.pipeline("1").health, Health::Critical);
        QCOMPARE(rig.pipeline("2").health, Health::Warning);
        QCOMPARE(rig.rules("2"), "dead_fetcher");
        QCOMPARE(rig.finding("2", "dead_fetcher").severity, Health::Warning);
        kafka.setListening(false);
        rounds(rig, 8);
        QCOMPARE(rig.finding({}, "unreachable").severity, Health::Critical);
    }

    void aRuleThatIsOffPagesNobodyButMakesNothingGreen() {
        FakeCouch couch;
        couch.crashing << "alpha";
        const QJsonObject source{
            {"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}, {"requests_per_second", 500}};
        const QString id = "_replicator/alpha";
        Rig rig;
        rig.watch({source});
        rounds(rig, 20);
        QCOMPARE(rig.rules(id), "crashing");

        rig.watch({source},
                  object("{'rules': {'severity': {'replication.crashing': 'off', 'pipeline.gone': 'off'}}}"));
        couch.jobs.remove("beta");
        rounds(rig, 20);
        QCOMPARE(rig.board().openFindings().size(), 0);
        QCOMPARE(rig.board().happenings().findings().first().outcome(), Finding::Outcome::Withdrawn);
        QCOMPARE(rig.pipeline(id).health, Health::Warning);
        HW_CONTAINS(rig.pipeline(id).blindSpots.join(' '), "replication.crashing applies to it, but is turned off");
        QCOMPARE(rig.pipeline("_replicator/beta").state, "absent");

        couch.crashing.clear();
        rounds(rig, 20);
        QCOMPARE(rig.pipeline(id).health, Health::Ok);
        QVERIFY(!rig.pipeline(id).blindSpots.join(' ').contains("turned off"));
    }

    void aMistakeNamesItsKey() {
        const QList<std::pair<QString, QString>> mistakes{
            {"'labels': {'my-team': 'a'}", "labels.my-team must have a name of letters"},
            {"'labels': {'severity': 'a'}", "labels.severity is a label that Highwater sets itself"},
            {"'labels': ['a']", "labels must be an object"},
            {"'runbook': 'file:///notes'", "runbook must be a link"},
            {"'rules': {'pipelines': {'p': {'severity': {'flow.late': 'info'}}}}",
             "rules.pipelines.p.severity.flow.late must be"}};
        for (const auto& [keys, cause] : mistakes)
            HW_CONTAINS(Workspace::fromJson(object("{'sources': [], " + keys + '}')).error().message, cause);
        const auto slip = Workspace::fromJson(
            object("{'sources': [{'name': 'k', 'type': 'kafka'}], 'rules': {'severity': {'flow.lat': 'off'}}}"));
        QCOMPARE(unreadKeys(*slip, app::allSystems()),
                 QStringList{R"(There is no rule "flow.lat" to set the severity of. Did you mean "flow.late"?)"});
    }
};

HW_SUITE(RoutingTest)

} // namespace hw::test

#include "routing_test.moc"
