#include "models/systems/debezium/operation_tree.h"
#include "models/systems/debezium/timeline.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

#include <QAbstractItemModelTester>

#include <random>

namespace hw::test {

class GroupingTest : public Suite {
    Q_OBJECT

private slots:
    void groupsWhateverTheOrderOfArrival_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("expected");
        QTest::newRow("initial ids all differ")
            << "i STARTED; i GO a,b; i DONE a,b SUCCEEDED; i DONE b,a SUCCEEDED; i COMPLETED; i SKIPPED"
            << "initial[] completed a:SUCCEEDED b:SUCCEEDED | initial[] skipped";
        QTest::newRow("a restart interrupts") << "i STARTED; i GO a; i STARTED; i ABORTED"
                                              << "initial[] interrupted a:unfinished | initial[] aborted";
        QTest::newRow("completed is not success")
            << "s STARTED a,b; s DONE a,b NO_PRIMARY_KEY; s DONE b EMPTY; s COMPLETED"
            << "incremental[s] completed_with_failures a:NO_PRIMARY_KEY b:EMPTY";
        QTest::newRow("an unknown result is not success") << "s STARTED a; s NOVEL; s DONE a MELTED; s COMPLETED"
                                                          << "incremental[s] completed_with_failures a:MELTED";
        QTest::newRow("a second signal takes over")
            << "s STARTED a; s GO a; t GO a,b; t DONE a,b SUCCEEDED; t DONE b EMPTY; t COMPLETED"
            << "incremental[s,t] completed a:SUCCEEDED b:EMPTY";
        QTest::newRow("a stop as completed then aborted") << "s STARTED a,b; s GO a,b; s COMPLETED; ? ABORTED a,b"
                                                          << "incremental[s] aborted a:removed b:removed";
        QTest::newRow("a stop as aborted alone")
            << "s STARTED a,b; s GO a,b; s ABORTED b,a" << "incremental[s] aborted a:removed b:removed";
        QTest::newRow("an old stop names nothing")
            << "s STARTED a; s GO a; s ABORTED" << "incremental[s] aborted a:unfinished";
        QTest::newRow("a partial stop goes on")
            << "s STARTED a,b; s GO a,b; s ABORTED b; s DONE a SUCCEEDED; s COMPLETED"
            << "incremental[s] completed a:SUCCEEDED b:removed";
        QTest::newRow("a partial stop that sends nothing")
            << "s STARTED a,b,c; s GO a,b,c; s GO a,c; s DONE a,c EMPTY; s DONE c EMPTY; s COMPLETED"
            << "incremental[s] completed a:EMPTY b:removed c:EMPTY";
        QTest::newRow("a partial stop of the last table")
            << "s STARTED a,b; s DONE a,b SUCCEEDED; s ABORTED b; s COMPLETED"
            << "incremental[s] completed a:SUCCEEDED b:removed";
        QTest::newRow("an id is reused") << "s STARTED a; s DONE a EMPTY; s COMPLETED; s STARTED b; s PAUSED b"
                                         << "incremental[s] completed a:EMPTY | incremental[s] paused b:waiting";
        QTest::newRow("no start, no signal id")
            << "? GO a; ? PAUSED a; ? RESUMED a" << "incremental[] running a:scanning";
        QTest::newRow("a blocking snapshot within an incremental one")
            << "s STARTED a; i STARTED; i COMPLETED; s DONE a EMPTY; s COMPLETED"
            << "incremental[s] completed a:EMPTY | initial[] completed";
        const QString twoTasks = "i STARTED; i GO x.d.a; i STARTED; i GO y.d.b; i DONE x.d.a EMPTY; i COMPLETED";
        QTest::newRow("one of two tasks ends") << twoTasks << "initial[] running x.d.a:EMPTY y.d.b:scanning";
        QTest::newRow("both tasks end")
            << twoTasks + "; i DONE y.d.b EMPTY; i COMPLETED" << "initial[] completed x.d.a:EMPTY y.d.b:EMPTY";
        QTest::newRow("one of two tasks ends before either names a table")
            << "i STARTED; i STARTED; i COMPLETED" << "initial[] running";
        QTest::newRow("one of two tasks is killed and starts again")
            << twoTasks + "; i STARTED; i GO y.d.b; i DONE y.d.b EMPTY; i COMPLETED"
            << "initial[] completed x.d.a:EMPTY y.d.b:EMPTY";
        QTest::newRow("one of two tasks fails and starts again")
            << "i STARTED; i STARTED; i GO x.d.a; i GO y.d.b; i ABORTED; i STARTED; i GO x.d.a; "
               "i DONE x.d.a EMPTY; i COMPLETED; i DONE y.d.b EMPTY; i COMPLETED"
            << "initial[] completed x.d.a:EMPTY y.d.b:EMPTY";
        QTest::newRow("one of two tasks skips")
            << "i STARTED; i GO x.d.a; i SKIPPED; i DONE x.d.a EMPTY; i COMPLETED"
            << "initial[] completed x.d.a:EMPTY";
        QTest::newRow("two tasks take one signal")
            << "s STARTED x.d.a; s STARTED y.d.b; s GO x.d.a; s GO y.d.b; s DONE x.d.a EMPTY; s COMPLETED"
            << "incremental[s] running x.d.a:EMPTY y.d.b:scanning";
        QTest::newRow("the only task starts again in its database")
            << "i STARTED; i GO x.d.a; i STARTED; i GO x.d.a; i DONE x.d.a EMPTY; i COMPLETED"
            << "initial[] interrupted x.d.a:unfinished | initial[] completed x.d.a:EMPTY";
        QTest::newRow("the only task starts again before it names a table")
            << "i STARTED; i STARTED; i STARTED; i GO a; i DONE a EMPTY; i COMPLETED"
            << "initial[] interrupted | initial[] interrupted | initial[] completed a:EMPTY";
        QTest::newRow("a chunk fails after its table")
            << "i STARTED; i TABLE_CHUNK_IN_PROGRESS a; i DONE a SUCCEEDED; i TABLE_CHUNK_COMPLETED a "
               "SQL_EXCEPTION; i COMPLETED"
            << "initial[] completed_with_failures a:SQL_EXCEPTION";
    }

