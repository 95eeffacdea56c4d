#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

/// A connector that is stopped, fails or is away, and what is said as it goes on to its next state.
class ComebackTest : public Suite {
    Q_OBJECT

    struct Shop : ShopFlow {
        Shop() {
            QJsonObject withoutJmx = connectSource();
            withoutJmx.remove("jolokia_url");
            rig.watch({postgresSource(), withoutJmx, kafkaSource()});
            run(1min);
        }
        void stop() {
            connector().state = "STOPPED";
            connector().taskState.clear();
        }
        void resume(const QString& taskState = "RUNNING") {
            connector().state = "RUNNING";
            connector().taskState = taskState;
        }
        /// Its task runs, by all that its worker says, and its slot has no client.
        void runUnconnected(Duration length) {
            postgres.slotsByName["s"].active = false;
            play(length, [this] { postgres.head += 100'000; });
        }
        /// Empty while the finding is open, or if there has been none.
        QString outcomeOf(const QString& rule) {
            for (const FindingRow& finding : rig.board().findings().rows()) {
                if (const auto outcome = finding.outcome(); outcome && finding.rule == rule)
                    return outcomeName(*outcome);
            }
            return {};
        }
    };

private slots:
    void theTimeThatItWasStoppedIsNoStall() {
        Shop shop;
        shop.stop();
        shop.run(3min);
        shop.resume();
        shop.runUnconnected(1min);
        QVERIFY(!shop.opened.contains("connector.stalled"));
        shop.runUnconnected(90s);
        HW_CONTAINS(shop.rig.finding("shop", "stalled").summary, "not reading its slot");
    }

    void aWorkerThatWasAwayGetsAMinuteToConnect() {
        Shop shop;
        const auto answer = std::exchange(
            shop.connect.answer, [](const FakeServer::Request&) { return FakeServer::Reply{503, "frozen"}; });
        shop.runUnconnected(3min);
        shop.connect.answer = answer;
        shop.runUnconnected(40s);
        QVERIFY(!shop.opened.contains("connector.stalled"));
        shop.runUnconnected(1min);
        HW_CONTAINS(shop.rig.finding("shop", "stalled").summary, "not reading its slot");
    }

    void aFailureIsResolvedByARestartAndNotByAStop() {
        for (const bool stops : {true, false}) {
            Shop shop;
            shop.resume("FAILED");
            shop.run(1min);
            if (stops)
                shop.stop();
            else
                shop.resume();
            shop.run(2min);
            QCOMPARE(shop.outcomeOf("connector.task_failed"), stops ? "withdrawn" : "resolved");
        }
    }

    void aConnectorThatFailsAsItIsResumedIsNotCalledStopped() {
        Shop shop;
        shop.stop();
        shop.run(6min);
        QCOMPARE(shop.rig.rules("shop"), "not_running");
        shop.resume("FAILED");
        shop.run(2min);
        QCOMPARE(shop.rig.rules("shop"), "task_failed");
        QCOMPARE(shop.outcomeOf("connector.not_running"), "withdrawn");
    }
};

HW_SUITE(ComebackTest)

} // namespace hw::test

#include "comeback_test.moc"
