#include "tests/support/suite.h"
#include "tests/unit/cockroach/feed_story.h"

namespace hw::test {

/// A changefeed's states and findings, over HTTP, on a held clock.
class FeedRulesTest : public Suite {
    Q_OBJECT

    using Story = FeedStory;

private slots:
    void theSawtoothRaisesNothingAtAnyCheckpointFrequency() {
        for (const Duration frequency : {Duration(1s), Duration(30s), Duration(10min), Duration(1h)}) {
            Story story(3s, QString("min_checkpoint_frequency = '%1ms'").arg(frequency.count()));
            for (int poll = 1; poll < 30; ++poll) {
                if (poll % 7 == 0)
                    story.job().highWater = story.rig.clock.now() - 4s;
                story.rig.round(frequency / 7);
                QCOMPARE(story.state(), "keeping_up");
            }
            QVERIFY(story.rig.board().findings().rows().isEmpty());
        }
    }

    void aFeedThatIsBehindIsNeverOkBeforeItMoves() {
        Story story(27min);
        QCOMPARE(story.rig.pipeline("1").health, Health::Unknown);
        story.play(1min, 0);
        QCOMPARE(story.state(), "stalled");
    }

    void stallsRetriesCatchesUpAndClears() {
        Story story(5s);
        story.cluster.ttlSeconds = 7200;
        story.cluster.maxAge = "2 days";
        story.play(11min, 1);
        story.job().runningStatus = "transient error: kafka: client has run out of available brokers to talk to";
        story.play(2min, 0);
        QCOMPARE(story.state(), "retrying");
        story.play(28min, 0);
        QCOMPARE(story.rig.rules("1"), "retrying stalled");
        QCOMPARE(story.rig.finding("1", "stalled").evidence,
                 "The job keeps retrying: the Kafka sink had no broker to talk to. No data is lost yet. "
                 "CockroachDB cancels the job in 1 d 23 h (its protection limit is 2 d). In 1 h 29 min old row "
                 "versions start to pile up on disk (gc.ttlseconds is 2 h).");
        HW_CONTAINS(story.rig.finding("1", "stalled").details, "run out of available brokers");
        // The error lingers in the running status from here on.
        story.play(3min, 4);
        QCOMPARE(story.rig.rules("1"), "catching_up");
        HW_CONTAINS(story.rig.finding("1", "catching_up").evidence, "in about 7 min");
        QVERIFY(!story.rig.finding("1", "catching_up").nextStep.contains("scan"));
        story.play(9min, 4);
        QCOMPARE(story.state(), "keeping_up");
        QCOMPARE(story.rig.pipeline("1").health, Health::Ok);
    }

    void givesADeadlineOnlyWhenTheTrendSupportsOne() {
        Story story(1h);
        story.play(6min, 1);
        QCOMPARE(story.state(), "falling_behind");
        HW_CONTAINS(story.rig.finding("1", "falling_behind").evidence, "gives no estimate");
        story.play(6min, 0.5);
        HW_CONTAINS(story.rig.finding("1", "falling_behind").evidence,
                    "In 5 h 54 min old row versions start to pile up on disk (gc.ttlseconds is assumed to be 4 h)");
    }

    void aPausedFeedsLagKeepsGrowingTowardsBothDeadlines() {
        Story story(5s, "gc_protect_expires_after = '6h'");
        story.job().status = "paused";
        story.rig.round(1min);
        QCOMPARE(story.rig.pipeline("1").health, Health::Warning);
        QCOMPARE(story.rig.pipeline("1").values["lag_seconds"], 65);
        story.rig.round(5min);
        QCOMPARE(story.rig.rules("1"), "");
        story.rig.round(15min);
        QCOMPARE(story.rig.finding("1", "paused").severity, Health::Warning);
        story.rig.round(4h);
        QCOMPARE(story.rig.rules("1"), "gc_window paused protection_expiring");
        HW_CONTAINS(story.rig.finding("1", "protection_expiring").evidence,
                    "cancels the job in 1 h 18 min (its protection limit is 6 h)");
        QCOMPARE(story.instructions(),
                 QStringList{"Raise gc_protect_expires_after with ALTER CHANGEFEED. Then resume "
                             "the job, or cancel it if it is no longer needed."});
        HW_CONTAINS(story.sql("paused", "Raise the protection limit"),
                    "ALTER CHANGEFEED 1 SET gc_protect_expires_after = '12h';");
    }

