#include "models/systems/postgres/slot_reading.h"
#include "tests/support/flow_site.h"

namespace hw::test {

class SlotRulesTest : public Suite {
    Q_OBJECT

    static constexpr qint64 megabyte = 1 << 20;

    struct Site : FlowSite {
        explicit Site(std::optional<qint64> limit = {}) {
            postgres.limit = limit;
            postgres.catchUp("shop");
            rig.watch({postgresSource()});
            play(1min, busy());
        }
        FakePostgres::Slot& slot() { return postgres.slotsByName["shop"]; }
        Step unread(qint64 bytes = megabyte) {
            return [this, bytes] { postgres.head += bytes; };
        }
        Step busy() {
            return [this] {
                postgres.head += megabyte;
                postgres.catchUp("shop");
            };
        }
        Step busyElsewhere(qint64 bytes) {
            return [this, bytes] { slot().sent = postgres.head += bytes; };
        }
    };

private slots:
    void aSlotThatKeepsUpUnderATightLimitHasNoDeadline() {
        Site site(64 * megabyte);
        site.play(20min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict("shop"), "keeping_up");
        QVERIFY(!site.deadline("shop"));
        QVERIFY(site.rig.pipeline("shop").transit.completeUpTo > site.now() - 1s);
    }

    void theCountdownEndsNoLaterThanTheLoss() {
        Site site(200 * megabyte);
        const Instant stopped = site.now();
        site.slot().active = false;
        QList<Instant> deadlines;
        while (!site.postgres.isLost(site.slot())) {
            deadlines << site.deadline("shop").value_or(Instant());
            site.play(10s, site.unread());
            QVERIFY(site.rig.pipeline("shop").transit.completeUpTo <= stopped);
            if (site.now() == stopped + 10min)
                QCOMPARE(site.verdict("shop"), "inactive expiring inactive");
        }
        QVERIFY(std::ranges::max(deadlines) <= site.now());
        QVERIFY(std::ranges::min(deadlines.mid(1)) > site.now() - 5min);

        QCOMPARE(site.rig.rules("shop"), "lost");
        const auto& past = site.rig.board().findings().rows();
        QCOMPARE(std::ranges::find(past, QString("slot.expiring"), &Finding::rule)->outcome(),
                 Finding::Outcome::Withdrawn);
        QVERIFY(!site.rig.pipeline("shop").transit.completeUpTo);
        HW_CONTAINS(site.rig.finding("shop", "lost").commands.value(0).text, "wal_status = 'lost'");
    }

    void aSlotThatATransactionHoldsBackHasACountdownFromHalfItsLimit() {
        for (const qint64 limit : {300 * megabyte, 3000 * megabyte}) {
            Site site(limit);
            const auto restart = site.slot().restart;
            site.play(180s, [&] {
                site.postgres.catchUp("shop");
                site.slot().restart = restart;
                site.slot().sent = site.postgres.head += 12 * megabyte;
            });
            const bool isTight = limit < 1000 * megabyte;
            QCOMPARE(site.deadline("shop").has_value(), isTight);
            if (isTight)
                HW_CONTAINS(site.rig.finding("shop", "expiring").nextStep, "pg_stat_activity");
            else
                QCOMPARE(site.opened, QStringList());
        }
    }

    void aBurstAfterAnIdleHourIsNoTransaction() {
        Site site(300 * megabyte);
        const auto restart = site.slot().restart;
        site.play(1h, [] {});
        site.play(40s, [&] {
            site.postgres.head += 40 * megabyte;
            site.postgres.catchUp("shop");
            site.slot().restart = restart;
        });
        QCOMPARE(site.verdict("shop"), "keeping_up");
        QVERIFY(!site.deadline("shop"));
    }

    void aBurstThatIsOverShortensTheCountdownButIsNotCritical() {
        Site site(100 * megabyte);
        site.play(10min, site.busy());
        site.slot().active = false;
        site.play(8min, site.unread(1000));
        QVERIFY(site.deadline("shop") < site.now() + 1h);
        QCOMPARE(site.rig.finding("shop", "expiring").severity, Health::Warning);
        HW_CONTAINS(site.rig.finding("shop", "expiring").evidence, "assumes the fastest recent rate");
        site.play(30s, site.unread());
        QCOMPARE(site.rig.finding("shop", "expiring").severity, Health::Critical);
    }

