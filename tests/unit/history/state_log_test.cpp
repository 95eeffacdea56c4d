#include "models/history/history_file.h"
#include "models/history/stored_verdict.h"
#include "tests/support/suite.h"

namespace hw::test {

class StateLogTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    static Verdict verdictOn(const QStringList& ids) {
        Verdict verdict{.source = "s"};
        for (const QString& id : ids)
            verdict.update.pipelines << PipelineSummary{.id = id};
        return verdict;
    }

private slots:
    void aStateOfSeveralFramesIsReadBackAmongSmallOnes() {
        HistoryFile history(SqliteFile::open({}, SqliteFile::Access::Write).value());
        const auto bytesOf = [](int poll, int key) {
            return QByteArray::number(poll * 1000 + key).repeated(10'000);
        };
        // A hundred of these records fill more than one frame.
        const QList<int> counts{100, 2, 100, 100, 2, 2};
        for (int poll = 0; poll < counts.size(); ++poll) {
            QList<Record> changes;
            for (int key = 0; key < counts[poll]; ++key)
                changes << Record::stored("kind", QString::number(key), bytesOf(poll + 1, key));
            history.states().append("s", start + poll * 5s, changes);
        }
        for (int poll = 0; poll < counts.size(); ++poll) {
            const StateLog::State state = history.states().at(start + poll * 5s).value(0);
            QVERIFY(!state.broken);
            QCOMPARE(state.records.size(), 100);
            for (int key = 0; key < counts[poll]; ++key)
                QVERIFY(state.records.constFind({"kind", QString::number(key)})->bytes() == bytesOf(poll + 1, key));
        }
        QVERIFY(history.database().value("SELECT count(*) FROM frames").toInt() > counts.size());
    }

    void aPipelineThatAnotherReplacesIsRemoved() {
        HistoryFile history(SqliteFile::open({}, SqliteFile::Access::Write).value());
        StateLog& log = history.states();
        for (const QStringList& ids :
             QList<QStringList>{{"a", "b"}, {"a", "b"}, {"a", "c"}, {"c"}, {"a", "c"}, {}}) {
            const QList<Record> changes = changesIn(verdictOn(ids), log.held("s"));
            log.append("s", start, changes);
            QStringList held;
            for (const PipelineSummary& pipeline : verdictFrom("s", log.held("s").values()).update.pipelines)
                held << pipeline.id;
            QCOMPARE(held, ids);
        }
    }
};

HW_SUITE(StateLogTest)

} // namespace hw::test

#include "state_log_test.moc"
