#include "models/history/history_file.h"
#include "tests/support/suite.h"

#include <random>

namespace hw::test {

class SampleLogTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    static std::unique_ptr<HistoryFile> opened(const QString& file = {},
                                               SqliteFile::Access access = SqliteFile::Access::Write) {
        return std::make_unique<HistoryFile>(SqliteFile::open(file, access).value());
    }
    static Trace traceOf(HistoryFile& history, TimeRange range, int buckets = 1'000'000) {
        return history.series().trace({{"s", "p", "n"}}, range, buckets).first();
    }
    /// Age is counted in the time for which the journal has polls.
    static void notePoll(HistoryFile& history, Instant time) {
        history.states().append("s", time, {Record::stored("kind", "key", "bytes")});
    }
    void feed(HistoryFile& history, int polls, const std::function<std::optional<qint64>(int)>& value) const {
        for (int poll = 0; poll < polls; ++poll) {
            Update update{start + poll * 5s};
            update.sample("p", "n", value(poll));
            history.series().append("s", update);
            notePoll(history, update.time);
            if (poll % 60 == 59)
                QVERIFY(history.flush(update.time));
        }
    }

private slots:
    void neitherThinningNorDecimationHidesASpikeOrAGap() {
        const auto history = opened();
        history->setLimits({.fullResolution = 2h});
        feed(*history, 8640, [](int poll) {
            return poll == 1000 ? std::nullopt
                                : std::optional<qint64>(poll == 777    ? 5000
                                                        : poll == 8000 ? -9
                                                                       : poll % 7);
        });
        QVERIFY(traceOf(*history, {start, start + 1h}).size() < 130);
        QCOMPARE(traceOf(*history, {start + 10h, start + 11h}).size(), 721 + 2);
        for (const int buckets : {1, 20, 300}) {
            const Trace trace = traceOf(*history, {start, start + 12h}, buckets);
            QVERIFY(trace.size() <= qsizetype{4} * (buckets + 2));
            QVERIFY(trace.contains(Point{start + 777 * 5s, 5000, false, false, 5000}));
            QVERIFY(trace.contains(Point{start + 8000 * 5s, -9, false, false, -9}));
            const auto gap = std::ranges::find(trace.begin() + 1, trace.end(), true, &Point::afterGap);
            QCOMPARE(std::prev(gap)->time, start + 999 * 5s);
            QCOMPARE(gap->time, start + 1001 * 5s);
            QVERIFY(std::ranges::is_sorted(trace, {}, &Point::time));
        }
    }

    void aSeriesThatIsNotDueHasNoGapButASuspendLeavesOne() {
        const auto history = opened();
        SampleLog& store = history->series();
        store.append("s", {.time = start, .samples = {{"p", "n", 1.0}}});
        store.append("s", {.time = start + 5s, .samples = {{"p", "n"}}});
        store.append("s", {.time = start + 10s, .samples = {{"p", "n", 2.0}}});
        store.append("s", {.time = start + 1h, .afterGap = true, .samples = {{"p", "n", 3.0}}});
        const Trace trace = traceOf(*history, {start, start + 1h});
        QCOMPARE(trace.size(), 3);
        QVERIFY(!trace[1].afterGap && trace[2].afterGap && trace[2].open);
        store.append("s", Update::unreadable(start + 61min, "down"));
        QVERIFY(!traceOf(*history, {start, start + 2h}).last().open);
    }

    void integersStayExactInTheLogAndInABlock() {
        constexpr qint64 large = 1'053'639'803'034'894'337;
        auto history = opened(path("exact"));
        feed(*history, 3, [](int poll) { return large + poll; });
        QVERIFY(history->flush(start));
        QCOMPARE(traceOf(*opened(path("exact"), SqliteFile::Access::Read), {start, start + 1h}).value(2).exact,
                 large + 2);
        history.reset();
        QCOMPARE(traceOf(*opened(path("exact")), {start, start + 1h}).value(1).exact, large + 1);
    }

