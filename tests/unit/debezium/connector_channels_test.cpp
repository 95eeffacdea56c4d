#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// What each channel shows alone, and how the channels add up to one list of connectors.
class ConnectorChannelsTest : public ConnectSuite {
    Q_OBJECT

private slots:
    void offsetsAloneShowStreamingButNeverQuiet() {
        Site site;
        site.watch("'connect_url': '%1'", "{'stalled_after': '20s', 'open_after': '10s'}");
        int poll = 0;
        site.play(5min, [&] {
            if (++poll % 6 == 0)
                site.commit(5s);
        });
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "jolokia_url");
        site.play(3min);
        QCOMPARE(site.verdict(), "unknown unknown");
        HW_CONTAINS(site.rig.finding("shop", "unknown").nextStep, "jolokia_url");
        site.play(2min, [&] { site.commit(6h); });
        QCOMPARE(site.verdict(), "falling_behind falling_behind");
    }

    void theLogAloneWithConnectShowsADatabaseThatRefuses() {
        Site site;
        site.watch(withLog("refusing.log", {}));
        site.play(3min, [&] {
            log("refusing.log",
                "WARN [pg|task-0] WorkerSourceTask{id=pg-0} failed to poll records from SourceTask.\n"
                "org.apache.kafka.connect.errors.RetriableException: Couldn't obtain encoding\n"
                "\tat io.debezium.Any(Any.java:1)\n"
                "Caused by: org.postgresql.util.PSQLException: FATAL: database \"shop\" is not "
                "currently accepting connections");
        });
        QCOMPARE(site.verdict(), "stalled stalled");
        HW_CONTAINS(site.rig.finding("shop", "stalled").details, "not currently accepting connections");
        log("refusing.log", "INFO [pg|task-0] Processing messages");
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aConnectWithoutOffsetsIsABlindSpot() {
        Site site;
        site.connect.offsetsStatus = 404;
        site.watch("'connect_url': '%1'");
        site.play(7min);
        QCOMPARE(site.states, {"running"});
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "Kafka 3.5");
    }

    void aPlaceholderForThePrefixGivesOnePipeline() {
        for (const bool offsets : {true, false}) {
            Site site;
            site.connect.offsetsStatus = offsets ? 200 : 404;
            site.shop().config = object("{'topic.prefix': '${env:PREFIX}'}");
            site.watch();
            site.play(30s, site.busy());
            QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
            QCOMPARE(site.verdict(), "streaming");
            site.shop().beans = false;
            site.play(3min);
            QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
            QCOMPARE(site.verdict(), "stalled stalled");
        }
    }

    void aQuietDatabaseDoesNotFreezeAnothersLag() {
        Site site;
        site.shop().beans = false;
        const QString bean = "debezium.sql_server:type=connector-metrics,context=streaming,server=shop,task=0";
        site.connect.otherBeans = {
            {bean, object("{'Connected': true}")},
            {bean + ",database=busy",
             object("{'MilliSecondsBehindSource': 2000, 'MilliSecondsSinceLastEvent': 5}")},
            {bean + ",database=calm",
             object("{'MilliSecondsBehindSource': 900000, 'MilliSecondsSinceLastEvent': 7200000}")}};
        site.watch();
        site.play(1min, site.busy());
        const QJsonObject values = site.rig.pipeline("shop").values;
        QCOMPARE(values["lag_seconds"], 2);
        QCOMPARE(values["lag_frozen"], false);
        QCOMPARE(values["databases"].toObject(), object("{'busy': {'lag_seconds': 2, 'lag_frozen': false}, "
                                                        "'calm': {'lag_seconds': 900, 'lag_frozen': true}}"));
        QCOMPARE(site.verdict(), "streaming");
    }

    void sinksAreListedWithTheirStateAndGroup() {
        Site site;
        site.connect.connectors["to-s3"].sink = true;
        site.connect.connectors["shop"] = {.config = object("{'consumer.override.group.id': 'search'}"),
                                           .sink = true,
                                           .taskState = "FAILED",
                                           .trace = "java.io.IOException: Connection to search:9200 refused"};
        site.watch();
        site.play(10s);
        QCOMPARE(site.verdict("to-s3"), "running");
        QCOMPARE(site.rig.pipeline("to-s3").values,
                 object("{'kind': 'sink', 'group': 'connect-to-s3', 'dropped_records': 0}"));
        QCOMPARE(site.verdict("shop (sink)"), "failed task_failed");
        QCOMPARE(site.rig.pipeline("shop (sink)").values["group"], "search");
        QCOMPARE(site.verdict(), "quiet");
        site.connect.connectors["to-s3"].taskBeans = false;
        site.play(3min);
        QCOMPARE(site.verdict("to-s3"), "stalled stalled");
    }

    void aSnapshotThatMovesToAWorkerThatIsNotListedIsNotCalledSilent_data() {
        QTest::addColumn<QString>("worker");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("stays") << "one" << "snapshotting snapshot_silent";
        QTest::newRow("moves") << "two" << "streaming";
    }
    void aSnapshotThatMovesToAWorkerThatIsNotListedIsNotCalledSilent() {
        QFETCH(QString, worker);
        QFETCH(QString, verdict);
        Site site;
        QJsonObject started = object("{'id': 's', 'aggregateType': 'Incremental Snapshot', 'type': 'STARTED', "
                                     "'additionalData': {'connector_name': 'shop', 'data_collections': 'a.b'}}");
        started["timestamp"] = qint64{unixMs(site.rig.clock.now())};
        site.connect.otherBeans["debezium.postgres:type=management,context=notifications,server=other"] =
            QJsonObject{{"Notifications", QJsonArray{started}}};
        site.connect.connectors["another"].prefix = "another";
        site.watch();
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "snapshotting");
        site.shop().worker = worker;
        site.play(12min, site.busy());
        QCOMPARE(site.verdict(), verdict);
    }

    void aDeletedConnectorIsGoneThoughItsNotificationsStay() {
        Site site;
        site.watch(withLog("deleted.log"));
        log("deleted.log", "INFO [pg|task-0] [Notification Service]  {id='a', aggregateType='Initial Snapshot', "
                           "type='SKIPPED', additionalData={connector_name=shop}, timestamp=1790000000000}");
        site.play(20s);
        site.connect.connectors.clear();
        site.play(1min);
        QCOMPARE(site.verdict(), "gone gone");
        QCOMPARE(site.opened, {"pipeline.gone"});
    }

    void eachChannelThatFailsIsNamed() {
        Site site;
        FakeConnect jolokia;
        jolokia.connectors = site.connect.connectors;
        site.watch("'connect_url': '%1', 'jolokia_url': '" + jolokia.url() + "/one'");
        site.play(10s);
        site.connect.setListening(false);
        site.play(1min);
        const Diagnosis connectDown = site.rig.finding({}, "partly_readable");
        HW_CONTAINS(connectDown.summary, "Kafka Connect at " + site.connect.url().mid(7) + " is not answering");
        QCOMPARE(site.verdict(), "quiet");

        site.connect.setListening(true);
        jolokia.setListening(false);
        site.play(1min);
        HW_CONTAINS(site.rig.finding({}, "partly_readable").summary, "Jolokia at " + jolokia.url().mid(7));
        QVERIFY(site.rig.finding({}, "partly_readable").cause != connectDown.cause);
        QCOMPARE(site.verdict(), "unknown");

        site.connect.setListening(false);
        site.play(1min);
        HW_CONTAINS(site.rig.finding({}, "unreachable").evidence, "Kafka Connect at " + site.connect.url().mid(7));
    }

    void aDeadWorkerIsNotStreamingThoughItsLogCanBeRead() {
        Site site;
        site.watch(withLog("dead.log"));
        site.play(30s, site.busy());
        site.connect.setListening(false);
        site.play(1min);
        QCOMPARE(site.states, {"unknown"});
        QCOMPARE(site.opened, {"source.partly_readable"});
    }

    void addingConnectsAddressKeepsThePipelineAndItsFinding() {
        Site site;
        site.watch("'jolokia_url': '%1/one'");
        site.play(30s, site.busy());
        QCOMPARE(site.verdict(), "streaming");
        site.shop().beans = false;
        site.play(3min);
        QCOMPARE(site.verdict(), "stalled stalled");
        const QString key = site.rig.board().openFindings().first().key();
        site.watch();
        site.play(1min);
        QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
        QCOMPARE(site.rig.board().openFindings().size(), 1);
        QCOMPARE(site.rig.board().openFindings().first().key(), key);
    }
};

HW_SUITE(ConnectorChannelsTest)

} // namespace hw::test

#include "connector_channels_test.moc"