    void aClientThatRestartsIsNoFinding() {
        Site site(10'000 * megabyte);
        site.slot().active = false;
        site.play(40s, site.unread());
        QCOMPARE(site.opened, QStringList());
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
    }

    void droppingIsOfferedOnlyAfterADayWithNoClient() {
        Site site;
        site.slot().active = false;
        site.pollEvery = 30min;
        site.play(23h, site.unread());
        QCOMPARE(site.verdict("shop"), "inactive inactive");
        QVERIFY(site.rig.finding("shop", "inactive").commands.isEmpty());
        site.play(2h, site.unread());
        HW_CONTAINS(site.rig.finding("shop", "inactive").summary, "may be abandoned");
        HW_CONTAINS(site.rig.finding("shop", "inactive").commands.value(0).text, "NOT active");
    }

    void aSlotThatIsCreatedAgainIsNotCompleteUntilAPersonSaysSo() {
        Site site;
        const auto isComplete = [&site] { return site.rig.pipeline("shop").transit.completeUpTo.has_value(); };
        for (const QString cause : {"dropped", "dropped 2 times"}) {
            site.slot().active = false;
            site.play(5min, site.unread());
            site.postgres.slotsByName.clear();
            site.play(1min, site.unread());
            site.play(3min, site.busy(), [&] { QVERIFY(!isComplete()); });
            QCOMPARE(site.verdict("shop"), "keeping_up recreated");
            QCOMPARE(site.rig.finding("shop", "recreated").cause, cause);

            const Finding open = site.rig.board().openFindings().value(0);
            site.rig.annotate({.type = Annotation::Type::Dismissal, .time = site.now(), .finding = open.key()});
            site.play(3min, site.busy());
            QCOMPARE(site.opened, QStringList());
            QVERIFY(isComplete());
        }
    }

    void replacingALostSlotIsTheCure() {
        Site site(20 * megabyte);
        site.slot().active = false;
        site.play(5min, site.unread());
        QCOMPARE(site.rig.rules("shop"), "lost");
        site.postgres.slotsByName.clear();
        site.play(1min, site.unread());
        site.play(3min, site.busy());
        QCOMPARE(site.opened, QStringList());
    }

    void aQuietSlotIsAFindingOnlyOnceItHoldsMuch() {
        Site site;
        site.play(20min, site.busyElsewhere(megabyte));
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict("shop"), "quiet");
        site.play(5min, site.busyElsewhere(50 * megabyte));
        QCOMPARE(site.verdict("shop"), "quiet growing");
        HW_CONTAINS(site.rig.finding("shop", "growing").nextStep, "heartbeat.action.query");
    }

    void aClientThatIsConnectedButReadsNothingIsBehind() {
        Site site;
        site.play(10min, site.unread());
        QCOMPARE(site.verdict("shop"), "behind growing");
    }

    void aServerThatIsGoneLeavesNothingGreen() {
        Site site;
        site.postgres.up = false;
        site.play(2min);
        QCOMPARE(site.rig.board().health(), Health::Unknown);
        QCOMPARE(site.rig.board().flows().rows().value(0).health(), Health::Unknown);
    }

    void aStandbyIsCompleteOnlyUpToWhatItHasReplayed() {
        const Instant now = fromUnixMs(1'790'000'000'000);
        const auto reading = postgres::parseSlots(
            object("{'now': 1790000000000, 'standby': true, 'replayed': 1789999400000, 'head': '1/10', 'slots': ["
                   "{'slot_name': 'own'}, {'slot_name': 'copy', 'synced': true}]}"),
            {now, now});
        QCOMPARE(reading.value().headTime, now - 10min);
        QCOMPARE(reading->head, (qint64{1} << 32) + 16);
        QCOMPARE(reading->slotList.size(), 1);
    }
};

HW_SUITE(SlotRulesTest)

} // namespace hw::test

#include "slot_rules_test.moc"