    void aClockThatIsSetBackLeavesOneLineWithAGap() {
        const auto history = opened();
        feed(*history, 100, [](int) { return 1; });
        history->series().append("s", {.time = start + 62s, .samples = {{"p", "n", 2.0}}});
        const Trace trace = traceOf(*history, {start, start + 1h});
        QVERIFY(std::ranges::is_sorted(trace, {}, &Point::time));
        QVERIFY(trace.last().afterGap && trace.last().value == 2);
    }

    void thePastIsFilledInOnlyBeforeWhatIsThere() {
        const auto history = opened();
        feed(*history, 2, [](int) { return 7; });
        Update update{.time = start + 10s, .samples = {{"p", "n", 7.0}}};
        for (int minute = -150; minute <= 0; ++minute)
            update.past << PastRound{start + minute * 1min, {{"p", "n", 1.0}}};
        history->series().append("s", update);
        history->series().append("s", {.time = start + 15s, .past = update.past});
        const Trace trace = traceOf(*history, {start - 3h, start + 1h});
        QCOMPARE(trace.size(), 150 + 3);
        QCOMPARE(trace[149].value, 1);
        QCOMPARE(trace[150].value, 7);
    }

    void aReaderThatKeepsChartingSeesWhatANewOneDoesAsBlocksComeThinAndGo() {
        const auto writer = opened(path("turning"));
        writer->setLimits({.fullResolution = 1h, .age = 3h});
        QVERIFY(writer->flush(start));
        const auto reader = opened(path("turning"), SqliteFile::Access::Read);
        const TimeRange range{start, start + 6h};
        for (int poll = 0; poll < 1800; ++poll) {
            const Update update{.time = start + poll * 10s, .samples = {{"p", "n", qint64{poll}}}};
            writer->series().append("s", update);
            notePoll(*writer, update.time);
            if (poll % 100 != 99)
                continue;
            writer->series().sealAll();
            // A flush deletes or thins, never both.
            for (int step = 0; step < 4; ++step)
                QVERIFY(writer->flush(update.time));
            const Trace seen = traceOf(*reader, range);
            QCOMPARE(seen.last().value, poll);
            QVERIFY(seen == traceOf(*opened(path("turning"), SqliteFile::Access::Read), range));
        }
        const Trace left = traceOf(*reader, range);
        QVERIFY(left.first().time > start + 1h);
        QVERIFY(left.size() < (left.last().time - left.first().time) / 10s);
    }

    void theOldestGoesForItsAgeOrForRoomAndTheNewestStays() {
        const auto aged = opened();
        aged->setLimits({.age = 3h});
        feed(*aged, 4320, [](int poll) { return poll; });
        const Instant oldest = traceOf(*aged, {start, start + 6h}).first().time;
        QVERIFY(oldest >= start + 2h && oldest <= start + 3h);

        const auto small = opened(path("small"));
        small->setLimits({.bytes = qint64{1024} * 1024});
        std::mt19937_64 random(1);
        for (int poll = 0; poll < 3000; ++poll) {
            Update update{.time = start + poll * 5s, .samples = {{"p", "n", qint64{poll}}}};
            for (int noisy = 0; noisy < 100; ++noisy)
                update.samples << Sample{"noise", QString::number(noisy), static_cast<qint64>(random())};
            small->series().append("s", update);
            if (poll % 50 == 49) {
                QVERIFY(small->flush(update.time));
                QVERIFY(QFileInfo(path("small")).size() <= qint64{1024} * 1024);
            }
        }
        const Trace kept = traceOf(*small, {start, start + 6h});
        QVERIFY(kept.first().value > 1000 && kept.size() > 300);
        QCOMPARE(kept.last().value, 2999);
    }
};

HW_SUITE(SampleLogTest)

} // namespace hw::test

#include "sample_log_test.moc"
