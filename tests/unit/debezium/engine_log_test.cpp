#include "tests/unit/debezium/connect_site.h"

#include <QJsonDocument>

namespace hw::test {

/// Debezium Server's log, in both of its layouts. The messages are those that Debezium 3.7's engine writes.
class EngineLogTest : public ConnectSuite {
    Q_OBJECT

    static constexpr auto ownThread = "debezium-postgresconnector-shop-change-event-source-coordinator";
    static constexpr auto refusal = "FATAL: database \"shop\" is not currently accepting connections";

    struct Entry {
        QString level;
        QString message;
        QString thread = "pool-2-thread-1";
        /// The messages of its exception and of that one's causes.
        QStringList causes;
    };

    static QByteArray plainLines(const Entry& entry) {
        QString text = QString("2026-09-21 10:00:00,001 %1 [io.deb.emb.asy.Engine] (%2) %3")
                           .arg(entry.level, -5)
                           .arg(entry.thread, entry.message);
        for (qsizetype at = 0; at < entry.causes.size(); ++at)
            text += (at == 0 ? ": " : "Caused by: ") + ("some.Exception: " + entry.causes[at]) +
                    "\n\tat some.Class.run\n";
        return text.toUtf8() + '\n';
    }
    static QByteArray jsonLine(const Entry& entry) {
        QJsonObject exception;
        for (qsizetype at = entry.causes.size() - 1; at >= 0; --at)
            exception = {{"exceptionType", "some.Exception"},
                         {"message", entry.causes[at]},
                         {"causedBy", QJsonObject{{"exception", exception}}}};
        const QJsonObject line{{"loggerClassName", "org.slf4j.impl.Slf4jLogger"},
                               {"level", entry.level},
                               {"message", entry.message},
                               {"threadName", entry.thread},
                               {"exception", exception}};
        return QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
    }
    QString logName() const { return QString(QTest::currentTestFunction()) + QTest::currentDataTag(); }
    void say(const Entry& entry) const {
        QFile file(path(logName()));
        QVERIFY(file.open(QIODevice::Append));
        QFETCH(const bool, isJson);
        file.write(isJson ? jsonLine(entry) : plainLines(entry));
    }
    void watch(Site& site) const { site.watch("'log_file': '" + write(logName(), {}) + '\''); }
    void start() const {
        say({"INFO", "Engine state has changed from 'STARTING_TASKS' to 'POLLING_TASKS'"});
        say({"INFO", "Processing messages", ownThread});
    }
    static void addLayouts() {
        QTest::addColumn<bool>("isJson");
        QTest::newRow("plain") << false;
        QTest::newRow("json") << true;
    }

private slots:
    void retriesThatNameNoConnectorAreItsOneConnectorsStall_data() { addLayouts(); }
    void retriesThatNameNoConnectorAreItsOneConnectorsStall() {
        const Entry retry{.level = "INFO",
                          .message =
                              "Failed with retriable exception, will retry later; attempt #2 out of infinity",
                          .causes = {"Couldn't obtain encoding for database", refusal}};
        Site site;
        watch(site);
        start();
        site.play(1min);
        // A restart of the database costs a retry or two.
        site.play(20s, [&] { say(retry); });
        say({"INFO", "Processing messages", ownThread});
        site.play(6min);
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "a sink that hangs is not seen");

        site.play(4min, [&] { say(retry); });
        QCOMPARE(site.verdict(), "stalled stalled");
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "database");
        HW_CONTAINS(site.rig.finding("shop", "stalled").details, refusal);
        say({"INFO", "Processing messages", ownThread});
        site.play(3min);
        QCOMPARE(site.rig.rules("shop"), "");
    }

    void itsSettingsNameItsSlotAndOnlyAStopThatLastsIsAFinding_data() { addLayouts(); }
    void itsSettingsNameItsSlotAndOnlyAStopThatLastsIsAFinding() {
        Site site;
        watch(site);
        say({"INFO",
             "Starting PostgresConnectorTask with configuration:\n   slot.name = one\n   database.hostname = db"});
        start();
        site.play(1min);
        const Endpoint slot = site.rig.pipeline("shop").transit.reads.value(0);
        QCOMPARE(slot.name + ' ' + slot.addresses.value(0), "one db:5432");
        say({"INFO", "Engine state has changed from 'POLLING_TASKS' to 'STOPPING'"});
        site.play(1min);
        QVERIFY(site.rig.pipeline("shop").health != Health::Ok);
        start();
        site.play(6min);
        QCOMPARE(site.opened, QStringList());
        say({"INFO", "Engine state has changed from 'POLLING_TASKS' to 'STOPPING'"});
        site.play(7min);
        QCOMPARE(site.rig.rules("shop"), "not_running");
    }

    void aFailureLastsUntilTheEngineHasStartedAgain_data() { addLayouts(); }
    void aFailureLastsUntilTheEngineHasStartedAgain() {
        Site site;
        watch(site);
        say({"INFO", "Engine state has changed from 'CREATING' to 'INITIALIZING'"});
        site.play(10s);
        QVERIFY(site.rig.board().health() != Health::Ok);
        // It never gets as far as listing its settings, so only a thread names it.
        say({"ERROR", "Failed testing connection", "debezium-postgresconnector-shop-connection-validation"});
        say({.level = "ERROR",
             .message = "Engine has failed with ",
             .causes = {"It cannot start", "FATAL: password authentication failed"}});
        site.play(1min);
        QCOMPARE(site.verdict(), "failed task_failed");
        HW_CONTAINS(site.rig.finding("shop", "task_failed").nextStep,
                    "password, or its access to the database, then start Debezium Server");
        QVERIFY(site.rig.finding("shop", "task_failed").commands.isEmpty());
        start();
        site.play(3min);
        QCOMPARE(site.rig.rules("shop"), "");

        say({.level = "ERROR",
             .message = "Engine has failed with ",
             .causes = {"The sink gave up", "RecordTooLargeException"}});
        site.play(1min);
        const Diagnosis atSink = site.rig.finding("shop", "task_failed");
        HW_CONTAINS(atSink.details, "RecordTooLargeException");
        QVERIFY2(!atSink.nextStep.contains("producer.override"), qPrintable(atSink.nextStep));
    }
};

HW_SUITE(EngineLogTest)

} // namespace hw::test

#include "engine_log_test.moc"
