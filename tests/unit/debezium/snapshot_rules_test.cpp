#include "models/debezium/connector_tracker.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

namespace hw::test {

class SnapshotRulesTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    /// The connector's state, then the rules that are true.
    QString judge(const QString& steps, Duration later, debezium::Reading reading = {}) const {
        reading.harvest.notifications = script(steps);
        reading.notificationsCurrent = reading.signalsRead = true;
        const Update update = debezium::Tracker({}).track(reading, start + later);
        QStringList words{update.pipelines.value(0).state};
        for (const Condition& condition : update.conditions) {
            if (condition.truth == Condition::Truth::True)
                words << condition.rule.section('.', 1);
        }
        return words.join(' ');
    }
    debezium::Reading signalled(const QByteArray& key, const QByteArray& value) const {
        return {.newSignals = {debezium::Signal::parse(key, QByteArray(value).replace('\'', '"'), start).value()}};
    }

private slots:
    void aTableStaysReportedUntilALaterSnapshotCopiesIt() {
        const QString failed = "s STARTED a; s DONE a SQL_EXCEPTION; s COMPLETED";
        QCOMPARE(judge(failed, 1min), "idle table_not_copied");
        QCOMPARE(judge(failed + "; t STARTED b; t DONE b SUCCEEDED; t COMPLETED", 1min), "idle table_not_copied");
        QCOMPARE(judge(failed + "; t STARTED a; t DONE a SUCCEEDED; t COMPLETED", 1min), "idle");
    }

    void whatWasNotSeenToSucceedIsNotOk() {
        QCOMPARE(judge("s STARTED a,b; s DONE b SUCCEEDED; s COMPLETED", 1min), "idle table_not_copied");
        debezium::Reading garbled;
        garbled.harvest.reject({0, "offset 0", "it is Protobuf"});
        HW_CONTAINS(debezium::Tracker({}).track(garbled, start).problem, "it is Protobuf");
    }

    void reportsASnapshotThatEndedEarlyOrWentSilent() {
        QCOMPARE(judge("s STARTED a; s ABORTED a", 1min), "idle snapshot_aborted");
        QCOMPARE(judge("i STARTED; i STARTED", 30min), "snapshotting snapshot_interrupted");
        QCOMPARE(judge("i STARTED; i STARTED; i COMPLETED", 1min), "idle");
        QCOMPARE(judge("s STARTED a", 9min), "snapshotting");
        QCOMPARE(judge("s STARTED a", 11min), "snapshotting snapshot_silent");
        QCOMPARE(judge("s STARTED a; s PAUSED a", 11min), "paused");
    }

    void reportsASignalThatNothingFollowed() {
        const QByteArray execute = "{'id': 's', 'type': 'execute-snapshot', 'data': {'data-collections': ['a']}}";
        QCOMPARE(judge("i SKIPPED", 1min, signalled("shop", execute)), "idle");
        QCOMPARE(judge("i SKIPPED", 3min, signalled("shop", execute)), "idle signal_ignored");
        QCOMPARE(judge("s STARTED a", 3min, signalled("shop", execute)), "snapshotting");
        QCOMPARE(judge("s STARTED a", 3min, signalled("shpo", execute)), "snapshotting signal_ignored");
        QCOMPARE(judge("i SKIPPED", 3min, signalled("shop", "{'type': 'stop-snapshot', 'data': {}}")), "idle");
        QCOMPARE(judge("i SKIPPED", 5s, signalled("shop", "{'type': 'pause-snapshot'}")), "idle signal_ignored");
    }
};

HW_SUITE(SnapshotRulesTest)

} // namespace hw::test

#include "snapshot_rules_test.moc"
