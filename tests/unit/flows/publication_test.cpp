#include "models/systems/postgres/detached_tables.h"
#include "tests/unit/flows/shop_flow.h"

namespace hw::test {

struct SavedTables {
    static constexpr int version = 1;
    postgres::DetachedTables detached;

    void fields(auto& field) { field("detached", detached); }
};

/// Whether PostgreSQL sends a connector the tables that it captures.
class PublicationTest : public Suite {
    Q_OBJECT

    static void capture(ShopFlow& shop, const QString& tables) {
        shop.connector().config["table.include.list"] = tables;
    }

    static void detach(ShopFlow& shop, const QString& table, qint64 writes) {
        shop.postgres.unpublished << table;
        shop.postgres.detached << FakePostgres::Detached{.name = table, .writes = writes};
        shop.postgres.attached.clear();
        shop.postgres.tables << table;
    }

private slots:
    void onlyACapturedTableMustBePublished() {
        ShopFlow shop;
        shop.postgres.unpublished = QStringList{"public.orders_archive"};
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        shop.postgres.unpublished << "public.orders";
        shop.run(3min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").cause, "public.orders");
        QVERIFY(!shop.flow().completeUpTo);
        HW_CONTAINS(shop.rig.pipeline("g").transit.caveat, "missing earlier in the flow, at shop on cdc");
    }

    void theDetailsNameTheTablesThatTheSummaryLeavesOut() {
        ShopFlow shop;
        capture(shop, "public.*");
        shop.postgres.unpublished = QStringList{"public.a", "public.b", "public.c", "public.d", "public.e"};
        shop.postgres.tables << shop.postgres.unpublished << "public.f";
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").details, "");
        shop.postgres.unpublished << "public.f";
        shop.run(3min);
        HW_CONTAINS(shop.rig.finding("shop", "table_not_published").summary, "public.e and 1 more table");
        HW_CONTAINS(shop.rig.finding("shop", "table_not_published").details, "public.e, public.f");
        shop.postgres.unpublished.clear();
        shop.run(3min);
        HW_CONTAINS(shop.rig.finding("shop", "missed_changes").details, "public.e, public.f");
    }

    void aDetachedPartitionIsABlindSpotUntilItIsWrittenTo() {
        ShopFlow shop;
        capture(shop, "public.orders.*");
        shop.postgres.attached = {5000};
        shop.rig.watch(shop.sources());
        shop.run(1min);
        detach(shop, "public.orders_2020", 5000);
        shop.run(5min);
        QCOMPARE(shop.opened, QStringList());
        HW_CONTAINS(shop.rig.pipeline("shop").blindSpots.join(' '), "detached partition: public.orders_2020.");

        qint64& writes = shop.postgres.detached[0].writes;
        writes = 0;
        shop.run(5min);
        QCOMPARE(shop.opened, QStringList());
        writes = 1;
        shop.run(5min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").cause, "public.orders_2020");
        writes = 0;
        shop.run(5min, [&] { QCOMPARE(shop.rig.rules("shop"), "table_not_published"); });
    }

    void aWriteStraightAfterADetachIsAFindingUntilTheTableIsDropped() {
        ShopFlow shop;
        capture(shop, "public.orders.*");
        shop.postgres.attached = {5000};
        shop.rig.watch(shop.sources());
        shop.run(1min);
        detach(shop, "public.orders_2020", 5100);
        shop.run(5min);
        QCOMPARE(shop.rig.rules("shop"), "table_not_published");
        shop.postgres.unpublished.clear();
        shop.postgres.detached.clear();
        shop.postgres.tables.removeLast();
        shop.run(5min);
        QCOMPARE(shop.opened.filter("missed_changes"), QStringList());
        QCOMPARE(shop.rig.rules("shop"), "");
    }

    void renamingATableDoesNotBringItsChangesBack() {
        ShopFlow shop;
        shop.postgres.unpublished << "public.orders";
        shop.rig.watch(shop.sources());
        shop.run(5min);
        shop.postgres.unpublished.clear();
        shop.run(5min);
        shop.postgres.tables = QStringList{"public.purchases"};
        shop.run(5min);
        QCOMPARE(shop.rig.rules("shop"), "missed_changes");
    }

    void aPublicationThatHasNotBeenReadIsABlindSpot() {
        ShopFlow shop;
        const auto spots = [&shop] { return shop.rig.pipeline("shop").blindSpots.filter("has not been read"); };
        shop.postgres.hidesPublications = true;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        QCOMPARE(spots().size(), 1);
        shop.postgres.hidesPublications = false;
        shop.run(3min);
        QCOMPARE(spots(), QStringList());
    }

    void aDetachedPartitionThatTheListNamesIsAFinding() {
        ShopFlow shop;
        capture(shop, "public.orders,public.orders_2020");
        detach(shop, "public.orders_2020", 0);
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").cause, "public.orders_2020");
    }

    void aNewTableThatIsLoadedBeforeItIsAttachedIsAFinding() {
        ShopFlow shop;
        capture(shop, "public.orders.*");
        shop.rig.watch(shop.sources());
        shop.run(1min);
        detach(shop, "public.orders_2030", 5000);
        shop.run(5min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").cause, "public.orders_2030");
    }

    void writesToADetachedTableAreKnownAcrossARestart() {
        QByteArray saved = codec::encode(SavedTables());
        Instant now = fromUnixMs(1'790'000'000'000);
        const auto unwrittenAfterRestart = [&](const QList<postgres::Catalogue::Detached>& tables) {
            const postgres::Catalogue catalogue{.detached = tables, .newestOid = tables.last().oid};
            now += 24h;
            SavedTables memory = codec::decode<SavedTables>(saved).value();
            memory.detached.follow({.publications = {{"shop", {catalogue, now}}}});
            saved = codec::encode(memory);
            return memory.detached.unwritten("shop", catalogue).join(' ');
        };
        QCOMPARE(unwrittenAfterRestart({{1, "a", 10}, {2, "b", 10}}), "a b");
        QCOMPARE(unwrittenAfterRestart({{1, "a", 11}, {2, "b", 10}, {3, "c", 10}}), "b c");
        QCOMPARE(unwrittenAfterRestart({{1, "renamed", 11}, {2, "b", 10}, {3, "c", 10}}), "b c");
    }

    void aPublicationThatSendsOnlySomeChangesIsABlindSpot() {
        ShopFlow shop;
        const auto spots = [&shop] { return shop.rig.pipeline("shop").blindSpots.filter("publication"); };
        shop.postgres.filtered = QStringList{"public.orders_archive"};
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(spots(), QStringList());
        shop.postgres.filtered << "public.orders";
        shop.postgres.publishesDeletes = false;
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        QCOMPARE(spots().size(), 2);
        HW_CONTAINS(spots()[0], "sends no deletes,");
        HW_CONTAINS(spots()[1], "only some rows of public.orders,");
    }

    void aColumnListAndAnIdentityWithoutTheKeyAreBlindSpots() {
        ShopFlow shop;
        shop.postgres.narrowed = shop.postgres.keyless = {"public.orders", "public.uncaptured"};
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        const QString spots = shop.rig.pipeline("shop").blindSpots.join(' ');
        HW_CONTAINS(spots, "only some columns of public.orders,");
        HW_CONTAINS(spots, "replica identity of public.orders lacks");
    }

    void publishingATableAgainDoesNotBringItsChangesBack() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.postgres.unpublished << "public.orders";
        shop.run(5min);
        shop.postgres.unpublished.clear();
        shop.run(5min, [&] { QVERIFY(!shop.flow().completeUpTo); });
        QCOMPARE(shop.rig.rules("shop"), "missed_changes");

        shop.dismissAll();
        shop.run(2min);
        QCOMPARE(shop.opened, QStringList());
        QVERIFY(shop.flow().completeUpTo > shop.now() - 1min);
    }

    void aTableThatIsPublishedAMomentAfterItIsMadeIsNoFinding() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.postgres.unpublished << "public.orders";
        for (int poll = 0; poll < 20 && shop.flow().completeUpTo; ++poll)
            shop.run(shop.pollEvery);
        QVERIFY(!shop.flow().completeUpTo);
        shop.postgres.unpublished.clear();
        shop.run(5min);
        QCOMPARE(shop.opened, QStringList());
    }

    void aTableThatDebeziumPublishesAsItRestartsIsNoFinding_data() {
        QTest::addColumn<int>("pollsBefore");
        for (int polls = 10; polls < 20; ++polls)
            QTest::addRow("%d", polls) << polls;
    }
    void aTableThatDebeziumPublishesAsItRestartsIsNoFinding() {
        QFETCH(int, pollsBefore);
        ShopFlow shop;
        shop.postgres.unpublished << "public.returns";
        shop.rig.watch(shop.sources());
        shop.run(pollsBefore * shop.pollEvery);
        capture(shop, "public.orders,public.returns");
        shop.run(shop.pollEvery);
        shop.postgres.unpublished.clear();
        shop.run(5min);
        QCOMPARE(shop.opened, QStringList());
    }

    void aTableThatIsAddedToTheListAndNotPublishedIsAFinding() {
        ShopFlow shop;
        shop.postgres.unpublished << "public.returns";
        shop.rig.watch(shop.sources());
        shop.run(1min);
        capture(shop, "public.orders,public.returns");
        shop.run(3min);
        QCOMPARE(shop.rig.rules("shop"), "table_not_published");
        capture(shop, "public.orders,public.returns,public.more");
        shop.run(3min, [&] { QCOMPARE(shop.rig.rules("shop"), "table_not_published"); });
    }

    void aPartitionedTableMustBeCapturedUnderTheNameThatIsSent_data() {
        QTest::addColumn<bool>("viaRoot");
        QTest::addColumn<QString>("captured");
        QTest::addColumn<QString>("missing");
        QTest::newRow("the whole, sent in parts") << false << "public.sales" << "public.sales";
        QTest::newRow("a part is left off") << false << "public.sales,public.sales_1" << "public.sales";
        QTest::newRow("a part, sent whole") << true << "public.sales_2" << "public.sales_2";
        QTest::newRow("the whole, sent whole") << true << "public.sales" << "";
        QTest::newRow("one part, sent in parts") << false << "public.sales_2" << "";
        QTest::newRow("all, sent in parts") << false << "public.sales.*" << "";
        QTest::newRow("all, sent whole") << true << "public.sales.*" << "";
        QTest::newRow("none") << false << "public.orders" << "";
    }
    void aPartitionedTableMustBeCapturedUnderTheNameThatIsSent() {
        QFETCH(bool, viaRoot);
        QFETCH(QString, captured);
        QFETCH(QString, missing);
        ShopFlow shop;
        for (const char* part : {"public.sales_1", "public.sales_2"})
            shop.postgres.sentAs << (viaRoot ? QStringList{part, "public.sales"}
                                             : QStringList{"public.sales", part});
        capture(shop, captured);
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.rig.finding("shop", "table_not_published").cause, missing);
        QCOMPARE(shop.flow().completeUpTo.has_value(), missing.isEmpty());
        QCOMPARE(shop.rig.finding("shop", "table_not_published").summary.contains("only some changes"),
                 captured == "public.sales,public.sales_1");
    }