    void groupsWhateverTheOrderOfArrival() {
        QFETCH(QString, steps);
        QFETCH(QString, expected);
        for (unsigned seed = 0; seed < 8; ++seed) {
            // Each notification comes twice, on two channels, one at a time, among another connector's.
            QList<debezium::Notification> arrivals = script(steps) + script("s STARTED z; s GO z", "other");
            for (debezium::Notification again : QList(arrivals)) {
                again.channels = debezium::Notification::Jmx;
                arrivals << again;
            }
            if (seed > 0)
                std::ranges::shuffle(arrivals, std::mt19937(seed));
            debezium::Timeline timeline;
            debezium::OperationTree tree;
            const QAbstractItemModelTester tester(&tree);
            for (const auto& notification : arrivals) {
                timeline.add({notification}, {});
                for (const auto& operation : timeline.operations())
                    tree.put("s", operation);
            }
            QList<debezium::Operation> operations = timeline.operations();
            operations.removeIf([](const auto& operation) { return operation.connector == "other"; });
            QCOMPARE(outline(operations), expected);
            QCOMPARE(timeline.size(), arrivals.size() / 2);
        }
    }

    void estimatesProgressOnlyFromWhatMeasuresIt() {
        const auto table = [](const QList<QMap<QString, QString>>& reports) {
            QList<debezium::Notification> steps = script("s STARTED a; s GO a; s GO a");
            for (int at = 1; at <= 2; ++at) {
                for (const QString& key : reports[at - 1].keys())
                    steps[at].data.insert(key, reports[at - 1][key]);
                steps[at].time = *steps[0].time + at * 1min;
            }
            debezium::Timeline timeline;
            timeline.add(steps, {});
            return timeline.operations().first().tables.first();
        };
        const auto numeric = table({{{"last_processed_key", "5100"}, {"maximum_key", "5500"}},
                                    {{"last_processed_key", "5200"}, {"maximum_key", "5500"}}});
        QCOMPARE(numeric.fractionDone, 0.25);
        QCOMPARE(numeric.expectedEnd, fromUnixMs(1'790'000'000'000) + 5min);
        QCOMPARE(
            table({{{"chunk_index", "1"}, {"total_chunks", "4"}}, {{"chunk_index", "2"}, {"total_chunks", "4"}}})
                .fractionDone,
            0.5);
        QVERIFY(!table({{{"last_processed_key", "1,3"}, {"maximum_key", "9,7"}},
                        {{"last_processed_key", "2,3"}, {"maximum_key", "9,7"}}})
                     .fractionDone);
    }
};

HW_SUITE(GroupingTest)

} // namespace hw::test

#include "grouping_test.moc"