    void terminalErrorsAreCriticalWhateverTheStatus() {
        const QList<QStringList> cases{
            {"paused", "job failed (table was dropped) but is being paused because of on_error=pause", "",
             "was dropped"},
            {"canceled", "", "protected timestamp exceeds job configured limit of 96h",
             "protected timestamp expired"},
            {"failed", "", "batch timestamp must be after replica GC threshold", "garbage-collected"}};
        for (const QStringList& each : cases) {
            Story story(5s);
            story.job().status = each[0];
            story.job().runningStatus = each[1];
            story.job().error = each[2];
            story.rig.round();
            QCOMPARE(story.rig.pipeline("1").health, Health::Critical);
            HW_CONTAINS(story.rig.finding("1", "failed").summary, each[3]);
        }
    }

    void aFailedJobStaysAfterTheServerForgetsItUntilItIsReplaced() {
        Story story(5s);
        FakeCluster::Job successor = story.job();
        story.job().status = "failed";
        story.job().finished = story.rig.clock.now();
        story.rig.round();
        story.cluster.jobs.clear();
        story.rig.round(1h);
        QCOMPARE(story.rig.pipeline("1").values["high_water"], "1789999995000323123.0000000007");
        HW_CONTAINS(story.rig.finding("1", "failed").evidence, "for another 2 h 59 min");

        successor.id = "2";
        successor.created = story.rig.clock.now();
        story.cluster.jobs = {successor};
        story.rig.round();
        story.rig.round(1min);
        QCOMPARE(story.rig.rules("1"), "");
        QCOMPARE(story.state(), "absent");
    }

    void aFeedThatWasCreatedAgainUnderFullNamesReplacesTheFailedOneEvenWhilePaused() {
        Story story(5s);
        FakeCluster::Job successor = story.job();
        story.stop("failed", "boom");
        QVERIFY(story.rig.finding("1", "failed").dismissible);
        successor.id = "2";
        successor.created = story.rig.clock.now();
        successor.description = R"(CREATE CHANGEFEED FOR TABLE shop.public.items INTO 'kafka://b:9092')";
        successor.tables = QStringList{"shop.public.items"};
        story.cluster.jobs << successor;
        story.play(1min, 0);
        QCOMPARE(story.rig.rules("1"), "failed");

        successor.id = "3";
        successor.status = "paused";
        successor.description = R"(CREATE CHANGEFEED FOR TABLE shop.public.orders INTO 'kafka://b:9092')";
        successor.tables = QStringList{"shop.public.orders"};
        story.cluster.jobs << successor;
        story.play(90s, 0);
        QCOMPARE(story.rig.rules("1"), "");
        HW_CONTAINS(story.rig.pipeline("1").evidence, "Job 3 has taken over");
    }

    void aJobThatEndedOnPurposeLeavesQuietlyAndARunningOneIsGone() {
        for (const QString status : {"succeeded", "canceled", "running"}) {
            Story story(5s);
            story.stop(status, status == "canceled" ? "job canceled by user" : "");
            QCOMPARE(story.rig.pipeline("1").health, Health::Ok);
            QVERIFY(!story.rig.pipeline("1").evidence.isEmpty());
            story.cluster.jobs.clear();
            story.rig.round();
            story.rig.round(1min);
            QCOMPARE(story.state(), status == "running" ? "gone" : "absent");
            QCOMPARE(story.rig.rules("1"), status == "running" ? "gone" : "");
        }
    }

