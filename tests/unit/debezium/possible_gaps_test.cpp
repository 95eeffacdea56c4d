#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// What a connector may have skipped, by its own signs.
class PossibleGapsTest : public ConnectSuite {
    Q_OBJECT

    static void runOnMariaDb(Site& site, const QString& mode) {
        site.shop().config = {{"connector.class", "io.debezium.connector.mariadb.MariaDbConnector"},
                              {"snapshot.mode", mode}};
        site.connect.answer = [&site](const FakeServer::Request& request) {
            return request.path().endsWith("/topics")
                       ? FakeServer::json(object("{'pg': {'topics': ['shop.sales.orders', 'shop.sales.returns']}}"))
                       : site.connect.healthy(request);
        };
    }
    static void startAfresh(Site& site) {
        site.shop().state = "STOPPED";
        site.shop().taskState.clear();
        site.shop().offset = {};
        site.play(20s);
        site.shop().state = site.shop().taskState = "RUNNING";
    }
    void logStatement(const QString& file, const QByteArray& statement) const {
        log(file, "WARN [pg|task-0] Received DML '" + statement +
                      "' for processing, binlog probably contains events generated with statement or mixed based "
                      "replication format");
    }
    void logIncrementalSnapshot(Site& site, const QString& file, const QByteArray& table) const {
        const QByteArray time = QByteArray::number(unixMs(site.rig.clock.now()));
        const auto notify = [&](const QByteArray& type, const QByteArray& data) {
            log(file, "INFO [Notification Service]  {id='" + time +
                          "', aggregateType='Incremental Snapshot', type='" + type + "', additionalData={" + data +
                          "connector_name=shop}, timestamp=" + time + '}');
        };
        notify("STARTED", "data_collections=" + table + ", ");
        notify("TABLE_SCAN_COMPLETED",
               "data_collections=" + table + ", scanned_collection=" + table + ", status=SUCCEEDED, ");
        notify("COMPLETED", "");
    }
    void losePosition(Site& site, const QString& file) const {
        runOnMariaDb(site, "no_data");
        site.watch(withLog(file));
        site.play(1min, site.busy());
        startAfresh(site);
        // Under no_data it reports a snapshot that lists its tables and reads none.
        for (const QByteArray type : {"STARTED", "DATA_COLLECTIONS_RESOLVED", "COMPLETED"})
            log(file, "INFO [Notification Service]  {id='" + type + "', aggregateType='Initial Snapshot', type='" +
                          type +
                          "', additionalData={connector_name=shop, "
                          "data_collections=sales.orders,sales.returns,sales.stock}, "
                          "timestamp=" +
                          QByteArray::number(unixMs(site.rig.clock.now())) + '}');
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
    }
    static void listFor(Site& site, const QString& tables, Duration duration) {
        site.shop().config["table.include.list"] = tables;
        site.play(duration, site.busy());
    }

private slots:
    void aTableThatWasOffTheListIsInDoubtUntilItIsCopied() {
        Site site;
        runOnMariaDb(site, "initial");
        site.watch(withLog("relisted.log"));
        listFor(site, "sales.orders,sales.returns", 1min);
        listFor(site, "sales.orders", 5min);
        QCOMPARE(site.opened, QStringList());
        listFor(site, "sales.*", 2min);
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
        QCOMPARE(site.rig.finding("shop", "may_have_skipped").summary,
                 "Connector shop may have missed changes to sales.returns");

        logIncrementalSnapshot(site, "relisted.log", "sales.orders");
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
        logIncrementalSnapshot(site, "relisted.log", "sales.returns");
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aDismissalDoesNotCoverTheNextTimeThatATableIsOffTheList() {
        Site site;
        runOnMariaDb(site, "initial");
        site.watch();
        listFor(site, "sales.*", 1min);
        for (int round = 0; round < 2; ++round) {
            listFor(site, "sales.orders", 2min);
            listFor(site, "sales.*", 2min);
            QCOMPARE(site.verdict(), "streaming may_have_skipped");
            site.rig.dismissAll();
            site.play(2min, site.busy());
            QCOMPARE(site.opened, QStringList());
        }
    }

    void aListWithAPlaceholderMayHaveAnyTable() {
        Site site;
        losePosition(site, "placeholder.log");
        listFor(site, "${env:TABLES}", 1min);
        logIncrementalSnapshot(site, "placeholder.log", "sales.orders");
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
    }

    void anEditThatLosesNothingIsNoFinding_data() {
        QTest::addColumn<QString>("meanwhile");
        QTest::addColumn<QString>("state");
        QTest::newRow("written another way") << "SALES\\.(orders|returns|stock)" << "RUNNING";
        QTest::newRow("a table with no topic") << "sales.orders,sales.returns" << "RUNNING";
        QTest::newRow("a placeholder") << "${env:TABLES}" << "RUNNING";
        QTest::newRow("a pattern that only Java reads") << "sales.\\p{javaLowerCase}+" << "RUNNING";
        QTest::newRow("undone while paused") << "sales.orders" << "PAUSED";
    }
    void anEditThatLosesNothingIsNoFinding() {
        QFETCH(QString, meanwhile);
        QFETCH(QString, state);
        Site site;
        runOnMariaDb(site, "initial");
        site.watch();
        listFor(site, "sales.*", 1min);
        site.shop().state = site.shop().taskState = state;
        listFor(site, meanwhile, 2min);
        site.shop().state = site.shop().taskState = "RUNNING";
        listFor(site, "sales.*", 3min);
        QCOMPARE(site.verdict(), "streaming");
    }

    void aRestartDoesNotMakeUpForALostLog_data() {
        QTest::addColumn<QString>("error");
        QTest::newRow("reset") << "could not find next log; the first event '.' at 0";
        QTest::newRow("purged") << "but this is no longer available on the server";
    }
    void aRestartDoesNotMakeUpForALostLog() {
        QFETCH(QString, error);
        Site site;
        runOnMariaDb(site, "initial");
        site.watch();
        site.play(1min, site.busy());
        site.shop().taskState = "FAILED";
        site.shop().trace = "io.debezium.DebeziumException: " + error;
        site.play(2min);
        QCOMPARE(site.verdict(), "failed task_failed");
        HW_CONTAINS(site.rig.finding("shop", "task_failed").nextStep, "delete its offsets");
        QCOMPARE(site.rig.finding("shop", "task_failed").commands.size(), 0);

        site.shop().taskState = "RUNNING";
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
        QVERIFY(!site.rig.pipeline("shop").transit.completeUpTo);

        startAfresh(site);
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
        QVERIFY(site.rig.pipeline("shop").transit.completeUpTo);
    }

    void aSlotThatIsNotWatchedIsLostByTheConnectorsWord_data() {
        QTest::addColumn<QString>("error");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("lost") << "can no longer get changes from replication slot" << "streaming may_have_skipped";
        QTest::newRow("passed") << "PostgresOffsetContext, but this is no longer available on the server"
                                << "streaming may_have_skipped";
        QTest::newRow("only in use") << "replication slot debezium is active" << "streaming";
    }
    void aSlotThatIsNotWatchedIsLostByTheConnectorsWord() {
        QFETCH(QString, error);
        QFETCH(QString, verdict);
        Site site;
        site.shop().config = {{"snapshot.mode", "no_data"}};
        site.watch();
        site.play(1min, site.busy());
        site.shop().taskState = "FAILED";
        site.shop().trace = "io.debezium.DebeziumException: " + error;
        site.play(2min);
        site.shop().taskState = "RUNNING";
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), verdict);

