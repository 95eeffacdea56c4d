#include "tests/support/suite.h"
#include "tests/unit/cockroach/feed_story.h"

namespace hw::test {

/// Telling a scan that holds the high-water from a stall.
class FeedScansTest : public Suite {
    Q_OBJECT

    static bool everPaged(FeedStory& story, const QString& rule) {
        return std::ranges::any_of(story.rig.board().findings().rows(),
                                   [&](const Finding& finding) { return finding.rule == "changefeed." + rule; });
    }

private slots:
    void aBackfillAndTheCatchUpAfterItAreNoStall() {
        FeedStory story(5s);
        story.play(1min, 1);
        for (int pending = 400; pending > 0; pending -= 10)
            story.scan(pending);
        QCOMPARE(story.state(), "catching_up");
        QCOMPARE(story.rig.rules("1"), "catching_up");
        const Diagnosis found = story.rig.finding("1", "catching_up");
        HW_CONTAINS(found.summary, "backfilling, with 10 of 380 ranges to go");
        HW_CONTAINS(found.nextStep, "Do not restart");
        QCOMPARE(story.sql("catching_up", "Pause"), "none");

        for (int lagging = 900; lagging > 0; lagging -= 60)
            story.scan(0, lagging);
        QCOMPARE(story.rig.rules("1"), "catching_up");
        story.play(2min, 100);
        QCOMPARE(story.state(), "keeping_up");
        QVERIFY(!everPaged(story, "stalled") && !everPaged(story, "falling_behind"));
    }

    void aCatchUpIsNoStallThoughAnOldErrorLingersAndItsCountChangesOnceAMinute() {
        FeedStory story(5s);
        story.job().runningStatus = "transient error: connection refused";
        story.play(10min, 0);
        QCOMPARE(story.rig.rules("1"), "retrying stalled");
        for (int poll = 0; poll < 20; ++poll)
            story.scan(0, 900 - poll / 2 * 5);
        QCOMPARE(story.rig.rules("1"), "catching_up");
        HW_CONTAINS(story.rig.finding("1", "catching_up").summary, "with 855 of 900 ranges to go");
    }

    void countsThatStandRiseOrWobbleAreAStall_data() {
        QTest::addColumn<QList<int>>("pending");
        QTest::addColumn<QList<int>>("lagging");
        QTest::newRow("a backfill stands") << QList{70} << QList{0};
        QTest::newRow("a backfill starts over") << QList{70, 60, 50} << QList{0};
        QTest::newRow("lagging stands") << QList{0} << QList{38};
        QTest::newRow("lagging wobbles") << QList{0} << QList{38, 37};
    }
    void countsThatStandRiseOrWobbleAreAStall() {
        QFETCH(QList<int>, pending);
        QFETCH(QList<int>, lagging);
        FeedStory story(5s);
        story.play(1min, 1);
        for (int poll = 0; poll < 24; ++poll) {
            story.scan(pending[poll % pending.size()], lagging[poll % lagging.size()]);
            QVERIFY2(poll < 14 || story.state() == "stalled", qPrintable(story.state()));
        }
        QCOMPARE(story.instructions().size(), 1);
        HW_CONTAINS(story.instructions().first(), "Do not restart the feed before you know the cause");
    }

    void anotherFeedsScanDoesNotExcuseAStall() {
        for (const bool initial : {true, false}) {
            FeedStory story(5s);
            story.cluster.jobs << FakeCluster::Job{.id = "2", .created = story.rig.clock.now()};
            for (int poll = 0; poll < 20; ++poll) {
                const bool scanning = initial || poll >= 10;
                if (!scanning)
                    story.cluster.jobs[1].highWater = story.rig.clock.now() + 25s;
                story.scan(scanning ? 500 - poll * 10 : 0);
                QVERIFY(poll < 6 || story.state() == "stalled");
            }
            QCOMPARE(story.state("2"), initial ? "initial_scan" : "catching_up");
        }
    }

    void aFeedThatMovesButLosesGroundIsNotHiddenByABackfill() {
        FeedStory story(20min);
        story.scan(50);
        story.play(8min, 0.5);
        QCOMPARE(story.rig.rules("1"), "falling_behind");
    }

    void anInitialScanThatKeepsStartingAgainIsRetrying() {
        FeedStory story(std::nullopt);
        story.job().runningStatus = "transient error: kafka server: Message was too large";
        for (int poll = 0; poll < 93; ++poll) {
            story.scan(800 - poll % 3 * 20, 0, 20s);
            QVERIFY(poll < 9 || story.state() == "retrying");
        }
        QCOMPARE(story.rig.finding("1", "retrying").cause, "message_size");
    }

    void anInitialScanThatRestartedOnceIsHealthy() {
        FeedStory story(std::nullopt);
        for (int poll = 0; poll < 10; ++poll)
            story.scan(800 - poll * 50);
        story.job().runningStatus = "transient error: node draining";
        for (int poll = 0; poll < 12; ++poll)
            story.scan(800 - poll * 10);
        QCOMPARE(story.state(), "initial_scan");
        QCOMPARE(story.rig.pipeline("1").health, Health::Ok);
        HW_CONTAINS(story.rig.pipeline("1").evidence, "finishing ranges");
        QVERIFY(story.rig.board().findings().rows().isEmpty());
    }

    void anInitialScanThatNoNodeRunsOrThatStandsEndsInAFinding() {
        for (const int pending : {0, 70}) {
            FeedStory story(std::nullopt);
            for (int poll = 0; poll < 8; ++poll)
                story.scan(pending, 0, 5min);
            QCOMPARE(story.rig.rules("1"), pending == 0 ? "degraded" : "stalled");
            HW_CONTAINS(story.instructions().join(' '), "Search the nodes' logs");
        }
    }

    void anInitialScanIsCancelledAtItsStartPlusTheLimit() {
        for (const Duration age : {Duration(30h), Duration(95h)}) {
            FeedStory story(std::nullopt);
            story.job().created -= age;
            story.scan(90);
            story.scan(80);
            QCOMPARE(story.rig.rules("1"), age == 95h ? "protection_expiring" : "");
            if (age == 95h)
                HW_CONTAINS(story.rig.finding("1", "protection_expiring").evidence, "cancels the job in 59 min");
        }
    }

    void anInitialScanThatIsTooSlowToFinishIsNotGreen() {
        for (const int pending : {500, 50'000}) {
            FeedStory story(std::nullopt);
            for (int poll = 0; poll < 9; ++poll)
                story.scan(pending - poll * 10, 0, 10min);
            QCOMPARE(story.rig.rules("1"), pending == 500 ? "" : "protection_expiring");
        }
    }
};

HW_SUITE(FeedScansTest)

} // namespace hw::test

#include "feed_scans_test.moc"
