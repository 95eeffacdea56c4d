#include "models/systems/debezium/connect_commands.h"
#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// Tasks that pause, fail, move or lose their worker, and the commands that are offered for them.
class ConnectorTasksTest : public ConnectSuite {
    Q_OBJECT

private slots:
    void aStateThatLastsBecomesItsOwnFinding() {
        const QList<std::tuple<QString, QString, QString, QString>> cases{
            {"PAUSED", "PAUSED", "paused paused", "paused"},
            {"STOPPED", "", "paused not_running", "stopped"},
            {"RUNNING", "UNASSIGNED", "unknown not_running", "unassigned"},
            {"RUNNING", "RESTARTING", "unknown not_running", "restarting"},
            {"RUNNING", "", "unknown not_running", "no task"}};
        for (const auto& [state, taskState, verdict, cause] : cases) {
            Site site;
            site.watch("'connect_url': '%1', 'jolokia_url': '%1/one'",
                       "{'stalled_after': '1m', 'paused_after': '1m'}");
            site.shop().state = state;
            site.shop().taskState = taskState;
            site.play(50s);
            QCOMPARE(site.opened, QStringList());
            QVERIFY(site.rig.pipeline("shop").health != Health::Ok);
            site.play(30s);
            QCOMPARE(site.verdict(), verdict);
            const Diagnosis diagnosis = site.rig.finding("shop", verdict.section(' ', 1));
            QCOMPARE(diagnosis.cause, cause);
            QCOMPARE(diagnosis.commands.value(0).text.contains("/resume"), state != "RUNNING");
            site.shop().state = site.shop().taskState = "RUNNING";
            site.play(1min, site.busy());
            QCOMPARE(site.verdict(), "streaming");
        }
    }

    void aStoppedConnectorThatIsResumedIsCriticalOnlyIfNoTaskComes() {
        Site site;
        site.watch();
        site.shop().state = "STOPPED";
        site.shop().taskState.clear();
        site.play(14min);
        QCOMPARE(site.rig.finding("shop", "not_running").severity, Health::Warning);
        site.shop().state = "RUNNING";
        site.play(20s);
        QCOMPARE(site.rig.finding("shop", "not_running").severity, Health::Warning);
        site.play(5min);
        QCOMPARE(site.rig.finding("shop", "not_running").severity, Health::Critical);
        QCOMPARE(site.rig.finding("shop", "not_running").cause, "no task");
    }

    void aCommandChangesSomethingOnlyWhileItsTroubleIsThere() {
        HW_NEEDS_POSIX("sh");
        const QString name = "it's $HOME";
        FakeServer connect;
        QByteArray status;
        int answerToChange = 202;
        connect.answer = [&](const FakeServer::Request& request) {
            return request.method == "GET" ? FakeServer::Reply{200, status} : FakeServer::Reply{answerToChange};
        };
        const QList<std::tuple<Command, QByteArray, QByteArray, QByteArray>> cases{
            {debezium::resumeCommand(connect.url(), name), "{\"state\":\"PAUSED\"}", "PUT", "resume"},
            {debezium::restartCommand(connect.url(), name), "{\"state\":\"FAILED\"}", "POST",
             "restart?includeTasks=true&onlyFailed=true"},
            {debezium::newSnapshotCommand({}, name), "but this is no longer available on the server", "PATCH",
             "config"}};
        const QHash<QString, QString> environment{{"CONNECT_URL", connect.url()}, {"CONNECT_AUTH", "a b:c"}};
        for (const auto& [command, trouble, method, route] : cases) {
            status = trouble;
            answerToChange = 202;
            QCOMPARE(run("sh", {"-c", command.text}, environment).code, 0);
            QCOMPARE(connect.requests.last().method, method);
            QCOMPARE(connect.requests.last().target, "/connectors/it%27s%20%24HOME/" + route);
            QCOMPARE(connect.requests.last().headers["authorization"], "Basic " + QByteArray("a b:c").toBase64());
            answerToChange = 409;
            const Run refused = run("sh", {"-c", command.text}, environment);
            QVERIFY(refused.code != 0 && !refused.out.contains("accepted"));
            status = "{\"state\":\"RUNNING\"}";
            HW_CONTAINS(run("sh", {"-c", command.text}, environment).out, "Nothing was changed");
            QCOMPARE(connect.requests.last().method, "GET");
        }
    }

