#include "app/wiring/waiting.h"
#include "models/history/recorder.h"
#include "models/report/report.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <random>

namespace hw::test {

/// Nothing is deleted by mistake, left out without a word, or changed unnoticed.
class WholeHistoryTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    QString workspaceFor(const QJsonArray& sources) const {
        return write(QString(QTest::currentTestFunction()) + ".json", workspaceOf(sources));
    }
    /// The report, or why the file was refused.
    static QByteArray reportOn(const QString& file, ReportFormat format = ReportFormat::Json) {
        FileRig reader(file);
        if (!reader.opened)
            return "refused: " + reader.opened.error().message.toUtf8();
        const Feed::About about = reader.feed().about();
        const Story story = Story::of(reader.board(), about.extent->from, about.name, about.simulated);
        return app::resultOf(writeReport(story, format, reader.feed()));
    }
    static QJsonObject jsonOn(const QString& file) {
        return parseJson(reportOn(file)).value_or(QJsonValue()).toObject();
    }
    static void pollAndFlush(Station& station, int polls, Duration by = 5s) {
        for (int poll = 0; poll < polls; ++poll) {
            station.step(by);
            station.flush();
        }
    }
    /// A file with a finding that began and ended in each of as many seconds.
    QString fileWithPastFindings(int count, const QString& evidence = {}) const {
        const QString file = path(QString("past-%1.highwater").arg(count));
        Recorder recorder({});
        recorder.open({HistoryPlan::Kind::Recording, file}).value();
        Verdict verdict{.source = "s", .update = {.time = start}, .status = {.listing = {.name = "s"}}};
        recorder.record(verdict);
        for (int number = 0; number < count; ++number) {
            const Instant since = start + number * 1s;
            if (number % 20 == 0) {
                verdict.update.time = since;
                recorder.record(verdict);
            }
            recorder.record(
                Finding{.source = "s",
                        .rule = "x.failed",
                        .since = since,
                        .ended = since + 500ms,
                        .diagnosis = {.summary = "failure " + QString::number(number), .evidence = evidence},
                        .opened = since,
                        .closed = since + 500ms});
        }
        verdict.update.time = start + count * 1s;
        recorder.record(verdict);
        return file;
    }

private slots:
    void aReportNamesATimeThatWasNotRecordedButNoQuickRestart() {
        FakeBrokers kafka(1);
        const QString file = workspaceFor({kafka.source()});
        for (const Duration later : {0s, 30s, 600s}) {
            Station station(file, start + later);
            pollAndFlush(station, 2);
        }
        const QJsonArray leftOut = jsonOn(HistoryPlan::pathFor(file))["left_out"].toArray();
        QCOMPARE(leftOut.size(), 1);
        HW_CONTAINS(leftOut[0].toString(),
                    QString("No poll is recorded from %1 to %2 UTC. Highwater")
                        .arg(typedTime(start + 40s, Zone::Utc), typedTime(start + 600s, Zone::Utc)));
    }

    void aReportEndsAtTheLastPollThatWasWrittenWhateverTheClockSaidBefore() {
        FakeBrokers kafka(2);
        const QString file = workspaceFor({kafka.source()});
        Instant end;
        {
            Station station(file);
            pollAndFlush(station, 2);
            station.step(3h);
            kafka.brokers[1].deadFetchers = 1;
            station.step();
            kafka.brokers[1].deadFetchers = 0;
            station.step();
            station.step(-3h);
            kafka.brokers[0].deadFetchers = 1;
            pollAndFlush(station, 2);
            end = station.clock.now();
        }
        const QJsonObject report = jsonOn(HistoryPlan::pathFor(file));
        QCOMPARE(report["time"].toString(), rfc3339(end));
        QCOMPARE(report["health"].toString(), "critical");
        QCOMPARE(report["findings"][0]["pipeline"].toString(), "1");
        QCOMPARE(report["past_findings"][0]["pipeline"].toString(), "2");
    }

    void aClockThatJumpsDeletesAndThinsNothing_data() {
        QTest::addColumn<int>("days");
        QTest::addColumn<bool>("atStart");
        QTest::newRow("ahead") << 8 << false;
        QTest::newRow("ahead from the start") << 8 << true;
        QTest::newRow("behind") << -8 << false;
    }
    void aClockThatJumpsDeletesAndThinsNothing() {
        QFETCH(int, days);
        QFETCH(bool, atStart);
        FakeBrokers kafka;
        const QString file = write(QString(QTest::currentDataTag()) + ".json", workspaceOf({kafka.source()}));
        std::optional<Station> station(std::in_place, file);
        kafka.brokers[0].deadFetchers = 1;
        pollAndFlush(*station, 3);
        kafka.brokers[0].deadFetchers = 0;
        pollAndFlush(*station, 3);
        if (atStart)
            station.emplace(file, start + 30s + days * 24h);
        else
            station->clock.advance(days * 24h);
        pollAndFlush(*station, 8);
        station.emplace(file, start + 5min);
        pollAndFlush(*station, 8);

        Trace before = station->trace("1", "dead_fetchers");
        before.removeIf(
            [this](const Point& point) { return !TimeRange{start, start + 1min}.contains(point.time); });
        QCOMPARE(before.size(), 6);
        QCOMPARE(station->board().happenings().findings().size(), 1);
        station->goTo(start + 10s);
        QCOMPARE(station->rules("1"), "dead_fetcher");
    }

