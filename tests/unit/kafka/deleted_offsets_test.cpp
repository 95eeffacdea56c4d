#include "tests/support/group_site.h"

namespace hw::test {

class DeletedOffsetsTest : public Suite {
    Q_OBJECT

    struct Site : GroupSite {
        void stall(const Step& writes) {
            settle();
            group().members = 0;
            play(3min, writes);
        }
        Diagnosis skipped() { return rig.finding("g", "may_have_skipped"); }
        /// The operator stops the consumers, resets the group as the finding says, and starts them again.
        void followAdvice() {
            static const QRegularExpression offset("offset (\\d+) on partition (\\d+) of (\\w+)");
            for (const QRegularExpressionMatch& match : offset.globalMatch(skipped().details))
                group().commits[{match.captured(3), match.captured(2).toInt()}] = match.captured(1).toLongLong();
            play(10s);
        }
    };

private slots:
    void aGroupThatIsDeletedWithMessagesWaitingMayComeBackPastThem() {
        enum class Return : std::uint8_t { AtTheEnd, FromTheStart, NothingWaited };
        for (const Return how : {Return::AtTheEnd, Return::FromTheStart, Return::NothingWaited}) {
            Site site;
            site.settle();
            site.group().members = 0;
            site.play(3min, how == Return::NothingWaited ? FlowSite::Step() : site.unread());
            const FakeKafka::Group deleted = site.kafka.groups.take("g");
            site.play(1min);
            if (how != Return::NothingWaited)
                HW_CONTAINS(site.rig.finding("g", "gone").nextStep, "skips it");

            site.group().members = 1;
            if (how == Return::FromTheStart)
                site.play(10s, site.reading(5));
            site.play(5min, site.busy());
            QCOMPARE(site.rig.rules("g"), how == Return::AtTheEnd ? "may_have_skipped" : "");
            QCOMPARE(site.isComplete(), how != Return::AtTheEnd);
            if (how != Return::AtTheEnd)
                continue;
            HW_CONTAINS(site.rig.finding("g", "may_have_skipped").details,
                        QString("offset %1 on partition 0 of t").arg(deleted.commits[site.first]));
            site.group().commits = deleted.commits;
            site.play(10s);
            site.play(3min, site.busy());
            QCOMPARE(site.rig.rules("g"), "");
            QVERIFY(site.isComplete());
        }
    }

    void aDismissalOfOneDeletionDoesNotCoverTheNext() {
        Site site;
        site.settle();
        QStringList offsets;
        for (const QString cause : {"deleted", "deleted 2 times"}) {
            site.group().members = 0;
            site.play(3min, site.unread());
            offsets << QString("offset %1 on partition 0").arg(site.kafka.groups.take("g").commits[site.first]);
            site.play(1min);
            site.group().members = 1;
            site.play(5min, site.busy(), [&site] { QVERIFY(!site.isComplete()); });
            const Diagnosis skipped = site.rig.finding("g", "may_have_skipped");
            QCOMPARE(skipped.cause, cause);
            for (const QString& offset : std::as_const(offsets))
                HW_CONTAINS(skipped.details, offset);

            const Finding open = site.rig.board().openFindings().value(0);
            site.rig.annotate({.type = Annotation::Type::Dismissal, .time = site.now(), .finding = open.key()});
            site.play(3min, site.busy());
            QCOMPARE(site.opened, QStringList());
            QVERIFY(site.isComplete());
        }
    }

    void theAdviceGoesBackOnEveryPartition() {
        constexpr int partitions = 150;
        Site site;
        const auto onEach = [&site](int first, bool reads) {
            return [&site, first, reads] {
                for (int number = first; number < partitions; ++number) {
                    site.kafka.write({"t", number}, 1, site.now());
                    if (reads)
                        site.kafka.readAll("g", {"t", number});
                }
            };
        };
        onEach(0, true)();
        // Nothing waits on partition 0, and the group has never committed on the one that is added.
        site.stall(onEach(1, false));
        site.kafka.write({"t", partitions}, 5, site.now());
        site.play(1min);
        Commits stood = site.kafka.groups.take("g").commits;
        stood.insert({"t", partitions}, 0);
        site.play(1min, onEach(0, false));
        site.kafka.readAll("g", {"t", partitions});
        site.play(2min, onEach(0, true));

        site.followAdvice();
        QCOMPARE(site.group().commits, stood);
        site.kafka.readAll("g", {"t", partitions});
        site.play(3min, onEach(0, true));
        QCOMPARE(site.rig.rules("g"), "");
    }

