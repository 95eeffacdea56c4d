#include "tests/support/fake_server.h"
#include "tests/support/group_site.h"

namespace hw::test {

class GroupRulesTest : public Suite {
    Q_OBJECT

    using Site = GroupSite;

private slots:
    void aGroupWithNoMembersStallsOnlyWhenSomethingWaits() {
        Site site;
        site.settle();
        site.group().members = 0;
        site.play(20min);
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict("g"), "caught_up");
        QCOMPARE(site.rig.pipeline("g").transit.completeUpTo, site.now());

        const Instant lastEmpty = site.now();
        site.play(3min, site.unread());
        QCOMPARE(site.verdict("g"), "stalled stalled");
        QCOMPARE(site.rig.finding("g", "stalled").cause, "no members");
        QCOMPARE(site.rig.pipeline("g").transit.completeUpTo, lastEmpty);
        QCOMPARE(site.value("lag_messages"), 360);
        QCOMPARE(site.value("lag_seconds"), 170);

        site.group().members = 1;
        site.play(2min, site.busy());
        QCOMPARE(site.verdict("g"), "caught_up");
    }

    void aGroupThatDiedBeforeTheWatchBeganIsDatedByItsMessages() {
        Site site;
        site.group().members = 0;
        const Instant oldest = site.now();
        site.unread()();
        site.rig.clock.advance(13min);
        site.watch();
        site.play(1min);
        QCOMPARE(site.verdict("g"), "stalled stalled");
        const std::optional<Instant> complete = site.rig.pipeline("g").transit.completeUpTo;
        QVERIFY(complete <= oldest && complete > oldest - 20s);
    }

    void oneStuckPartitionIsNamed() {
        Site site;
        site.settle();
        site.play(3min, [&] {
            site.unread()();
            site.kafka.readAll("g", site.first);
        });
        QCOMPARE(site.rig.finding("g", "stalled").summary, "Consumer group g is stalled on partition 1 of t");
        QCOMPARE(site.value("partitions")[0]["partition"], 1);
    }

    void aPartitionThatWasStuckBeforeTheWatchBeganIsNeverTakenToMove() {
        Site site;
        site.unread()();
        site.rig.clock.advance(10min);
        site.watch();
        const auto readFirst = [&] {
            site.unread()();
            site.kafka.readAll("g", site.first);
        };
        site.play(90s, readFirst);
        QCOMPARE(site.verdict("g"), "unknown");
        HW_CONTAINS(site.rig.pipeline("g").note, "on partition 1 of t");
        site.play(2min, readFirst);
        QCOMPARE(site.opened, QStringList{"group.stalled"});
    }

    void aDeadGroupStillNeedsTheTopicThatItNeverCommittedOn() {
        for (const bool unsubscribed : {false, true}) {
            Site site;
            const PartitionId cold{"cold", 0};
            site.kafka.logs[cold];
            site.group().subscribes = QStringList{"cold"};
            site.settle();
            if (unsubscribed) {
                site.group().subscribes.clear();
                site.play(20s);
            }
            site.group().members = 0;
            site.play(1min);
            site.kafka.write(cold, 30, site.now());
            site.play(4min);
            QCOMPARE(site.verdict("g"), unsubscribed ? "caught_up" : "stalled stalled");
        }
    }

    void whatAnAddedPartitionHoldsIsLagAndHasADeadline() {
        Site site;
        site.kafka.retention.age = 20min;
        site.settle();
        const Instant written = site.now();
        site.kafka.write({"t", 2}, 50, written);
        site.play(7min, site.busy());
        QCOMPARE(site.rig.finding("g", "stalled").summary, "Consumer group g is stalled on partition 2 of t");
        HW_CONTAINS(site.rig.finding("g", "stalled").nextStep, "which was added lately");
        QCOMPARE(site.value("lag_messages"), 50);
        QVERIFY(site.deadline("g") <= written + 20min && site.deadline("g") > written + 19min);
    }