    void aStatusThatIsNotKnownEndsInAFindingWithAStep() {
        Story story(5s);
        story.job().status = "hibernating";
        story.play(90s, 0);
        HW_CONTAINS(story.rig.finding("1", "unknown").evidence, "hibernating");
        HW_CONTAINS(story.rig.finding("1", "unknown").nextStep, "SHOW CHANGEFEED JOBS");
    }

    void aResumedFeedGetsTimeToMoveBeforeAnyoneIsTold() {
        Story story(5s);
        story.job().status = "paused";
        story.play(10min, 0);
        story.job().status = "running";
        story.play(150s, 0);
        QCOMPARE(story.state(), "unknown");
        QVERIFY(story.rig.board().findings().rows().isEmpty());
        story.play(1min, 0);
        QCOMPARE(story.rig.rules("1"), "stalled");
    }

    void pausingAStalledFeedDoesNotResolveTheStall() {
        Story story(5s);
        story.play(4min, 0);
        story.job().status = "paused";
        story.play(5min, 0);
        QCOMPARE(story.rig.rules("1"), "stalled");
        story.play(11min, 0);
        QCOMPARE(story.rig.rules("1"), "paused");
    }

    void anErrorIsNotExplainedByTheNameOfAHost_data() {
        QTest::addColumn<QString>("error");
        QTest::addColumn<QString>("what");
        const QString noBrokers = "kafka: client has run out of available brokers to talk to: ";
        QTest::newRow("cloud") << "dial tcp: lookup pkc-1.gcp.confluent.cloud on 10.0.0.2:53: no such host"
                               << "the broker's name does not resolve";
        QTest::newRow("wrapped") << noBrokers + "dial tcp: lookup b: no such host"
                                 << "the broker's name does not resolve";
        QTest::newRow("named") << "dial tcp certificates.example.com:443: i/o timeout"
                               << "the broker could not be reached";
        QTest::newRow("tls") << noBrokers + "x509: signed by unknown authority" << "certificate was not accepted";
        QTest::newRow("node") << "failed to connect to n3 at db-3:26257: connection refused"
                              << "one of the cluster's nodes";
        QTest::newRow("registry") << "contacting confluent schema registry: connection refused"
                                  << "the schema registry did not answer";
    }
    void anErrorIsNotExplainedByTheNameOfAHost() {
        QFETCH(QString, error);
        QFETCH(QString, what);
        Story story(5s);
        story.job().runningStatus = "transient error: " + error;
        story.play(150s, 0);
        HW_CONTAINS(story.rig.finding("1", "retrying").summary, what);
    }

    void withoutAPrivilegeOnTheTablesTheClustersDefaultTtlStandsInAndIsMarked() {
        Story story(5s);
        story.job().tables.clear();
        story.cluster.defaultTtlSeconds = 600;
        story.play(11min, 1);
        HW_CONTAINS(story.rig.pipeline("1").blindSpots.join(' '), "Grant the user a privilege on the tables");
        story.stop("failed", "boom");
        HW_CONTAINS(story.rig.finding("1", "failed").evidence,
                    "for another 9 min (the cluster's default gc.ttlseconds is 10 min");
    }

    void beforeVersion23Point2APauseEndangersTheHistoryUnlessTheJobKeepsIt() {
        for (const bool kept : {false, true}) {
            Story story(5s, kept ? "protect_data_from_gc_on_pause" : "resolved");
            story.cluster.lacksMaxAge = true;
            story.job().status = "paused";
            story.rig.round(210min);
            const Diagnosis window = story.rig.finding("1", "gc_window");
            QCOMPARE(window.severity, kept ? Health::Warning : Health::Critical);
            QCOMPARE(window.evidence.contains("No data is lost yet"), kept);
            QVERIFY(!window.evidence.contains("cancels the job"));
        }
    }
};

HW_SUITE(FeedRulesTest)

} // namespace hw::test

#include "feed_rules_test.moc"