    void aLongAbsenceCountsOnceADayHasBeenRecordedSince() {
        HistoryFile history(SqliteFile::open({}, SqliteFile::Access::Write).value());
        const auto record = [&history](Instant from, Duration length) {
            for (Instant time = from; time < from + length; time += 5min) {
                history.states().append("s", time, {Record::stored("kind", "key", "bytes")});
                QVERIFY(history.flush(time));
            }
        };
        record(start, 2h);
        record(start + 9 * 24h, 23h);
        QCOMPARE(history.extent()->from, start);
        record(start + 9 * 24h + 23h, 2h);
        QCOMPARE(history.extent()->from, start + 9 * 24h);
    }

    void aReadThatFailsWhileThinningDeletesNothing_data() {
        QTest::addColumn<QByteArray>("table");
        QTest::newRow("states") << QByteArray("frames");
        QTest::newRow("series") << QByteArray("chunks");
    }
    void aReadThatFailsWhileThinningDeletesNothing() {
        QFETCH(QByteArray, table);
        // The view stands in for the table, and fails after the first two rows of each hour.
        const QByteArray view = "CREATE TEMP VIEW " + table + " AS SELECT * FROM main." + table +
                                " WHERE abs(-9223372036854775807 - ((id & 0xffffffff) > 1)) > 0";
        const QByteArray drop = "DROP VIEW temp." + table;
        HistoryFile history(SqliteFile::open({}, SqliteFile::Access::Write).value());
        history.setLimits({.fullResolution = 1h});
        for (qint64 poll = 0; poll < 450; ++poll) {
            const Instant time = start + poll * 20s;
            history.series().append("s", {.time = time, .samples = {{"p", "a", poll}, {"p", "b", poll}}});
            history.states().append("s", time, {Record::stored("kind", "key", QByteArray::number(poll))});
        }
        const auto samples = [&] {
            return history.series().trace({{"s", "p", "b"}}, {start, start + 1h}, 10'000)[0];
        };
        const auto state = [&] { return history.states().at(start + 50min).value(0).time; };
        const Trace whole = samples();
        QCOMPARE(state(), start + 50min);

        QVERIFY(history.database().execute(view.constData()));
        std::ignore = history.flush(start + 150min);
        QVERIFY(history.database().failedReads() > 0);
        QVERIFY(history.database().execute(drop.constData()));
        QVERIFY(history.database().commit());
        QCOMPARE(samples(), whole);
        QCOMPARE(state(), start + 50min);

        QVERIFY(history.flush(start + 150min));
        QVERIFY(samples().size() < whole.size() && samples().size() > 100);
    }

    void aReportAndTheWindowHaveEveryPastFinding_data() {
        QTest::addColumn<int>("count");
        QTest::newRow("more than the live list shows") << 1501;
        QTest::newRow("more than the happenings holds") << 10'200;
    }
    void aReportAndTheWindowHaveEveryPastFinding() {
        QFETCH(int, count);
        const QString file = fileWithPastFindings(count);
        const QJsonObject report = jsonOn(file);
        QCOMPARE(report["past_findings"].toArray().size(), count);
        QCOMPARE(report["past_findings"][0]["summary"].toString(), "failure 0");
        QCOMPARE(report["left_out"].toArray(), QJsonArray());

        FileRig window(file, start + 1501s);
        QVERIFY(window.opened);
        QCOMPARE(window.board().findings().rowCount(), 1501);
    }

    void aReportThatCannotHoldAllHasTheFirstAndTheLastAndSaysSo() {
        const QString file = fileWithPastFindings(12, QString(700'000, '<'));
        const QJsonObject report = jsonOn(file);
        const QJsonArray past = report["past_findings"].toArray();
        QVERIFY(past.size() < 12);
        QCOMPARE(past.first()["summary"].toString(), "failure 0");
        QCOMPARE(past.last()["summary"].toString(), "failure 11");
        HW_CONTAINS(report["left_out"][0].toString(), "leaves out some from");
    }

    void withOneBitFlippedAReportIsTheSameOrSaysThatTheFileIsDamaged() {
        FakeBrokers kafka(2);
        const QString workspace = workspaceFor({kafka.source()});
        QByteArray good;
        for (int run = 0; run < 2; ++run) {
            Station station(workspace, start + run * 1min);
            for (int poll = 0; poll < 6; ++poll) {
                kafka.brokers[run].deadFetchers = poll > 1 && poll < 4 + 2 * run ? 1 : 0;
                station.step();
            }
            station.annotate({.time = station.clock.now(), .author = "ana", .text = "a note"});
            station.flush();
            good = contentOf(HistoryPlan::pathFor(workspace));
        }
        const auto reportsOn = [this](const QByteArray& bytes) {
            const QString file = write("flipped.highwater", bytes);
            const QByteArray page = reportOn(file, ReportFormat::Html);
            return page.startsWith("refused") ? page : QByteArray(page + reportOn(file));
        };
        const QByteArray right = reportsOn(good);
        HW_CONTAINS(right, "<path d=");
        HW_CONTAINS(right, "a note");

        std::mt19937 random(16);
        int same = 0;
        int noticed = 0;
        while (same + noticed < 400) {
            const auto at = static_cast<qsizetype>(random() % good.size());
            // Much of the file is the unused part of pages.
            if (good[at] == 0 && random() % 20 != 0)
                continue;
            QByteArray bytes = good;
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
            const QByteArray report = reportsOn(bytes);
            const bool saysSo = report.startsWith("refused") || report.contains("flipped.highwater is damaged");
            QVERIFY2(report == right || saysSo, qPrintable(QString("byte %1").arg(at)));
            ++(saysSo ? noticed : same);
        }
        QVERIFY(same > 10 && noticed > 100);
    }

    void aLargeStoreIsCheckedWhileItIsWritten_data() {
        QTest::addColumn<QByteArray>("damage");
        QTest::newRow("sound") << QByteArray();
        QTest::newRow("a sample") << QByteArray("UPDATE chunks SET data = x'c0' WHERE id = (1 << 32) + 1");
        QTest::newRow("a time") << QByteArray("UPDATE frames SET time = time + 1 WHERE id = (1 << 32) + 7");
    }
    void aLargeStoreIsCheckedWhileItIsWritten() {
        QFETCH(QByteArray, damage);
        const QString file = path(QTest::currentDataTag());
        const auto poll = [this](HistoryFile& history, qint64 number) {
            const Instant time = start + number * 10min;
            history.series().append("s", {.time = time, .samples = {{"p", "n", number}}});
            history.states().append("s", time - number * 9min, {Record::stored("kind", "key", "bytes")});
        };
        {
            HistoryFile history(SqliteFile::open(file, SqliteFile::Access::Write).value());
            for (qint64 number = 0; number < 20; ++number)
                poll(history, number);
        }
        QVERIFY(damage.isEmpty() ||
                SqliteFile::open(file, SqliteFile::Access::Write).value()->execute(damage.constData()));

        HistoryFile history(SqliteFile::open(file, SqliteFile::Access::Write).value());
        digest::Sweep sweep = digest::Sweep::begin(history.database()).value();
        qint64 steps = 0;
        while (sweep.step(history.database(), 1)) {
            poll(history, 20 + steps++);
            QVERIFY(history.database().commit());
        }
        QVERIFY(steps > 5);
        QCOMPARE(history.database().damaged(), !damage.isEmpty());
    }

    void sealingABlockKeepsItsDigestsAndNoCopyOfItsPolls() {
        HistoryFile history(SqliteFile::open(path("sealed.highwater"), SqliteFile::Access::Write).value());
        for (qint64 poll = 0; poll < 500; ++poll) {
            Update update{.time = start + poll * 5s};
            for (qint64 series = 0; series < 200; ++series)
                update.samples << Sample{"p", QString::number(series), poll * poll * series};
            history.series().append("s", update);
        }
        SqliteFile& database = history.database();
        QVERIFY(database.commit());
        history.series().sealAll();
        QCOMPARE(database.value("SELECT count(*) FROM rounds").toInt(), 0);
        QCOMPARE(database.value("SELECT count(*) FROM chunks").toInt(), 201);
        QVERIFY(database.value("PRAGMA temp.page_count").toInt() < 10);
        database.check(digest::Tables::All);
        QVERIFY(digest::isKept(database) && !database.damaged());
    }

    void whatVersionZeroPointOneAppendsIsNotTakenForDamage() {
        const QString file = fileWithPastFindings(3);
        const auto changeBehindItsBack = [&file](const char* sql) {
            const auto database = SqliteFile::open(file, SqliteFile::Access::Write).value();
            QVERIFY(database->execute(sql));
        };
        changeBehindItsBack("DELETE FROM entries WHERE first = (SELECT min(first) FROM entries)");
        HW_CONTAINS(reportOn(file), "is damaged: it does not hold what was written to it");

        // It writes this row whenever it opens a file to append to.
        changeBehindItsBack("INSERT OR REPLACE INTO meta VALUES ('to', NULL)");
        QCOMPARE(jsonOn(file)["past_findings"].toArray().size(), 2);
        {
            Recorder recorder({});
            QVERIFY(recorder.open({HistoryPlan::Kind::Recording, file}));
            recorder.flush();
        }
        QCOMPARE(jsonOn(file)["past_findings"].toArray().size(), 2);
        changeBehindItsBack("UPDATE segments SET last = last + 1");
        HW_CONTAINS(reportOn(file), "is damaged");
    }
};

HW_SUITE(WholeHistoryTest)

} // namespace hw::test

#include "whole_history_test.moc"