    void aStallOnAPartitionWithNoOffsetOutlivesAnEditOfTheSource() {
        Site site;
        site.settle();
        site.kafka.write({"t", 2}, 50, site.now());
        site.play(7min, site.busy());
        const Instant since = site.rig.board().openFindings().value(0).since;
        site.watch("{'paused_after': '1h'}");
        site.play(8min, site.busy());
        QCOMPARE(site.verdict("g"), "stalled stalled");
        QCOMPARE(site.rig.board().findings().rowCount(), 1);
        QCOMPARE(site.rig.board().openFindings().value(0).since, since);
        QCOMPARE(site.value("lag_messages"), 50);
    }

    void consumersGetTheTimeToFindAnAddedPartition() {
        Site site;
        site.settle();
        site.kafka.write({"t", 2}, 50, site.now());
        site.play(5min + 20s, site.busy());
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("g").note, "partition 2 of t is new");
        site.kafka.readAll("g", {"t", 2});
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict("g"), "caught_up");
        HW_CONTAINS(site.rig.pipeline("g").blindSpots.join(' '), "with latest, it has skipped them");
    }

    void anAddedPartitionThatIsReadAtOnceLeavesNoDoubt() {
        Site site;
        site.settle();
        site.kafka.write({"t", 2}, 50, site.now());
        site.kafka.readAll("g", {"t", 2});
        site.play(2min, site.busy());
        QCOMPARE(site.rig.pipeline("g").blindSpots, QStringList());
    }

    void olderMessagesOnAPartitionWithNoOffsetAreABlindSpotAndNewOnesAreLag() {
        Site site;
        site.kafka.retention.age = 20min;
        site.kafka.write({"t", 2}, 50, site.now() - 10min);
        site.watch();
        site.play(6min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QVERIFY(!site.rig.pipeline("g").transit.completeUpTo);
        HW_CONTAINS(site.rig.pipeline("g").blindSpots.join(' '), "It has no offset on partition 2 of t");

        const Instant written = site.now();
        site.kafka.write({"t", 2}, 5, written);
        site.play(3min, site.busy());
        QCOMPARE(site.value("lag_messages"), 5);
        QVERIFY(site.deadline("g") <= written + 20min && site.deadline("g") > written + 19min);
    }

    void aSlowGroupIsAWarningAndOneThatGainsIsNot() {
        Site site;
        site.settle();
        site.play(10min, site.reading(5));
        QCOMPARE(site.opened, QStringList{"group.falling_behind"});
        site.play(7min, site.reading(13));
        QCOMPARE(site.verdict("g"), "catching_up");
    }

    void aTransactionsMarkerIsNoLagButAMessageBehindItIs() {
        Site site;
        site.kafka.logs[{"__transaction_state", 0}];
        site.settle();
        site.kafka.write(site.first, 1, site.now());
        site.play(15min);
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.value("lag_messages"), 0);
        site.kafka.write(site.first, 2, site.now());
        site.play(3min);
        QCOMPARE(site.verdict("g"), "stalled stalled");
        HW_CONTAINS(site.rig.finding("g", "stalled").nextStep,
                    QString("from offset %1,").arg(site.group().commits[site.first]));
    }

    void aBatchJobMayRestAsLongAsItHasBefore() {
        Site site;
        site.group().members = 0;
        site.watch();
        const auto cycle = [&](Duration rest) {
            site.play(rest, site.unread());
            QStringList opened = site.opened;
            site.play(10s, site.busy());
            return opened;
        };
        QCOMPARE(cycle(4min), QStringList());
        QCOMPARE(cycle(7min), QStringList());
        QCOMPARE(cycle(7min), QStringList());
        QCOMPARE(cycle(16min), QStringList{"group.stalled"});
    }

    void aConsumerThatStaysAwayLongerEachTimeDoesNotPassForABatchJob() {
        Site site;
        site.settle();
        site.group().members = 0;
        for (const Duration rest : {90s, 170s}) {
            site.play(rest, site.unread());
            HW_CONTAINS(site.rig.pipeline("g").note, rest == 90s ? "for 2 min." : "as a batch job does");
            site.play(10s, site.busy());
        }
        site.play(5min, site.unread());
        QCOMPARE(site.opened, QStringList{"group.stalled"});
    }

    void theCountdownEndsNoLaterThanTheLoss() {
        Site site;
        site.kafka.retention.age = 20min;
        site.settle();
        site.group().members = 0;
        QList<Instant> deadlines;
        while (site.kafka.logs[site.first].start <= site.group().commits[site.first]) {
            deadlines << site.deadline("g").value_or(Instant());
            if (deadlines.size() == 60)
                QCOMPARE(site.verdict("g"), "stalled expiring stalled");
            site.play(10s, site.unread());
            QVERIFY(deadlines.size() < 200);
        }
        QVERIFY(std::ranges::max(deadlines) <= site.now());
        QVERIFY(deadlines.at(60) > site.now() - 1min);
        QCOMPARE(site.rig.finding("g", "lost_messages").summary, "Consumer group g has lost 20 messages");

        site.rig.dismissAll();
        site.play(1min, site.unread());
        QVERIFY(site.rig.rules("g").contains("lost_messages"));

        site.group().members = 1;
        site.play(3min, site.busy());
        QCOMPARE(site.verdict("g"), "caught_up lost_messages");
        QVERIFY(!site.rig.pipeline("g").transit.completeUpTo);
    }

    void deletingWhatWasReadLosesNothing() {
        Site site;
        site.kafka.retention.age = 1min;
        site.watch();
        site.play(10min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QVERIFY(!site.deadline("g"));
    }

    void aBrokerThatIsGoneIsSeenWithoutMetrics() {
        Site site;
        site.settle();
        const auto provedBefore = site.rig.pipeline("g").transit.completeUpTo;
        site.busy()();
        site.kafka.secondBrokerUp = false;
        site.play(2min);
        QVERIFY(provedBefore);
        QCOMPARE(site.rig.pipeline("g").transit.completeUpTo, provedBefore);
        QCOMPARE(site.verdict("2"), "down down");
        QCOMPARE(site.rig.finding("2", "down").severity, Health::Critical);
        QCOMPARE(site.rig.board().flows().rows().value(0).health(), Health::Critical);
    }

    void theBrokerThatIsDownHeadsTheIncidentAndNotTheControllerThatReportsIt() {
        Site site;
        FakeServer controller;
        controller.answer = [&site](const auto&) {
            const QByteArray offline = site.kafka.secondBrokerUp ? "0" : "2";
            return FakeServer::Reply{.body = "kafka_controller_kafkacontroller_offlinepartitionscount " + offline +
                                             '\n'};
        };
        QJsonObject source = Site::kafkaSource();
        source["brokers"] = QJsonArray{QJsonObject{{"name", "1"}, {"metrics_url", controller.url()}}};
        site.rig.watch({source});
        site.play(1min, site.busy());
        site.kafka.secondBrokerUp = false;
        site.play(2min);
        QVERIFY(site.opened.contains("broker.offline_partitions"));
        QCOMPARE(site.rig.board().openIncidents().first().head.rule, "broker.down");
    }

    void aClusterThatCannotBeReadLeavesNothingGreen() {
        Site site;
        site.settle();
        site.kafka.up = false;
        site.play(2min);
        QCOMPARE(site.rig.board().flows().rows().value(0).health(), Health::Unknown);
    }

    void callsDoNotGrowWithPartitions() {
        const auto callsFor = [](int partitions) {
            Site site;
            site.watch();
            site.play(2min, [&] {
                for (int number = 0; number < partitions; ++number) {
                    site.kafka.readAll("g", {"t", number});
                    site.kafka.write({"t", number}, 2, site.now());
                }
            });
            return site.servers.kafkaCalls.load();
        };
        QCOMPARE(callsFor(300), callsFor(3));
    }
};

HW_SUITE(GroupRulesTest)

} // namespace hw::test

#include "group_rules_test.moc"