    void aPartitionThatStaysIdleUntilTheGroupIsBackWasNotSkipped() {
        Site site;
        site.stall([&site] { site.kafka.write(site.first, 10, site.now()); });
        const Commits stood = site.kafka.groups.take("g").commits;
        site.play(1min);
        site.group().commits[site.first] = stood[site.first];
        site.play(10s);
        site.play(5min, site.busy());
        QVERIFY(!site.opened.contains("group.may_have_skipped"));
        QVERIFY(site.isComplete());
    }

    void deletingOnlyTheOffsetsOfOneTopicCountsToo() {
        for (const bool comesBack : {true, false}) {
            Site site;
            const PartitionId other{"u", 0};
            site.kafka.readAll("g", other);
            site.stall([&] { site.kafka.write(other, 10, site.now()); });
            site.group().commits.remove(other);
            site.play(1min);
            site.group().members = 1;
            if (comesBack)
                site.kafka.readAll("g", other);
            site.play(5min, site.busy());
            QCOMPARE(site.rig.rules("g"), comesBack ? "may_have_skipped" : "");
        }
    }

    void aDeletionIsSeenAcrossARestartOfTheWatch() {
        Site site;
        site.stall(site.unread());
        site.kafka.groups.remove("g");
        site.servers.publish(site.now());
        site.watch("{'stalled_after': '121s'}");
        site.play(1min);
        site.play(3min, site.busy());
        QCOMPARE(site.rig.rules("g"), "may_have_skipped");
    }

    void whatKafkaNoLongerHasIsNotToBeDismissedOrReadAgain() {
        for (const bool topicIsRecreated : {true, false}) {
            Site site;
            site.stall(site.unread());
            const Commits stood = site.kafka.groups.take("g").commits;
            if (topicIsRecreated)
                site.kafka.logs.clear();
            else
                site.kafka.logs[site.first].start = stood[site.first] + 25;
            site.play(1min);
            site.play(3min, site.busy(), [&site] { QVERIFY(!site.isComplete()); });
            HW_CONTAINS(site.skipped().summary,
                        topicIsRecreated ? "at least 360 messages" : "at least 25 messages");
            HW_CONTAINS(site.skipped().nextStep, "send it again from its origin");
            QVERIFY(!site.skipped().nextStep.contains("earliest"));
        }
    }

    void aResetIsNotAdvisedOnceRetentionHasPassedItsOffsets() {
        Site site;
        site.stall(site.unread());
        const Commits stood = site.kafka.groups.take("g").commits;
        site.play(1min);
        site.play(3min, site.busy());
        HW_CONTAINS(site.skipped().nextStep, "reset the group");
        site.kafka.logs[site.first].start = stood[site.first] + 1;
        site.play(70s, site.busy());
        HW_CONTAINS(site.skipped().nextStep, "If not, send the data again from its origin");
    }

    void aTopicThatIsRecreatedWhileTheGroupIsAwayIsNotTheOldOneHoweverLongItGrows() {
        Site site;
        site.stall(site.unread());
        site.kafka.groups.remove("g");
        site.play(20s);
        site.kafka.logs.clear();
        site.play(20s);
        site.play(10min, site.unread());
        site.play(1min, site.busy());
        HW_CONTAINS(site.skipped().summary, "at least 360 messages");
    }

    void recreatingTheTopicDoesNotEndTheDoubt() {
        Site site;
        site.stall(site.unread());
        site.kafka.groups.remove("g");
        site.play(20s);
        site.play(1min, site.busy());
        site.kafka.logs.clear();
        site.play(3min, site.busy(), [&site] { QVERIFY(!site.isComplete()); });
        HW_CONTAINS(site.skipped().nextStep, "If not, send the data again from its origin");
    }

    void aGroupThatIsBackOnAQuietTopicNeedNotCommitToBeDoubted() {
        Site site;
        site.stall(site.unread());
        site.kafka.groups.remove("g");
        site.play(20s);
        site.group().subscribes = QStringList{"t"};
        site.play(50s);
        QVERIFY(!site.opened.contains("group.may_have_skipped"));
        site.play(1min);
        QCOMPARE(site.verdict("g"), "no_offsets may_have_skipped");
    }

    void aGroupThatNoBrokerListsForAWhileIsNotDeleted() {
        Site site;
        site.settle();
        site.play(3min, site.reading(5));
        site.group().unlisted = true;
        site.play(1min, site.reading(5));
        QVERIFY(!site.opened.contains("pipeline.gone"));
        site.group().unlisted = false;
        site.play(3min, site.busy());
        QVERIFY(!site.opened.contains("group.may_have_skipped"));
        QVERIFY(site.isComplete());
    }
};

HW_SUITE(DeletedOffsetsTest)

} // namespace hw::test

#include "deleted_offsets_test.moc"
