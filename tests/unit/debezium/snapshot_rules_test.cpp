#include "models/clients/kafka/topic_reader.h"
#include "models/systems/debezium/connector_tracker.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

namespace hw::test {

class SnapshotRulesTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);
    const QString keyless = "s STARTED a; s DONE a NO_PRIMARY_KEY; s COMPLETED";
    const QByteArray execute = "{'id': 's', 'type': 'execute-snapshot', 'data': {'data-collections': ['a']}}";

    static debezium::Reading readingOf(const QList<debezium::Notification>& notifications,
                                       debezium::Reading reading = {}) {
        reading.harvest.addChannel({notifications}, debezium::Notification::Sink);
        reading.notificationsCurrent = reading.signalsRead = true;
        return reading;
    }
    Update track(const QString& steps, Duration later = 1min, const debezium::Reading& reading = {}) const {
        return debezium::Tracker({}).track(readingOf(script(steps), reading), start + later);
    }
    static QMap<QString, Diagnosis> findings(const Update& update) {
        QMap<QString, Diagnosis> found;
        for (const Condition& condition : update.conditions) {
            if (condition.truth == Condition::Truth::True)
                found.insert(condition.rule.section('.', 1), *condition.diagnosis);
        }
        return found;
    }
    static bool cleared(const Update& update, const QString& rule) {
        return std::ranges::any_of(update.conditions, [&](const Condition& each) {
            return each.rule == "connector." + rule && each.truth == Condition::Truth::False;
        });
    }
    static QString rules(const Update& update) { return findings(update).keys().join(' '); }
    /// The connector's state, then the rules that are true.
    QString judge(const QString& steps, Duration later = 1min, const debezium::Reading& reading = {}) const {
        const Update update = track(steps, later, reading);
        return (update.pipelines.value(0).state + ' ' + rules(update)).trimmed();
    }
    debezium::Reading signalled(const QByteArray& key, const QByteArray& value, Duration at = 0s,
                                debezium::Reading reading = {}) const {
        reading.newSignals
            << debezium::Signal::parse(key, QByteArray(value).replace('\'', '"'), start + at).value();
        return reading;
    }
    static debezium::Reading inConnect(const QString& config, const QString& task = "RUNNING") {
        return {.connect = debezium::parseConnectors(
                    object("{'c': {'info': {'config': {'topic.prefix': 'shop', " + config +
                           "}}, 'status': {'connector': {'state': 'RUNNING'}, 'tasks': [{'id': 0, 'state': '" +
                           task + "'}]}}}"))};
    }