    void capturingThePartitionsInsteadDoesNotBringTheirChangesBack() {
        ShopFlow shop;
        shop.postgres.sentAs << QStringList{"public.sales", "public.sales_1"};
        capture(shop, "public.sales");
        shop.rig.watch(shop.sources());
        shop.run(3min);
        capture(shop, "public.sales_1");
        shop.run(5min, [&] { QVERIFY(!shop.flow().completeUpTo); });
        QCOMPARE(shop.rig.rules("shop"), "missed_changes");
        QCOMPARE(shop.rig.finding("shop", "missed_changes").cause, "public.sales_1");
    }

    void partitionsThatOnlyAnExcludeListLeavesOutAreABlindSpotUnlessAllAre() {
        ShopFlow shop;
        shop.postgres.sentAs = {{"public.orders", "public.orders_new"}, {"public.orders", "archive.orders_old"}};
        shop.connect.answer = [others = shop.connect.answer](const FakeServer::Request& request) {
            if (request.path().endsWith("/topics"))
                return FakeServer::json(object("{'pg': {'topics': ['shop.public.orders']}}"));
            return others(request);
        };
        capture(shop, "");
        shop.connector().config["schema.exclude.list"] = "archive";
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        HW_CONTAINS(shop.rig.pipeline("shop").blindSpots.join(' '), "but not archive.orders_old,");
        shop.postgres.sentAs.removeFirst();
        shop.run(3min);
        QCOMPARE(shop.rig.rules("shop"), "table_not_published");
    }

