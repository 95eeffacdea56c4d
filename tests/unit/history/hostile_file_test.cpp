#include "models/core/update.h"
#include "models/history/file_format.h"
#include "models/history/history_file.h"
#include "tests/support/suite.h"

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#endif

namespace hw::test {

/// Small incident files that are made to cost as much memory as they can, given to `highwater report`.
class HostileFileTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    /// A finding with that many commands, each of which is stored in one byte.
    static QByteArray findingWithEmptyCommands(qsizetype count) {
        using namespace Qt::Literals;
        return "\x82\x01\xa1\x69"_ba + "diagnosis" + "\xa1\x68" + "commands" + '\x9f' + QByteArray(count, '\xa0') +
               '\xff';
    }
    /// A chunk of that many samples, at one bit each.
    static QByteArray flatChunk(qsizetype samples) { return QByteArray(samples / 8, '\0') + '\x80'; }

    Run reportOn(const std::function<void(HistoryFile&)>& fill) const {
        const QString file = path(QString(QTest::currentTestFunction()) + ".highwater");
        {
            HistoryFile history(SqliteFile::open(file, SqliteFile::Access::Write).value());
            const Finding charted{.source = "s", .pipeline = "p", .since = start, .series = "n"};
            history.states().append("s", start, {Record::of({}, SourceStatus{}), Record::of("f", charted)});
            fill(history);
        }
        return highwater({"report", file, "--format", "html"},
                         {{"ASAN_OPTIONS", "hard_rss_limit_mb=1000:quarantine_size_mb=16"}});
    }
    void expectRefusal(const std::function<void(HistoryFile&)>& fill) const {
        const Run refused = reportOn(fill);
        QVERIFY2(refused.code == 3, refused.err.left(2000).constData());
        HW_CONTAINS(refused.err, "is too large to show");
    }

private slots:
    void cleanup() {
// ThreadSanitizer's own memory is several times the program's.
#if defined(Q_OS_LINUX) && !defined(__SANITIZE_THREAD__)
        rusage children{};
        QCOMPARE(getrusage(RUSAGE_CHILDREN, &children), 0);
        QVERIFY2(children.ru_maxrss < 1'000'000, QByteArray::number(qint64{children.ru_maxrss}).constData());
#endif
    }

    void oneLargeFrame() {
        expectRefusal([this](HistoryFile& history) {
            history.states().append("s", start, {Record::stored("x", "x", QByteArray(60'000'000, 'x'))});
        });
    }

    void manyFramesThatAddUp() {
        expectRefusal([this](HistoryFile& history) {
            const QByteArray bytes(10'000'000, 'x');
            for (int number = 0; number < 20; ++number)
                history.states().append("s", start, {Record::stored("x", QString::number(number), bytes)});
        });
    }

    void oneRecordOfMillionsOfEmptyItems() {
        expectRefusal([this](HistoryFile& history) {
            history.states().append("s", start,
                                    {Record::stored("finding", "x", findingWithEmptyCommands(20'000'000))});
        });
    }

    void manyRecordsOfManyEmptyItems() {
        expectRefusal([this](HistoryFile& history) {
            const QByteArray bytes = findingWithEmptyCommands(200'000);
            for (int number = 0; number < 300; ++number)
                history.states().append("s", start, {Record::stored("finding", QString::number(number), bytes)});
        });
    }

    void textThatGrowsWhenItIsEscaped() {
        expectRefusal([this](HistoryFile& history) {
            const Finding finding{.diagnosis = {.summary = QString(2'000'000, '"')}};
            for (int number = 0; number < 40; ++number)
                history.states().append("s", start, {Record::of(QString::number(number), finding)});
        });
    }

    void unfinishedPollsOfMillionsOfSeries() {
        expectRefusal([this](HistoryFile& history) {
            history.database().queue("INSERT INTO series VALUES (2000000000, 's', 'p', 'n', 0)");
            for (qint64 source = 1; source <= 20; ++source)
                history.database().queue(
                    "INSERT INTO rounds VALUES (?, ?, ?, ?)",
                    {format::rowId(source, 0), QString::number(source), sqlTime(start), flatChunk(1'400'000)});
        });
    }

    void aChartOfAHundredMillionPollsIsLeftOut() {
        const Run report = reportOn([this](HistoryFile& history) {
            history.database().queue("INSERT INTO series VALUES (1, 's', 'p', 'n', 0)");
            for (qint64 block = 1; block <= 1000; ++block) {
                history.database().queue("INSERT INTO blocks VALUES (?, 's', ?, ?, 0)",
                                         {block, sqlTime(start), sqlTime(start)});
                for (const qint64 series : {0, 1})
                    history.database().queue("INSERT INTO chunks VALUES (?, ?)",
                                             {format::rowId(block, series), flatChunk(100'000)});
            }
        });
        QVERIFY2(report.code == 0, report.err.left(2000).constData());
        HW_CONTAINS(report.out, "is too large to show");
    }

    void pastFindingsOfManyEmptyItemsAreLeftOut() {
        const Run report = reportOn([this](HistoryFile& history) {
            const QByteArray bytes = findingWithEmptyCommands(200'000);
            for (int number = 0; number < 150; ++number)
                history.put({Record::stored("finding", QString::number(number), bytes), {start, start}});
        });
        QVERIFY2(report.code == 0, report.err.left(2000).constData());
        HW_CONTAINS(report.out, "This report is not whole");
    }
};

HW_SUITE(HostileFileTest)

} // namespace hw::test

#include "hostile_file_test.moc"
