#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

/// A connector whose slot may no longer begin where it left off, and the sound ways of doing much the same.
class SlotMovedTest : public Suite {
    Q_OBJECT

    struct Site : ShopFlow {
        explicit Site(bool watchesPostgres = true) {
            rig.watch(watchesPostgres ? sources() : QJsonArray{connectSource(), kafkaSource()});
            run(2min);
        }
        void halt(const char* state) {
            connector().taskState = state;
            run(1min);
        }
        void addSlot(qint64 position) { postgres.slotsByName["next"] = {false, position, position, position}; }
        void runOnNextSlot(Duration duration) {
            connector().config["slot.name"] = "next";
            connector().taskState = "RUNNING";
            play(duration, [this] {
                move();
                postgres.slotsByName["next"] = postgres.slotsByName.take("s");
            });
        }
        void advanceSlot() {
            postgres.catchUp("s");
            run(1min);
        }
        bool warns() { return rig.rules("shop").contains("slot_moved"); }
        bool isComplete() { return rig.pipeline("shop").transit.completeUpTo.has_value(); }
    };

private slots:
    void aSlotThatIsMadeAfterTheConnectorStoppedLacksChanges() {
        for (const bool watchesPostgres : {true, false}) {
            Site site(watchesPostgres);
            site.halt("STOPPED");
            site.runOnNextSlot(3min);
            QCOMPARE(site.rig.rules("shop"), "slot_moved");
            QVERIFY(site.rig.finding("shop", "slot_moved").evidence.contains("slot next, in place of s."));
            QVERIFY(!site.isComplete());

            site.dismissAll();
            site.runOnNextSlot(2min);
            QCOMPARE(site.rig.rules("shop"), "");
            QVERIFY(site.isComplete());
        }
    }