        startAfresh(site);
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming may_have_skipped");
        site.shop().config = {{"snapshot.mode", "initial"}};
        startAfresh(site);
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void anyOtherFailureLeavesNoDoubt() {
        Site site;
        runOnMariaDb(site, "no_data");
        site.watch();
        site.play(1min, site.busy());
        site.shop().taskState = "FAILED";
        site.shop().trace = "java.sql.SQLException: Socket fail to connect";
        site.play(1min);
        site.shop().taskState = "RUNNING";
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void deletedOffsetsLeaveAGapUnlessTheRowsAreCopied_data() {
        QTest::addColumn<QString>("mode");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("no rows") << "no_data" << "streaming may_have_skipped";
        QTest::newRow("all rows") << "initial" << "streaming";
    }
    void deletedOffsetsLeaveAGapUnlessTheRowsAreCopied() {
        QFETCH(QString, mode);
        QFETCH(QString, verdict);
        Site site;
        runOnMariaDb(site, mode);
        site.shop().offset = {};
        site.watch();
        site.play(20s);
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        startAfresh(site);
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), verdict);

        site.rig.dismissAll();
        site.play(5min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QVERIFY(site.rig.pipeline("shop").transit.completeUpTo);
    }

    void incrementalSnapshotsOfEveryTableMakeUpForALostPosition() {
        Site site;
        losePosition(site, "copies.log");
        logIncrementalSnapshot(site, "copies.log", "sales.orders");
        site.play(3min, site.busy());
        logIncrementalSnapshot(site, "copies.log", "sales.returns");
        site.play(3min, site.busy());
        // It has no topic for this one.
        HW_CONTAINS(site.rig.finding("shop", "may_have_skipped").evidence, "no snapshot of sales.stock.");
        logIncrementalSnapshot(site, "copies.log", "sales.stock");
        site.play(3min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aDismissalCoversOnlyWhatTheFindingToldOf() {
        Site site;
        losePosition(site, "both.log");
        logStatement("both.log", "delete from orders");
        site.play(1min, site.busy());
        site.rig.dismissAll();
        site.play(2min, site.busy());
        HW_CONTAINS(site.rig.finding("shop", "may_have_skipped").summary, "changes to sales.orders");

        site.rig.dismissAll();
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        const auto goOnWithStatements = [&] {
            site.busy()();
            logStatement("both.log", "delete from returns");
        };
        for (int round = 0; round < 2; ++round) {
            site.play(2min, goOnWithStatements);
            HW_CONTAINS(site.rig.finding("shop", "may_have_skipped").summary, "changes to sales.returns");
            site.rig.dismissAll();
        }
    }

    void aStatementCountsOnlyIfItChangesACapturedTable_data() {
        QTest::addColumn<QByteArray>("statement");
        QTest::addColumn<bool>("counts");
        QTest::newRow("insert") << QByteArray("insert into sales.orders(item) values('x')") << true;
        QTest::newRow("quoted") << QByteArray("INSERT IGNORE INTO `sales`.`orders` VALUES (1)") << true;
        QTest::newRow("no database") << QByteArray("delete from orders where id<10") << true;
        QTest::newRow("update") << QByteArray("UPDATE LOW_PRIORITY orders SET item = 1") << true;
        QTest::newRow("another database") << QByteArray("update archive.orders set item = 1") << false;
        QTest::newRow("only read") << QByteArray("REPLACE INTO percona.checksums SELECT 1 FROM sales.orders")
                                   << false;
        QTest::newRow("like an error") << QByteArray("insert into errors values('Socket fail to connect')")
                                       << false;
    }
    void aStatementCountsOnlyIfItChangesACapturedTable() {
        QFETCH(QByteArray, statement);
        QFETCH(bool, counts);
        Site site;
        runOnMariaDb(site, "initial");
        site.watch(withLog("statements.log"));
        site.play(1min, site.busy());
        logStatement("statements.log", statement);
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), counts ? "streaming may_have_skipped" : "streaming");

        site.rig.dismissAll();
        site.play(1min, site.busy());
        QCOMPARE(site.opened, QStringList());
        logStatement("statements.log", statement);
        site.play(2min, site.busy());
        QCOMPARE(site.opened.isEmpty(), !counts);
    }
};

HW_SUITE(PossibleGapsTest)

} // namespace hw::test

#include "possible_gaps_test.moc"
