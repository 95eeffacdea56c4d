#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

class DroppedRecordsTest : public ConnectSuite {
    Q_OBJECT

    static void tolerate(Site& site) { site.shop().config = object("{'errors.tolerance': 'all'}"); }
    static void countDrop(Site& site) {
        ++site.shop().failures;
        site.shop().lastFailureMs = unixMs(site.rig.clock.now());
    }
    static qint64 dropped(Site& site) { return site.rig.pipeline("shop").values["dropped_records"].toInteger(); }
    void logDrop(const QString& file) const {
        log(file, "ERROR [pg|task-0] WorkerSourceTask{id=pg-0} failed to send record to shop.public.orders: ");
    }

private slots:
    void droppedRecordsOutliveARestartOfTheTaskAndAnEditOfTheSource() {
        Site site;
        site.shop().config = object("{'errors.tolerance': 'all'}");
        site.watch();
        site.play(20s, site.busy());
        site.shop().failures = 3;
        site.shop().lastFailureMs = unixMs(site.rig.clock.now());
        site.play(20s, site.busy());
        const Diagnosis first = site.rig.finding("shop", "dropped_records");
        HW_CONTAINS(first.summary, "dropped 3 records");
        QVERIFY(first.dismissible);

        site.shop().failures = site.shop().written = 0;
        site.watch("'connect_url': '%1', 'jolokia_url': '%1/one', 'timeout': '20s'");
        site.play(11min, site.busy());
        QCOMPARE(site.verdict(), "streaming dropped_records");
        site.shop().failures = 1;
        site.shop().lastFailureMs = unixMs(site.rig.clock.now());
        site.play(10s, site.busy());
        QCOMPARE(site.rig.pipeline("shop").values["dropped_records"], 4);
        QVERIFY(site.rig.finding("shop", "dropped_records").cause != first.cause);
    }

    void anEventThatDebeziumSkipsIsADropUnlessItsModeIsToFail() {
        for (const QString mode : {"warn", "fail"}) {
            Site site;
            site.shop().config = {{"inconsistent.schema.handling.mode", mode}};
            site.watch();
            site.play(20s, site.busy());
            site.shop().erroneous = 2;
            site.play(20s, site.busy());
            QCOMPARE(site.rig.finding("shop", "dropped_records").summary,
                     mode == "warn" ? "Connector shop has dropped at least 2 records" : "");
        }
    }

    void aSinkDropsWhatItSkipsUnlessItKeepsDeadLetters() {
        for (const QString queue : {"", "dead-letters"}) {
            Site site;
            Site::Connector& sink = site.connect.connectors["out"];
            sink.sink = true;
            sink.config = {{"errors.tolerance", "all"}, {"errors.deadletterqueue.topic.name", queue}};
            site.watch();
            site.play(20s, site.busy());
            sink.failures = 4;
            sink.lastFailureMs = unixMs(site.rig.clock.now());
            site.play(20s, site.busy());
            QCOMPARE(site.verdict("out"), queue.isEmpty() ? "running dropped_records" : "running");
            QCOMPARE(site.rig.pipeline("out").values.value("dropped_records"), queue.isEmpty() ? 4 : 0);
        }
    }

    void aFailureThatIsNotToleratedDropsNothing() {
        Site site;
        site.shop().failures = 1;
        site.shop().taskState = "FAILED";
        site.watch();
        site.play(10s);
        QCOMPARE(site.verdict(), "failed task_failed");
    }

    void aDismissalCoversOnlyTheRecordsThatWereCounted() {
        Site site;
        tolerate(site);
        site.watch();
        site.play(20s, site.busy());
        countDrop(site);
        site.play(20s, site.busy());
        site.rig.dismissAll();
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        countDrop(site);
        site.play(10s, site.busy());
        HW_CONTAINS(site.rig.finding("shop", "dropped_records").summary, "dropped 2 records");
    }

    void theLogShowsADropThatARestartTookOffTheCount_data() {
        QTest::addColumn<bool>("staysTolerant");
        QTest::newRow("restarted") << true;
        QTest::newRow("made strict") << false;
    }
    void theLogShowsADropThatARestartTookOffTheCount() {
        QFETCH(bool, staysTolerant);
        Site site;
        tolerate(site);
        site.watch(withLog("restart.log"));
        site.play(20s, site.busy());
        logDrop("restart.log");
        log("restart.log", "INFO [pg|task-0] Stopping task pg-0");
        site.shop().written = 0;
        if (!staysTolerant)
            site.shop().config = {};
        site.play(20s, site.busy());
        QCOMPARE(site.verdict(), "streaming dropped_records");
        QCOMPARE(dropped(site), 1);
    }

    void theLogShowsWhatATransformDropsAndCountsAnUnsentRecordOnce() {
        Site site;
        tolerate(site);
        site.watch(withLog("stages.log"));
        site.play(20s, site.busy());
        logDrop("stages.log");
        for (const QByteArray stage : {"KAFKA_PRODUCE", "TRANSFORMATION", "VALUE_CONVERTER"})
            log("stages.log", "ERROR [pg|task-0] Error encountered in task pg-0. Executing stage '" + stage +
                                  "' with class 'any'.");
        site.play(20s, site.busy());
        QCOMPARE(dropped(site), 3);
    }

    void aDropThatBothChannelsShowCountsOnce() {
        Site site;
        tolerate(site);
        site.watch(withLog("both.log"));
        site.play(20s, site.busy());
        logDrop("both.log");
        countDrop(site);
        site.play(1min, site.busy());
        QCOMPARE(dropped(site), 1);

        logDrop("both.log");
        site.play(1min, site.busy());
        countDrop(site);
        site.play(5min, site.busy());
        QCOMPARE(dropped(site), 2);
        // A record that cannot be converted is only counted.
        countDrop(site);
        site.play(1min, site.busy());
        QCOMPARE(dropped(site), 3);
    }

    void aRecordThatFailedTheTaskBeforeItWasMadeTolerantIsNoDrop() {
        Site site;
        tolerate(site);
        const QString keys = withLog("strict.log");
        logDrop("strict.log");
        log("strict.log", "ERROR [pg|task-0] Task threw an uncaught and unrecoverable exception");
        log("strict.log", "INFO [pg|task-0] Stopping task pg-0");
        site.watch(keys);
        site.play(1min, site.busy());
        QCOMPARE(site.opened, QStringList());
    }

    void dropsOnAWorkerThatIsNotListedAreABlindSpot() {
        Site site;
        tolerate(site);
        site.connect.connectors["other"].prefix = "other";
        site.watch();
        site.play(20s, site.busy());
        QVERIFY(!site.rig.pipeline("shop").blindSpots.join(' ').contains("not noticed"));
        site.shop().worker = "two";
        site.play(20s, site.busy());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "records that it drops are not noticed");
    }
};

HW_SUITE(DroppedRecordsTest)

} // namespace hw::test

#include "dropped_records_test.moc"
