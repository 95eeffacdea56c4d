#include "models/systems/debezium/connector_tracker.h"
#include "models/systems/debezium/snapshot_memory.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

#include <QFile>
#include <QProcess>

namespace hw::test {

/// Every notification repeats the list of tables, so a snapshot of n tables sends n * n names.
class LargeSnapshotTest : public Suite {
    Q_OBJECT

    static constexpr int manyTables = 2000;
    /// The sanitizer ends a process that passes this. Its own needs are about 400 MB of it.
    const QString cap = "hard_rss_limit_mb=620:quarantine_size_mb=8";
    const Instant start = fromUnixMs(1'790'000'000'000);

    static QStringList tablesNamed(int count) {
        QStringList names;
        for (int each = 0; each < count; ++each)
            names << QString("public.t%1").arg(10'000 + each);
        return names;
    }
    /// An incremental snapshot that has reached its last table, and from which a stop took the one before.
    static QList<debezium::Notification> snapshotOf(int count) {
        QStringList queue = tablesNamed(count);
        QStringList steps{"s STARTED " + queue.join(',')};
        while (queue.size() > 1) {
            if (queue.size() == count / 2)
                queue.removeAt(queue.size() - 2);
            steps << "s GO " + queue.join(',') << "s DONE " + queue.join(',') + " SUCCEEDED";
            queue.removeFirst();
        }
        return script(steps.join(';'));
    }
    Update track(debezium::Tracker& tracker, const QList<debezium::Notification>& notifications) const {
        return tracker.track({.harvest = {notifications}, .notificationsCurrent = true}, start + 1h);
    }
    static QJsonValue operationsIn(const Update& update) { return update.pipelines.value(0).values["operations"]; }
    static qsizetype tablesIn(const QJsonValue& operation, const QString& stage) {
        const QJsonArray tables = operation["tables"].toArray();
        return std::count_if(tables.begin(), tables.end(),
                             [&](const QJsonValue& table) { return table["stage"] == stage; });
    }

private slots:
    void initTestCase() {
        QFile log(path("connect.log"));
        QVERIFY(log.open(QIODevice::WriteOnly));
        qint64 time = unixMs(start);
        const auto notify = [&](const QByteArray& type, const QByteArray& data) {
            log.write("INFO [Notification Service]  {aggregateType='Initial Snapshot', type='" + type +
                      "', additionalData={connector_name=shop" + data +
                      "}, timestamp=" + QByteArray::number(++time) + "}\n");
        };
        const QStringList tables = tablesNamed(manyTables);
        const QByteArray list = ", data_collections=" + tables.join(',').toUtf8();
        notify("STARTED", {});
        for (const QString& table : tables) {
            notify("IN_PROGRESS", ", current_collection_in_progress=" + table.toUtf8() + list);
            notify("TABLE_SCAN_COMPLETED", ", status=SUCCEEDED, scanned_collection=" + table.toUtf8() + list);
        }
        notify("COMPLETED", {});
        QVERIFY(log.size() > 85'000'000);
    }

    void whatIsStoredGrowsWithTheTablesNotWithTheirSquare() {
        const auto stored = [&](int tables) {
            debezium::Tracker tracker({});
            qsizetype bytes = 0;
            for (const Record& record : track(tracker, snapshotOf(tables)).records)
                bytes += record.bytes().size();
            return bytes;
        };
        QVERIFY(stored(600) < stored(300) * 9 / 4);
    }

    void longListsGiveTheSameTimelineAfterARestart() {
        const QList<debezium::Notification> notifications = snapshotOf(300);
        debezium::Tracker tracker({});
        const QJsonValue operations = operationsIn(track(tracker, notifications));
        QCOMPARE(tablesIn(operations[0], "scanned"), 298);
        QCOMPARE(tablesIn(operations[0], "removed"), 1);
        QCOMPARE(tablesIn(operations[0], "waiting"), 1);
        HW_CONTAINS(QString::fromUtf8(notifications.first().payload()), "(300 tables in all)");

        debezium::Tracker restarted({});
        restarted.restore(tracker.save());
        QCOMPARE(operationsIn(track(restarted, {})), operations);
        QCOMPARE(operationsIn(track(restarted, notifications)), operations);
    }

    void aListThatTheFirstReleaseKeptWholeIsRecognisedAgain() {
        const debezium::Notification read = snapshotOf(300).first();
        debezium::Notification whole = read;
        whole.data.insert("data_collections", tablesNamed(300).join(','));
        whole.longList = {};
        const auto memory = debezium::SnapshotMemory::fromBytes(debezium::SnapshotMemory{{whole}}.toBytes());
        QCOMPARE(memory.notifications.value(0).fingerprint(), read.fingerprint());
        QCOMPARE(memory.notifications.value(0).tableList().size(), 300);
    }

    void timelineReadsItUnderACap() {
        const Run timeline = highwater({"timeline", "--json", path("connect.log")}, {{"ASAN_OPTIONS", cap}});
        QVERIFY2(timeline.code == 0, timeline.err.left(2000).constData());
        QCOMPARE(tablesIn(timeline.json().value("operations")[0], "scanned"), manyTables);
    }

    void recordKeepsItUnderACap() {
        const QJsonObject source{{"name", "cdc"}, {"type", "debezium"}, {"log_file", path("connect.log")}};
        const QString output = path("large.highwater");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("ASAN_OPTIONS", cap);
        QProcess recorder;
        recorder.setProcessEnvironment(environment);
        recorder.start(highwaterProgram(), {"record", "--output", output, "--workspace",
                                            write("w.json", workspaceOf({source}, {{"poll_interval", "500ms"}}))});
        const auto recorded = [&] {
            const QJsonObject report = highwater({"report", output, "--format", "json"}).json();
            return tablesIn(report["pipelines"][0]["values"]["operations"][0], "scanned") == manyTables;
        };
        QVERIFY(QTest::qWaitFor([&] { return recorder.state() == QProcess::NotRunning || recorded(); }, 300'000));
        QVERIFY2(recorder.state() == QProcess::Running, recorder.readAllStandardError().left(2000).constData());
        recorder.kill();
        QVERIFY(recorder.waitForFinished());
    }
};

HW_SUITE(LargeSnapshotTest)

} // namespace hw::test

#include "large_snapshot_test.moc"
