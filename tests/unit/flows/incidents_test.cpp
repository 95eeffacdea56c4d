#include "models/board/incident_title.h"
#include "models/report/board_report.h"
#include "models/text/json.h"
#include "tests/support/fake_connect.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

class IncidentsTest : public Suite {
    Q_OBJECT

    struct Alerting : ShopFlow {
        FakeServer hook;
        FakeServer manager;

        Alerting() {
            hook.answer = manager.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
        }
        QByteArray workspace() const {
            const QJsonObject alerts{{"webhook_url", hook.url()}, {"alertmanager_url", manager.url()}};
            return workspaceOf(sources(), {{"alerts", alerts}});
        }
        void runAndAlert(Duration duration) {
            run(duration, [this] {
                rig.tick();
                rig.assembly.waitFor(rig.service().alertsSent(false));
            });
        }
        /// What has come to the webhook since the last call.
        QStringList take() {
            QStringList told;
            for (const FakeServer::Request& request : std::exchange(hook.requests, {})) {
                for (const auto& finding : parseJson(request.body).value()["findings"].toArray())
                    told << finding.toObject().value("status").toString() + ' ' +
                                finding.toObject().value("rule").toString();
            }
            return told;
        }
    };

    void open(Alerting& shop) const {
        const QString file = write(QString(QTest::currentTestFunction()) + ".json", shop.workspace());
        shop.rig.assembly.workspace().open(Workspace::load(file).value());
        QVERIFY(shop.rig.assembly.waitUntilOpen());
        shop.runAndAlert(1min);
    }
    /// Each incident's rules, with its head first.
    static QStringList incidentsOf(ShopFlow& shop) {
        QStringList all;
        for (const Incident& incident : shop.rig.board().openIncidents()) {
            QStringList rules;
            for (const FindingRow& finding : incident.findings())
                rules << finding.rule;
            all << rules.join(' ');
        }
        all.sort();
        return all;
    }

private slots:
    void aConsequenceJoinsItsCauseAndPagesNobodyAgain() {
        Alerting shop;
        open(shop);
        shop.connector().taskState = "FAILED";
        shop.runAndAlert(8min);
        QCOMPARE(incidentsOf(shop), QStringList{"connector.task_failed slot.inactive"});
        QCOMPARE(shop.take(), QStringList{"firing connector.task_failed"});
        QCOMPARE(parseJson(shop.manager.requests.last().body).value().toArray().size(), 2);

        const QJsonArray findings = reportAsJson(shop.rig.board(), false)["findings"].toArray();
        QCOMPARE(findings.size(), 2);
        QCOMPARE(findings.at(1)["incident"], findings.at(0)["id"]);
        QCOMPARE(findings.at(1)["caused_by"], findings.at(0)["id"]);

        shop.connector().taskState = "RUNNING";
        shop.runAndAlert(5min);
        QCOMPARE(shop.take(), QStringList{"resolved connector.task_failed"});
    }

    void aConsequenceThatThreatensLossIsNotHidden() {
        Alerting shop;
        shop.postgres.limit = 50'000'000;
        open(shop);
        shop.connector().taskState = "FAILED";
        shop.runAndAlert(10min);
        QCOMPARE(shop.take(), QStringList{"firing connector.task_failed"});
        shop.runAndAlert(15min);
        QCOMPARE(shop.take(), QStringList{"firing slot.expiring"});
        QCOMPARE(incidentsOf(shop).size(), 1);
    }

    void twoFaultsInOneFlowAreTwoIncidents() {
        Alerting shop;
        open(shop);
        shop.kafka.groups["g"].members = 0;
        shop.runAndAlert(30s);
        shop.connector().taskState = "FAILED";
        shop.runAndAlert(8min);
        QCOMPARE(incidentsOf(shop), QStringList({"connector.task_failed slot.inactive", "group.stalled"}));
        QCOMPARE(shop.take(), QStringList({"firing connector.task_failed", "firing group.stalled"}));
    }

