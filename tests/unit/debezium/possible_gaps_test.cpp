#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// What a connector with no slot may have skipped.
class PossibleGapsTest : public ConnectSuite {
    Q_OBJECT

    static void runOnMariaDb(Site& site, const QString& mode) {
        site.shop().config = {{"connector.class", "io.debezium.connector.mariadb.MariaDbConnector"},
                              {"snapshot.mode", mode}};
        site.connect.answer = [&site](const FakeServer::Request& request) {
            return request.path().endsWith("/topics")
                       ? FakeServer::json(object("{'pg': {'topics': ['shop.sales.orders']}}"))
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
    static void dismissAll(Site& site) {
        for (const Finding& finding : site.rig.board().openFindings())
            site.rig.annotate(
                {.type = Annotation::Type::Dismissal, .time = site.rig.clock.now(), .finding = finding.key()});
    }

private slots:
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

        dismissAll(site);
        site.play(5min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QVERIFY(site.rig.pipeline("shop").transit.completeUpTo);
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
        const auto logStatement = [&] {
            log("statements.log", "WARN [pg|task-0] Received DML '" + statement +
                                      "' for processing, binlog probably "
                                      "contains events generated with statement or mixed based replication format");
        };
        logStatement();
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), counts ? "streaming may_have_skipped" : "streaming");

        dismissAll(site);
        site.play(15min, site.busy());
        QCOMPARE(site.opened, QStringList());
        logStatement();
        site.play(2min, site.busy());
        QCOMPARE(site.opened.isEmpty(), !counts);
    }
};

HW_SUITE(PossibleGapsTest)

} // namespace hw::test

#include "possible_gaps_test.moc"
