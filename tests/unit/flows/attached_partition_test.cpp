#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

/// The rows that a table has when it is attached as a partition.
class AttachedPartitionTest : public Suite {
    Q_OBJECT

    /// It has one table with rows beside public.orders.
    struct PartitionedShop : ShopFlow {
        explicit PartitionedShop(const FakePostgres::Filled& other, const QString& captured = "public.orders") {
            connector().config["table.include.list"] = captured;
            postgres.filled = {other};
            postgres.tables << other.name;
        }
        FakePostgres::Filled& table() { return postgres.filled[0]; }
        void begin() {
            rig.watch(sources());
            run(2min);
        }
        /// Its changes then come under the name of `root`.
        void attachTo(const QString& root) {
            table().root = root;
            postgres.sentAs = {{table().name, root}};
            run(3min);
        }
        void detach() {
            table().root.clear();
            postgres.sentAs.clear();
            run(2min);
        }
    };

private slots:
    void theyAreAWarningUntilItIsDismissed() {
        PartitionedShop shop({.name = "public.loaded", .writes = 500});
        shop.begin();
        shop.attachTo("public.orders");
        QCOMPARE(shop.rig.rules("shop"), "may_have_skipped");
        HW_CONTAINS(shop.rig.finding("shop", "may_have_skipped").nextStep, "a snapshot of public.orders.");
        QVERIFY(!shop.flow().completeUpTo);

        shop.postgres.hidesPublications = true;
        shop.run(5min, [&] { QCOMPARE(shop.rig.rules("shop"), "may_have_skipped"); });
        shop.postgres.hidesPublications = false;
        shop.dismissAll();
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        QVERIFY(shop.flow().completeUpTo > shop.now() - 1min);

        shop.postgres.filled << FakePostgres::Filled{.name = "public.next", .writes = 1};
        shop.run(2min);
        shop.postgres.filled[1].root = "public.orders";
        shop.postgres.sentAs << QStringList{"public.next", "public.orders"};
        shop.run(3min);
        QCOMPARE(shop.rig.rules("shop"), "may_have_skipped");
    }

    void aTableThatIsNotCapturedIsNoFinding() {
        PartitionedShop shop({.name = "public.loaded", .writes = 500});
        shop.begin();
        shop.attachTo("public.archive");
        QCOMPARE(shop.opened, QStringList());
    }

    void aPartitionThatIsPutBackCountsOnlyIfItWasWrittenTo() {
        PartitionedShop shop({.name = "public.old", .writes = 500, .root = "public.orders"});
        shop.begin();
        ++shop.table().writes;
        shop.detach();
        ++shop.table().writes;
        shop.attachTo("public.orders");
        QCOMPARE(shop.opened, QStringList());

        shop.detach();
        ++shop.table().writes;
        shop.run(2min);
        shop.attachTo("public.orders");
        QCOMPARE(shop.rig.rules("shop"), "may_have_skipped");
    }

    void aTableThatIsPartitionedInPlaceIsNoFinding() {
        PartitionedShop shop({.name = "public.orders", .writes = 500});
        shop.begin();
        shop.table().name = "public.orders_old";
        shop.run(2min);
        shop.attachTo("public.orders");
        QCOMPARE(shop.opened, QStringList());
    }

    void aPartitionWithItsOwnTopicCountsOnlyIfItsRowsDidNotGoThere_data() {
        QTest::addColumn<QString>("formerName");
        QTest::addColumn<bool>("wasPublished");
        QTest::addColumn<QString>("rules");
        QTest::newRow("captured all along") << "public.orders_2030" << true << "";
        QTest::newRow("renamed") << "public.loaded" << true << "may_have_skipped";
        QTest::newRow("not published") << "public.orders_2030" << false << "may_have_skipped";
    }
    void aPartitionWithItsOwnTopicCountsOnlyIfItsRowsDidNotGoThere() {
        QFETCH(QString, formerName);
        QFETCH(bool, wasPublished);
        QFETCH(QString, rules);
        PartitionedShop shop({.name = formerName, .writes = 500}, "public.orders.*");
        if (!wasPublished) {
            shop.postgres.unpublished << formerName;
            shop.postgres.detached << FakePostgres::Detached{.name = formerName, .writes = 500};
        }
        shop.begin();
        shop.table() = {.name = "public.orders_2030", .writes = 500, .root = "public.orders"};
        shop.postgres.unpublished.clear();
        shop.postgres.detached.clear();
        shop.run(3min);
        QCOMPARE(shop.rig.rules("shop"), rules);
    }
};

HW_SUITE(AttachedPartitionTest)

} // namespace hw::test

#include "attached_partition_test.moc"