    void oneRefusedPasswordIsOneIncidentAndAnotherErrorIsNotPartOfIt() {
        Rig rig;
        FakeConnect connect;
        connect.connectors.clear();
        const auto add = [&connect](const QString& name, const char* host, const char* trace) {
            connect.connectors[name] = {
                .prefix = name, .config = {{"database.hostname", host}}, .taskState = "FAILED", .trace = trace};
        };
        add("a", "one.invalid", "password authentication failed");
        add("b", "one.invalid", "password authentication failed");
        add("c", "one.invalid", "RecordTooLargeException");
        add("d", "two.invalid", "password authentication failed");
        FakeCouch couch;
        for (const char* job : {"alpha", "beta"})
            couch.entries[job] = {{"state", "crashing"},
                                  {"error_count", 3},
                                  {"info", QJsonObject{{"error", "unauthorized: the target"}}}};
        rig.watch({QJsonObject{{"name", "cdc"}, {"type", "debezium"}, {"connect_url", connect.url()}},
                   QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}}});
        for (int poll = 0; poll < 12; ++poll)
            rig.round(10s);
        QStringList incidents;
        for (const Incident& incident : rig.board().openIncidents()) {
            QStringList names;
            for (const Finding& finding : incident.findings())
                names << finding.subject;
            incidents << names.join('+');
        }
        incidents.sort();
        QCOMPARE(incidents, QStringList({"a+b", "alpha+beta", "c", "d"}));
    }

    void aPauseIsNotWaitedOutWhileItsSlotRunsOut() {
        for (const bool tight : {true, false}) {
            ShopFlow shop;
            shop.postgres.limit = tight ? 20'000'000 : 20'000'000'000;
            shop.rig.watch(shop.sources());
            shop.run(1min);
            shop.connector().state = shop.connector().taskState = "PAUSED";
            shop.play(10min, [&] { shop.postgres.slotsByName["s"].sent = shop.postgres.head += 200'000; });
            QCOMPARE(incidentsOf(shop).size(), tight ? 1 : 0);
            if (!tight)
                continue;
            QVERIFY(incidentsOf(shop).first().startsWith("connector.paused slot.expiring"));
            HW_CONTAINS(shop.rig.finding("s", "growing").nextStep, "Resume");
        }
    }

    void aPausedConnectorsSlotCountsDownAtOnceAndIsNeverGreenMeanwhile() {
        ShopFlow shop;
        shop.postgres.limit = 20'000'000;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        QVERIFY(!shop.deadline("s"));
        const Instant pausedAt = shop.now();
        shop.connector().state = shop.connector().taskState = "PAUSED";
        const auto write = [&] { shop.postgres.slotsByName["s"].sent = shop.postgres.head += 200'000; };
        shop.play(30s, write);
        QVERIFY(shop.deadline("s"));
        QVERIFY(shop.rig.pipeline("s").health != Health::Ok);
        HW_CONTAINS(shop.rig.pipeline("s").note, "which has stopped");
        shop.play(40s, write);
        QCOMPARE(incidentsOf(shop), QStringList{"connector.paused slot.expiring"});

        shop.postgres.head += 30'000'000;
        shop.play(1min);
        QCOMPARE(shop.rig.rules("s"), "lost");
        HW_CONTAINS(shop.rig.finding("shop", "paused").evidence, "cannot simply be resumed");
        HW_CONTAINS(shop.rig.finding("shop", "paused").nextStep, "when_needed");
        QCOMPARE(incidentsOf(shop), QStringList{"connector.paused slot.lost"});

        // The operator drops the slot, as advised. The advice must go on from there.
        shop.postgres.slotsByName.clear();
        shop.play(3min);
        QCOMPARE(incidentsOf(shop), QStringList{"connector.paused connector.missed_changes"});
        HW_CONTAINS(shop.rig.finding("shop", "paused").evidence, "slot s is gone");
        for (const FindingRow& finding : shop.rig.board().openFindings()) {
            HW_CONTAINS(finding.nextStep(), "when_needed and resume it");
            QCOMPARE(finding.diagnosis.commands.size(), 1);
            QCOMPARE(finding.diagnosis.commands.first().title, "Resume with a new snapshot");
            QVERIFY(finding.since <= pausedAt + shop.pollEvery);
        }
    }

    void aLostSlotIsAnnouncedThoughItJoinsTheStopThatLostIt() {
        Alerting shop;
        shop.postgres.limit = 50'000'000;
        open(shop);
        shop.connector().taskState = "FAILED";
        shop.runAndAlert(25min);
        shop.take();
        shop.postgres.head += 100'000'000;
        shop.runAndAlert(2min);
        QVERIFY(shop.take().contains("firing slot.lost"));
        QCOMPARE(incidentsOf(shop).size(), 1);
        const Incident incident = shop.rig.board().openIncidents().first();
        HW_CONTAINS(incidentTitle(incident.findings()), ", and data was lost");
        HW_CONTAINS(incident.head.nextStep(), "do not restart yet");
        QVERIFY(incident.head.diagnosis.commands.isEmpty());
    }

    void aFailedConnectorHasNotRecoveredWhileItHasNoTask() {
        Alerting shop;
        open(shop);
        shop.connector().taskState = "FAILED";
        shop.runAndAlert(1min);
        QCOMPARE(shop.take(), QStringList{"firing connector.task_failed"});
        shop.connector().taskState.clear();
        shop.runAndAlert(3min);
        QVERIFY(!shop.take().contains("resolved connector.task_failed"));
        shop.connector().taskState = "RUNNING";
        shop.runAndAlert(3min);
        QVERIFY(shop.take().contains("resolved connector.task_failed"));
    }

    void aSlotThatIsLostWithNoWarningIsNotBlamedOnALaterPause() {
        ShopFlow shop;
        shop.postgres.limit = 20'000'000;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.postgres.head += 30'000'000;
        shop.connector().state = shop.connector().taskState = "PAUSED";
        shop.play(2min);
        QVERIFY(incidentsOf(shop).contains("slot.lost"));
    }

    void laterTroubleIsNotWhyAGroupBecameLate() {
        ShopFlow shop;
        shop.rig.watch(shop.sources(), object("{'rules': {'max_behind': '3m'}}"));
        shop.run(2min);
        shop.kafka.groups["g"].members = 0;
        shop.run(6min);
        shop.connector().taskState = "FAILED";
        shop.kafka.up = false;
        shop.run(2min);
        QVERIFY2(incidentsOf(shop).contains("group.stalled flow.late"), qPrintable(incidentsOf(shop).join('|')));
    }

    void oneAcknowledgementCoversWhatFollowsLater() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.connector().taskState = "FAILED";
        shop.run(1min);
        const FindingRow head = shop.rig.board().openFindings().value(0);
        shop.rig.annotate({.type = Annotation::Type::Acknowledgement,
                           .time = shop.now(),
                           .finding = head.key(),
                           .incident = head.incident,
                           .severity = head.health()});
        shop.run(8min);
        QCOMPARE(shop.rig.board().openFindings().size(), 2);
        for (const FindingRow& finding : shop.rig.board().openFindings())
            QVERIFY2(finding.acknowledgement, qPrintable(finding.rule));
    }
};

HW_SUITE(IncidentsTest)

} // namespace hw::test

#include "incidents_test.moc"