    void aNewConnectorIsHeldToTheOldOnesSlot() {
        for (const char* mode : {"no_data", "initial"}) {
            Site site;
            FakeConnect::Connector next = site.connector();
            site.connect.connectors.clear();
            site.play(1min, [&] { site.postgres.head += 100'000; });
            next.config["slot.name"] = "next";
            next.config["snapshot.mode"] = mode;
            next.offset = {};
            site.connector() = next;
            site.postgres.catchUp("next");
            site.play(20s);
            site.runOnNextSlot(3min);
            QCOMPARE(site.opened.contains("connector.slot_moved"), QString(mode) == "no_data");
        }
    }

    void aSlotThatWasMadeInTimeHasEveryChange() {
        Site site;
        site.addSlot(site.postgres.head);
        site.run(1min);
        site.runOnNextSlot(3min);
        QVERIFY(!site.opened.contains("connector.slot_moved"));
        QVERIFY(site.isComplete());
    }

    void aDismissedGapIsNotHeldAgainstTheNextMove() {
        for (const bool isSafe : {true, false}) {
            Site site;
            site.halt("STOPPED");
            site.advanceSlot();
            site.connector().taskState = "RUNNING";
            site.run(2min);
            QVERIFY(site.warns());
            site.dismissAll();
            if (isSafe)
                site.addSlot(site.postgres.head);
            site.run(1min);
            site.runOnNextSlot(3min);
            QCOMPARE(site.warns(), !isSafe);
        }
    }

    void aCopyOfItsSlotHasEveryChange() {
        Site site;
        site.halt("STOPPED");
        site.addSlot(site.postgres.slotsByName["s"].confirmed);
        site.run(20s);
        site.runOnNextSlot(3min);
        QVERIFY(!site.opened.contains("connector.slot_moved"));
    }

    void aNameThatItNeverRanWithChangesNothing() {
        Site site;
        site.halt("STOPPED");
        site.connector().config["slot.name"] = "next";
        site.run(1min);
        site.connector().config["slot.name"] = "s";
        site.connector().taskState = "RUNNING";
        site.run(3min);
        QVERIFY(!site.opened.contains("connector.slot_moved"));
    }

    void aPlaceholderMayStandForTheSameName() {
        Site site;
        site.connector().config["slot.name"] = "${env:SLOT}";
        site.run(3min);
        QVERIFY(!site.opened.contains("connector.slot_moved"));
    }

    void aSlotThatIsAdvancedSkipsChanges() {
        for (const char* state : {"STOPPED", "FAILED"}) {
            Site site;
            site.halt(state);
            QVERIFY(!site.warns());
            site.advanceSlot();
            // It reads no signal until it runs.
            const QString advice = site.rig.finding("shop", "slot_moved").nextStep;
            QCOMPARE(advice, site.rig.pipeline("shop").nextStep);
            QCOMPARE(advice.contains("when_needed"), QString(state) == "STOPPED");
            site.connector().taskState = "RUNNING";
            site.run(5min, [&] { QVERIFY(!site.isComplete()); });
            QCOMPARE(site.rig.rules("shop"), "slot_moved");
            QVERIFY(site.rig.finding("shop", "slot_moved").nextStep.startsWith("Signal the connector"));
        }
    }

    void aTaskMayDeliverAndFailAgainBetweenTwoPolls() {
        Site site;
        site.halt("FAILED");
        site.connector().offset["lsn"] = site.postgres.head;
        site.advanceSlot();
        QVERIFY(!site.opened.contains("connector.slot_moved"));
    }

    void aSlotIsAdvancedWhileItsConnectorIsAway_data() {
        QTest::addColumn<bool>("deleted");
        QTest::addColumn<bool>("advanced");
        for (const bool deleted : {true, false}) {
            for (const bool advanced : {true, false})
                QTest::addRow("%s, %s", deleted ? "deleted" : "retrying", advanced ? "advanced" : "left alone")
                    << deleted << advanced;
        }
    }
    void aSlotIsAdvancedWhileItsConnectorIsAway() {
        QFETCH(const bool, deleted);
        QFETCH(const bool, advanced);
        Site site;
        const FakeConnect::Connector kept = site.connector();
        if (deleted)
            site.connect.connectors.clear();
        FakePostgres::Slot& slot = site.postgres.slotsByName["s"];
        // A client confirms once more as it leaves.
        slot.active = false;
        slot.confirmed = site.postgres.head += 100'000;
        site.play(30s);
        site.postgres.head += 100'000;
        if (advanced)
            slot.confirmed = site.postgres.head;
        site.play(30s);
        site.connector() = kept;
        if (deleted)
            site.connector().offset["lsn"] = slot.confirmed;
        site.play(10s);
        site.run(3min);
        QCOMPARE(site.warns(), advanced);
    }

    void anAdvanceIsJudgedOnceConnectAnswersAgain() {
        for (const bool listsIt : {true, false}) {
            Site site;
            site.halt("FAILED");
            const auto healthy = site.connect.answer;
            site.connect.answer = [&](const FakeServer::Request& request) {
                const bool fails = request.path().contains(listsIt ? "/offsets" : "/connectors");
                return fails ? FakeServer::json(QJsonObject(), 500) : healthy(request);
            };
            site.advanceSlot();
            site.connect.answer = healthy;
            site.connector().taskState = "RUNNING";
            site.run(3min);
            QVERIFY(site.warns());
        }
    }

    void aSecondAdvanceIsToldAfterTheFirstWasDismissed() {
        Site site;
        site.halt("STOPPED");
        site.advanceSlot();
        site.dismissAll();
        site.run(1min);
        QVERIFY(!site.warns());
        site.advanceSlot();
        QVERIFY(site.warns());
    }

    void aLostSlotIsToldOfOnce() {
        Site site;
        site.postgres.limit = 2'000'000;
        site.halt("FAILED");
        site.run(6min);
        QCOMPARE(site.rig.pipeline("s").state, "lost");
        site.runOnNextSlot(5min);
        QCOMPARE(site.rig.rules("shop"), "missed_changes");
    }
};

HW_SUITE(SlotMovedTest)

} // namespace hw::test

#include "slot_moved_test.moc"