    void aStallThatBecomesAFailureIsNotResolvedAndGivesOneInstruction() {
        Site site;
        site.shop().beans = false;
        site.watch();
        site.play(3min);
        site.shop().taskState = "FAILED";
        site.shop().trace =
            "io.debezium.DebeziumException: The connector is trying to read change stream starting at "
            "PostgresOffsetContext [" +
            QString("lsn=LSN{0/2489850}, ").repeated(40) +
            "], but this is no longer available on the server. Reconfigure the connector." +
            QString("\n\tat io.debezium.connector.common.BaseSourceTask.start(Any.java:1)").repeated(200);
        site.play(2min);
        QCOMPARE(site.verdict(), "failed stalled task_failed");
        const Diagnosis failed = site.rig.finding("shop", "task_failed");
        QCOMPARE(failed.cause, "slot");
        HW_CONTAINS(failed.details, "no longer available on the server");
        QCOMPARE(failed.evidence, "The connector still says RUNNING, but that task delivers nothing.");
        HW_CONTAINS(failed.nextStep, "take a new snapshot");
        QCOMPARE(failed.commands.size(), 1);
        HW_CONTAINS(failed.commands.first().text, "when_needed");
        QCOMPARE(site.rig.finding("shop", "stalled").nextStep, failed.nextStep);
    }

    void aPurgedBinlogIsNamedHoweverLongTheMessageBeforeIt() {
        Site site;
        site.shop().taskState = "FAILED";
        site.shop().trace = "ConnectException: " + QString("row, ").repeated(4000) +
                            "\nCaused by: DebeziumException: Could not find GTID state requested by slave in any "
                            "binlog files. Error code: 1236";
        site.watch();
        site.play(20s);
        const Diagnosis failed = site.rig.finding("shop", "task_failed");
        QCOMPARE(failed.cause, "log");
        HW_CONTAINS(failed.nextStep, "delete its offsets");
        QCOMPARE(failed.commands.size(), 0);
    }

    void aConnectorThatSharesItsPrefixIsJudgedUnderItsName() {
        Site site;
        site.connect.connectors["twin"].beans = false;
        site.watch();
        site.play(1min, site.busy());
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "shares its topic prefix with twin");
        site.shop().state = site.shop().taskState = "PAUSED";
        site.play(16min);
        QCOMPARE(site.verdict("pg"), "paused paused");
        QCOMPARE(site.rig.pipeline("twin").state, "absent");
    }

    void aTaskThatMovesBetweenWorkersRaisesNothing() {
        Site site;
        site.watch("'connect_url': '%1', 'workers': [{'jolokia_url': '%1/one'}, {'jolokia_url': '%1/two'}]");
        site.play(30s, site.busy());
        site.connect.answer = [&](const FakeServer::Request& request) {
            return request.path().startsWith("/one") ? FakeServer::Reply{.manner = FakeServer::Reply::Manner::Reset}
                                                     : site.connect.healthy(request);
        };
        site.shop().taskState = "UNASSIGNED";
        site.play(1min);
        QCOMPARE(site.opened, QStringList());
        site.shop() = {.worker = "two"};
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
        site.play(4min, site.busy());
        QCOMPARE(site.opened, {"source.partly_readable"});
    }

    void aTaskOnAWorkerThatIsNotConfiguredHasABlindSpotAndIsNotStalled() {
        Site site;
        site.connect.connectors["other"].prefix = "neighbour";
        site.watch();
        site.play(30s, site.busy());
        site.shop().worker = "two";
        site.play(7min, site.busy());
        QCOMPARE(site.states, {"streaming"});
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "including two");
    }

    void aWorkerThatDiesOrLosesKafkaIsNotTakenAtConnectsWord() {
        for (const bool dies : {true, false}) {
            Site site;
            site.shop().worker = "two";
            site.watch("'connect_url': '%1', 'jolokia_url': '%1/one', 'workers': [{'jolokia_url': '%1/two'}]");
            site.play(30s, site.busy());
            site.shop().taskBeans = false;
            site.connect.offsetsStatus = dies ? 200 : 500;
            site.connect.answer = [&](const FakeServer::Request& request) {
                return dies && request.path().startsWith("/two")
                           ? FakeServer::Reply{.manner = FakeServer::Reply::Manner::Reset}
                           : site.connect.healthy(request);
            };
            site.play(3min);
            QCOMPARE(site.verdict(), dies ? "unknown not_running" : "stalled stalled");
            QCOMPARE(site.rig.finding("shop", dies ? "not_running" : "stalled").cause, dies ? "worker" : "kafka");
        }
    }
};

HW_SUITE(ConnectorTasksTest)

} // namespace hw::test

#include "connector_tasks_test.moc"