    void anUnloggedTableIsAFindingOnlyIfTheListNamesIt() {
        ShopFlow shop;
        shop.postgres.tables << "public.Scratch";
        shop.postgres.unlogged << "public.Scratch";
        const auto spots = [&shop] { return shop.rig.pipeline("shop").blindSpots.filter("unlogged"); };
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(shop.opened + spots(), QStringList());
        capture(shop, "public.*");
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        HW_CONTAINS(spots().value(0), "those to public.Scratch are");
        capture(shop, "public.orders, public\\.scratch");
        shop.run(3min);
        HW_CONTAINS(shop.rig.finding("shop", "table_not_published").nextStep, "SET LOGGED");
        QVERIFY(!shop.flow().completeUpTo);
    }

    void aListedTableThatDoesNotExistIsABlindSpot() {
        ShopFlow shop;
        const auto spots = [&shop] { return shop.rig.pipeline("shop").blindSpots.filter("does not have"); };
        capture(shop, "public.Orders,public.future_.*");
        shop.rig.watch(shop.sources());
        shop.run(3min);
        QCOMPARE(spots(), QStringList());
        shop.postgres.tables = QStringList{"public.purchases"};
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList());
        HW_CONTAINS(spots().value(0), "names public.orders, which");
    }
};

HW_SUITE(PublicationTest)

} // namespace hw::test

#include "publication_test.moc"