private slots:
    void aTableStaysReportedUntilALaterSnapshotCopiesIt() {
        const QString failed = "s STARTED a; s DONE a SQL_EXCEPTION; s COMPLETED";
        QCOMPARE(judge(failed), "idle table_not_copied");
        QCOMPARE(judge(failed + "; t STARTED b; t DONE b SUCCEEDED; t COMPLETED"), "idle table_not_copied");
        QCOMPARE(judge(failed + "; t STARTED a; t DONE a SUCCEEDED; t COMPLETED"), "idle");
        QCOMPARE(judge(failed + "; i STARTED; i DONE a SUCCEEDED; i COMPLETED"), "idle");
        QCOMPARE(judge("t STARTED a; t DONE a SUCCEEDED; t COMPLETED; " + failed), "idle table_not_copied");
        QCOMPARE(judge("s STARTED a,b; s DONE b SUCCEEDED; s COMPLETED"), "idle table_not_copied");
    }

    void aSnapshotThatMayLeaveRowsOutMakesUpOnlyForAnotherSuch() {
        const QString again = "; t STARTED a; t DONE a SUCCEEDED; t COMPLETED";
        const auto with = [this](const QByteArray& id, const QByteArray& data,
                                 const debezium::Reading& before = {}) {
            return signalled("shop",
                             "{'id': '" + id +
                                 "', 'type': 'execute-snapshot', 'data': {'data-collections': ['a'], " + data +
                                 "}}",
                             id == "s" ? 0s : 4s, before);
        };
        const QByteArray filter = "'additional-conditions': [{'data-collection': 'a', 'filter': 'id = 5'}]";
        for (const QByteArray& data : {filter, QByteArray("'surrogate-key': 'k'")}) {
            const Update update = track(keyless + again, 1min, with("t", data));
            QCOMPARE(rules(update), "table_not_copied");
            HW_CONTAINS(findings(update)["table_not_copied"].nextStep, "may have left rows out");
        }
        QCOMPARE(judge(keyless + again, 1min, with("t", "'additional-conditions': [], 'surrogate-key': ''")),
                 "idle");
        QCOMPARE(judge("s STARTED a; s ABORTED a" + again, 1min, with("t", filter)), "idle snapshot_aborted");
        QCOMPARE(judge("s STARTED a; s ABORTED a" + again, 1min, with("t", filter, with("s", filter))), "idle");
    }

    void aFilterNarrowsOnlyTheTableThatItIsFor() {
        const QString steps = keyless + "; t STARTED a,b; t DONE a,b SUCCEEDED; t DONE b SUCCEEDED; t COMPLETED";
        const auto filtering = [this](const QByteArray& table) {
            return signalled("shop",
                             "{'id': 't', 'type': 'execute-snapshot', 'data': {'data-collections': ['a', 'b'], "
                             "'additional-conditions': [{'data-collection': '" +
                                 table + "', 'filter': 'id = 5'}]}}",
                             4s);
        };
        QCOMPARE(judge(steps, 1min, filtering("b")), "idle");
        QCOMPARE(judge(steps, 1min, filtering("a")), "idle table_not_copied");
        QCOMPARE(judge(steps, 1min, filtering(".*")), "idle table_not_copied");
    }

    void reportsASnapshotThatEndedEarlyOrWentSilent() {
        QCOMPARE(judge("s STARTED a; s ABORTED a"), "idle snapshot_aborted");
        QCOMPARE(judge("i STARTED; i GO a; i STARTED", 30min), "snapshotting snapshot_interrupted");
        QCOMPARE(judge("i STARTED; i GO a; i STARTED; i DONE a SUCCEEDED; i COMPLETED"), "idle");
        QCOMPARE(judge("s STARTED a", 9min), "snapshotting");
        QCOMPARE(judge("s STARTED a", 11min), "snapshotting snapshot_silent");
        QCOMPARE(judge("s STARTED a; i STARTED; i GO b", 11min), "snapshotting");
        QVERIFY(!judge("s STARTED a; s PAUSED a", 11min).contains("snapshot_silent"));
    }

    void anAbortedBlockingSnapshotEndsWhenItsTableIsCopiedByAnyMeans() {
        const QString aborted = "i SKIPPED; i STARTED; i GO orders; i ABORTED";
        QCOMPARE(judge(aborted), "idle snapshot_aborted");
        QCOMPARE(judge(aborted + "; i STARTED; i DONE items SUCCEEDED; i COMPLETED"), "idle snapshot_aborted");
        QCOMPARE(judge(aborted + "; i SKIPPED"), "idle snapshot_aborted");
        QCOMPARE(judge(aborted + "; i STARTED; i DONE orders SUCCEEDED; i COMPLETED"), "idle");
        QCOMPARE(judge(aborted + "; s STARTED orders; s DONE orders SUCCEEDED; s COMPLETED"), "idle");
        QCOMPARE(judge("s STARTED b; " + aborted +
                       "; t GO b,orders; t DONE b,orders EMPTY; t DONE orders EMPTY; "
                       "t COMPLETED"),
                 "idle");
        const Diagnosis finding = findings(track(aborted)).value("snapshot_aborted");
        QVERIFY(finding.dismissible);
        HW_CONTAINS(finding.nextStep, "then copy orders with a blocking snapshot");
        HW_CONTAINS(finding.commands.value(0).text, R"("data-collections":["orders"])");
    }

    void aBlockingSnapshotThatNamedNoTableIsKnownByItsSignal() {
        const auto blocking = signalled("shop", "{'id': 'b', 'type': 'execute-snapshot', 'data': {'type': "
                                                "'blocking', 'data-collections': ['ord.*']}}");
        const QString aborted = "i STARTED; i ABORTED";
        QCOMPARE(judge(aborted + "; i STARTED; i DONE items EMPTY; i COMPLETED", 1min, blocking),
                 "idle snapshot_aborted");
        QCOMPARE(judge(aborted + "; s STARTED orders; s DONE orders EMPTY; s COMPLETED", 1min, blocking), "idle");
        QCOMPARE(judge(aborted + "; i STARTED; i DONE items EMPTY; i COMPLETED"), "idle");
        const Update unmatched = track("i STARTED; i DATA_COLLECTIONS_RESOLVED; i COMPLETED", 1min, blocking);
        HW_CONTAINS(findings(unmatched)["table_not_copied"].summary, "ord.* was not copied: it matches no");
    }

    void theSignalTableIsNeitherCountedNorAskedFor() {
        const QString half = "i STARTED; i GO a,b; i DONE a,b,signals SUCCEEDED; i GO b,a";
        QCOMPARE(track(half).pipelines.value(0).glance.behind, "1 of 2 tables");
        const Diagnosis finding = findings(track(half + "; i ABORTED")).value("snapshot_aborted");
        HW_CONTAINS(finding.evidence, "1 of 2 tables copied");
        HW_CONTAINS(finding.commands.value(0).text, R"("data-collections":["b"])");
        QCOMPARE(judge("i STARTED; i DATA_COLLECTIONS_RESOLVED a,signals; i ABORTED; i STARTED; i GO a; "
                       "i DONE a,signals EMPTY; i COMPLETED"),
                 "idle");
    }

    void twoTasksAreOneSnapshotUntilBothEnd() {
        const QString oneEnded = "i STARTED; i STARTED; i GO x.dbo.a; i GO y.dbo.b; i DONE x.dbo.a SUCCEEDED; "
                                 "i COMPLETED";
        QCOMPARE(judge(oneEnded), "snapshotting");
        QCOMPARE(judge(oneEnded + "; i DONE y.dbo.b SUCCEEDED; i COMPLETED"), "idle");
        QCOMPARE(judge(oneEnded + "; i ABORTED"), "idle snapshot_aborted");
    }

    void aTableWithNoKeyIsNotOfferedTheSignalThatFailed() {
        const Diagnosis finding = findings(track(keyless)).value("table_not_copied");
        HW_CONTAINS(finding.nextStep, "Copy a with a blocking snapshot");
        HW_CONTAINS(finding.commands.value(0).text, R"("type":"blocking")");
        for (const Command& command : finding.commands)
            QVERIFY(!command.text.contains("incremental") || command.text.contains("surrogate-key"));
    }

    void aTableWhoseSchemaIsUnknownMayNeedABlockingSnapshot() {
        const auto adviceFor = [&](const QString& status) {
            return findings(track("s STARTED a; s DONE a " + status + "; s COMPLETED"))["table_not_copied"]
                .nextStep;
        };
        HW_CONTAINS(adviceFor("UNKNOWN_SCHEMA"), "were right, take a blocking one");
        QVERIFY(!adviceFor("SQL_EXCEPTION").contains("blocking"));
    }

    void aFindingCanBeDismissedOnceItsSnapshotIsOverAndTheNextFailureIsAnotherCause() {
        const auto finding = [&](const QString& steps, Duration later = 1min) {
            return findings(track(steps, later)).value("table_not_copied");
        };
        QVERIFY(!finding("s STARTED a,b; s DONE a,b NO_PRIMARY_KEY").dismissible);
        QVERIFY(finding(keyless).dismissible);
        QVERIFY(finding(keyless) == finding(keyless, 5h));
        QVERIFY(finding(keyless).cause !=
                finding(keyless + "; t STARTED b; t DONE b NO_PRIMARY_KEY; t COMPLETED").cause);
        QVERIFY(!findings(track("s STARTED a", 11min)).value("snapshot_silent").dismissible);
    }

    void theFindingsGiveOneInstruction_data() {
        QTest::addColumn<QString>("then");
        QTest::addColumn<QString>("instruction");
        QTest::newRow("nothing") << "" << "Copy b with an incremental snapshot";
        QTest::newRow("one is copied") << "; u STARTED b" << "Copy a with a blocking snapshot";
        QTest::newRow("both are copied") << "; i STARTED; i GO a,b" << "Wait for the snapshot";
        QTest::newRow("paused") << "; u STARTED b; u PAUSED b" << "esume";
    }
    void theFindingsGiveOneInstruction() {
        QFETCH(QString, then);
        QFETCH(QString, instruction);
        const auto found = findings(track(keyless + "; t STARTED b; t ABORTED b" + then));
        HW_CONTAINS(found["table_not_copied"].nextStep, instruction);
        QCOMPARE(found["snapshot_aborted"].nextStep, found["table_not_copied"].nextStep);
        QVERIFY(found["snapshot_aborted"].commands == found["table_not_copied"].commands);
    }

    void whatStandsInASignalsWayComesFirst() {
        const auto failed = findings(track(keyless, 1min, inConnect("'a': 'b'", "FAILED")));
        QVERIFY(!failed["task_failed"].nextStep.isEmpty());
        QCOMPARE(failed["table_not_copied"].nextStep, failed["task_failed"].nextStep);
        const auto nextStep = [&](const QString& config) {
            return findings(track(keyless, 1min, inConnect(config)))["table_not_copied"].nextStep;
        };
        HW_CONTAINS(nextStep("'a': 'b'"), "Add kafka to the connector's signal.enabled.channels, then copy a");
        QVERIFY(nextStep("'signal.enabled.channels': 'source,kafka'").startsWith("Copy a"));
    }

    void namesAreWrittenAsEachConnectorReadsThem() {
        const auto commands = [&](const QString& type, const QString& table) {
            const QString steps = QString("s STARTED %1; s DONE %1 SQL_EXCEPTION; s COMPLETED").arg(table);
            const auto connect = inConnect("'connector.class': 'io.debezium.connector." + type + "Connector'");
            return findings(track(steps, 1min, connect))["table_not_copied"].commands;
        };
        HW_CONTAINS(commands("mongodb.MongoDb", "shop.order-items").value(0).text, R"(["shop.order-items"])");
        HW_CONTAINS(commands("mongodb.MongoDb", "shop.a+b").value(0).text, R"(["shop.a+b"])");
        HW_CONTAINS(commands("oracle.Oracle", "PDB.HR.A$B").value(0).text, R"(["PDB.HR.A\\$B"])");
        HW_CONTAINS(commands("oracle.Oracle", "PDB.HR.A$B").value(2).text, "topic='shop.HR.A_B'");
        QVERIFY(!commands("oracle.Oracle", "PDB.HR.STAFF").value(2).text.contains("PDB"));
        HW_CONTAINS(commands("sqlserver.SqlServer", "x.dbo.a").value(2).text, "topic='shop.x.dbo.a'");
    }

    void reportsASignalThatNothingFollowed() {
        QCOMPARE(judge("i SKIPPED", 1min, signalled("shop", execute)), "idle");
        QCOMPARE(judge("i SKIPPED", 3min, signalled("shop", execute)), "idle signal_ignored");
        QCOMPARE(judge("s STARTED a", 3min, signalled("shop", execute)), "snapshotting");
        QCOMPARE(judge("s STARTED a", 3min, signalled("shpo", execute)), "snapshotting signal_ignored");
        QCOMPARE(judge("i SKIPPED", 3min, signalled("shop", "{'type': 'stop-snapshot', 'data': {}}")), "idle");
        QCOMPARE(judge("i SKIPPED", 5s, signalled("shop", "{'type': 'pause-snapshot'}")), "idle signal_ignored");
        const QByteArray blocking = QByteArray(execute).replace("'data': {", "'data': {'type': 'blocking', ");
        QCOMPARE(judge("i SKIPPED", 3min, signalled("shop", blocking)), "idle signal_ignored");
        QCOMPARE(judge("i STARTED; i DONE b EMPTY; i COMPLETED", 3min, signalled("shop", blocking)),
                 "idle signal_ignored");
        QCOMPARE(judge("i STARTED; i DONE a EMPTY; i COMPLETED", 3min, signalled("shop", blocking)), "idle");
    }

    void aSignalThatMustWaitOrChangesNothingIsNotIgnored() {
        const auto control = [&](const QByteArray& type) {
            const auto reading = signalled("shop", "{'type': '" + type + "-snapshot', 'data': {}}", 1min);
            return findings(track("s STARTED a; s PAUSED a", 5min, reading));
        };
        QCOMPARE(judge("i STARTED; i GO b", 30min, signalled("shop", execute, 1min)), "snapshotting");
        QVERIFY(!control("pause").contains("signal_ignored"));
        QVERIFY(control("resume").contains("signal_ignored"));
        HW_CONTAINS(control("stop")["signal_ignored"].evidence, "waits for the paused snapshot");
    }

    void anIgnoredSignalIsNotResolvedByTimeOrByAnotherSignalAlone() {
        debezium::Tracker tracker({});
        const auto poll = [&](Duration at, const debezium::Reading& reading) {
            return tracker.track(reading, start + at);
        };
        QCOMPARE(rules(poll(3min, readingOf(script("i SKIPPED"), signalled("shop", execute)))), "signal_ignored");
        QCOMPARE(rules(poll(30h, readingOf({}))), "signal_ignored");
        const Update waiting = poll(31h, readingOf({}, signalled("shop", execute, 31h)));
        QVERIFY(rules(waiting).isEmpty() && !cleared(waiting, "signal_ignored"));
        auto answer = script("s STARTED a");
        answer[0].time = start + 31h + 1s;
        QVERIFY(cleared(poll(31h + 5s, readingOf(answer)), "signal_ignored"));
        QCOMPARE(judge("i SKIPPED", 30h, signalled("shop", execute)), "idle");
    }

    void nothingIsOkWhileTheNewestRecordCannotBeRead_data() {
        QTest::addColumn<QByteArray>("value");
        QTest::addColumn<QString>("reason");
        QTest::newRow("null") << QByteArray() << "CloudEvents";
        QTest::newRow("Protobuf") << QByteArray("\0\0\0\0\7\0\12\1s", 9) << "has a schema id";
        QTest::newRow("other JSON") << QByteArray("{}") << "no type";
    }
    void nothingIsOkWhileTheNewestRecordCannotBeRead() {
        QFETCH(QByteArray, value);
        QFETCH(QString, reason);
        debezium::Tracker tracker({});
        const auto poll = [&](const QList<KafkaRecord>& records, const QStringList& channels = {"sink"}) {
            debezium::Reading reading{.channels = channels, .notificationsCurrent = true};
            reading.harvest.addChannel(debezium::harvestRecords(records), debezium::Notification::Sink);
            return tracker.track(reading, start + 1min);
        };
        const auto good = script("i SKIPPED; i SKIPPED");
        // The unreadable record is the newer one, though its partition comes first.
        poll({{0, 0, start + 1s, {}, value}, {1, 0, start, {}, good[0].payload()}});
        const Update blind = poll({});
        QCOMPARE(blind.health, Health::Warning);
        HW_CONTAINS(blind.unread.value(0).cause, reason);
        QCOMPARE(blind.unread.value(0).pipelines, QStringList{"shop"});
        QCOMPARE(blind.pipelines.value(0).health, Health::Unknown);
        QVERIFY(!cleared(blind, "snapshot_aborted"));

        const Update covered = poll({}, {"sink", "log"});
        QCOMPARE(covered.health, Health::Warning);
        QCOMPARE(covered.pipelines.value(0).health, Health::Ok);

        const Update again = poll({{1, 1, start + 2s, {}, good[1].payload()}});
        QCOMPARE(again.health, Health::Ok);
        QCOMPARE(again.pipelines.value(0).health, Health::Ok);
    }

    void memoryLevelsOffUnderChurnAndForgetsNoMissingTable() {
        debezium::Tracker tracker({});
        tracker.track(readingOf(script(keyless)), start + 1min);
        QList<qsizetype> sizes;
        Update update;
        for (int day = 1; day <= 30; ++day) {
            debezium::Reading reading;
            QList<debezium::Notification> notifications;
            for (int run = 0; run < 80; ++run) {
                const Instant time = start + day * 24h + run * 1min;
                const QString id = QString("%1-%2").arg(day).arg(run);
                for (auto each : script("i SKIPPED") + script("i SKIPPED", "passing-" + id)) {
                    each.time = time;
                    notifications << each;
                }
                reading.newSignals << debezium::Signal{
                    .connector = "shop", .id = id, .type = "stop-snapshot", .time = time};
            }
            update = tracker.track(readingOf(notifications, reading), start + day * 24h + 2h);
            QCOMPARE(std::ranges::count(update.events, QString("stop-snapshot"), &Event::label), 80);
            sizes << tracker.save().size();
        }
        QVERIFY2(sizes[29] < sizes[14] * 11 / 10, qPrintable(QString("%1 then %2").arg(sizes[14]).arg(sizes[29])));
        QCOMPARE(update.pipelines.size(), debezium::SnapshotTracker::mostConnectors);
        QCOMPARE(update.ended.size(), 80);
        QCOMPARE(rules(update), "table_not_copied");

        debezium::Tracker restarted({});
        restarted.restore(tracker.save());
        QCOMPARE(rules(restarted.track(readingOf({}), start + 32 * 24h)), "table_not_copied");
        auto copy = script("t DONE a SUCCEEDED; t COMPLETED");
        copy[0].time = copy[1].time = start + 32 * 24h;
        QCOMPARE(rules(restarted.track(readingOf(copy), start + 32 * 24h)), "");
    }
};

HW_SUITE(SnapshotRulesTest)

} // namespace hw::test

#include "snapshot_rules_test.moc"
