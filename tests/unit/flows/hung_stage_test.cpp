#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

/// Stages that hang while their server calls them running.
class HungStageTest : public Suite {
    Q_OBJECT

    /// The slot's state after the polls of a one-off check.
    static QString checkedSlot(ShopFlow& shop, const FlowSite::Step& step) {
        auto sources = Workspace::fromJson({{"sources", shop.sources()}})->sources();
        for (SourceConfig& source : sources)
            source.rules.oneOff = true;
        shop.rig.service().watch(sources);
        shop.pollEvery = 2s;
        shop.play(14s, step);
        return shop.rig.pipeline("s").state;
    }
    static void addSink(ShopFlow& shop) {
        shop.connect.connectors["to-s3"] = {.sink = true};
        shop.kafka.groups["connect-to-s3"] = {.subscribes = {shop.orders.topic}};
    }

private slots:
    void aCheckDoesNotPassASlotFromWhichNothingIsSent() {
        ShopFlow shop;
        QCOMPARE(checkedSlot(shop, [&] { shop.postgres.head += 1000; }), "unknown");
        HW_CONTAINS(shop.rig.pipeline("s").note, "has not been seen to send any");
        QVERIFY(!shop.rig.pipeline("shop").transit.caveat.contains("pg_monitor"));
    }

    void walThatIsOnlyInMemoryCannotBeSent() {
        ShopFlow shop;
        shop.postgres.head += shop.postgres.unflushed = 500;
        QCOMPARE(checkedSlot(shop, {}), "keeping_up");
    }

    void theSlotStandsWhileALargeTransactionIsDelivered() {
        ShopFlow shop;
        shop.postgres.head += 50'000'000;
        const auto deliver = [&connector = shop.connector()] {
            connector.changes = connector.written = connector.sent += 1000;
            connector.sinceEventMs = 0;
            ++connector.responses;
        };
        QCOMPARE(checkedSlot(shop, deliver), "keeping_up");
    }

    void aPausedConnectorExplainsItsSlot() {
        ShopFlow shop;
        shop.connector().state = shop.connector().taskState = "PAUSED";
        checkedSlot(shop, [&] { shop.postgres.head += 1000; });
        QCOMPARE(shop.rig.board().health(), Health::Warning);
    }

    void aSinkThatLosesItsGroupIsUnknownUntilThatIsBack() {
        ShopFlow shop;
        addSink(shop);
        shop.rig.watch(shop.sources());
        shop.run(2min);
        QCOMPARE(shop.verdict("to-s3"), "running");
        shop.kafka.groups.remove("connect-to-s3");
        shop.run(10min);
        QCOMPARE(shop.verdict("to-s3"), "unknown unknown");
        addSink(shop);
        shop.run(3min);
        QCOMPARE(shop.verdict("to-s3"), "running");
    }

    void aSinkThatRestartsIsNoFinding() {
        ShopFlow shop;
        addSink(shop);
        shop.rig.watch(shop.sources());
        shop.run(2min);
        shop.kafka.groups.remove("connect-to-s3");
        shop.run(1min);
        QCOMPARE(shop.opened, QStringList());
        addSink(shop);
        shop.run(5min);
        QCOMPARE(shop.opened, QStringList());
    }

    void onlyASinkIsKnownToLeaveATopicOnPurpose() {
        ShopFlow shop;
        const PartitionId returns{"shop.public.returns", 0};
        const QStringList groups{"g", "connect-to-s3"};
        addSink(shop);
        for (const QString& group : groups)
            shop.kafka.readAll(group, returns);
        const auto step = [&] {
            shop.kafka.write(returns, 1, shop.now());
            for (const QString& group : groups) {
                shop.kafka.readAll(group, shop.orders);
                if (shop.kafka.groups[group].hasLeft.isEmpty())
                    shop.kafka.readAll(group, returns);
            }
        };
        shop.rig.watch(shop.sources());
        shop.play(2min, step);
        for (const QString& group : groups)
            shop.kafka.groups[group].hasLeft << returns.topic;
        shop.play(5min, step);
        QCOMPARE(shop.verdict("connect-to-s3"), "caught_up");
        HW_CONTAINS(shop.rig.finding("g", "stalled").nextStep, "No member subscribes to shop.public.returns.");
    }

    void aGroupThatWasNeverShownMayOnlyBeHidden() {
        ShopFlow shop;
        addSink(shop);
        shop.kafka.groups.remove("connect-to-s3");
        shop.rig.watch(shop.sources());
        shop.run(10min);
        QCOMPARE(shop.opened, QStringList());
        HW_CONTAINS(shop.rig.pipeline("to-s3").blindSpots.join(' '), "has Describe on the group");
        QVERIFY(shop.rig.pipeline("to-s3").blindSpots.filter("Add its Kafka cluster").isEmpty());
    }
};

HW_SUITE(HungStageTest)

} // namespace hw::test

#include "hung_stage_test.moc"
