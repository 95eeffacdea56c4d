#include "tests/unit/flows/shop_flow.h"

#include <QFile>

namespace hw::test {

/// What a connector lacks after its slot was replaced, and what makes up for it.
class NewSlotTest : public Suite {
    Q_OBJECT

    /// A flow whose connector's notifications are read from a log.
    struct Site : ShopFlow {
        QString log;

        explicit Site(QString path) : log(std::move(path)) {
            connector().config["table.include.list"] = "public.orders,public.returns";
            QJsonObject source = connectSource();
            source["log_file"] = log;
            rig.watch(QJsonArray{postgresSource(), source, kafkaSource()});
            run(1min);
            notifySnapshotOf({"public.orders", "public.returns"});
            run(2min);
        }
        void dropSlot(bool deletesConnector) {
            const FakeConnect::Connector kept = connector();
            connector().taskState = "FAILED";
            if (deletesConnector)
                connect.connectors.clear();
            else
                move();
            play(30s);
            postgres.slotsByName.clear();
            play(30s);
            connector() = kept;
            postgres.catchUp("s");
        }
        /// A blocking snapshot is notified just as the connector's own.
        void notifySnapshotOf(const QStringList& tables) {
            QFile file(log);
            QVERIFY(file.open(QIODevice::Append));
            const auto notify = [&](const QString& type, const QString& data) {
                file.write(
                    QString("INFO [Notification Service]  {id='%1', aggregateType='Initial Snapshot', type='%2', "
                            "additionalData={%3connector_name=shop}, timestamp=%4}\n")
                        .arg(QUuid::createUuid().toString(QUuid::WithoutBraces), type, data)
                        .arg(unixMs(now()))
                        .toUtf8());
            };
            notify("STARTED", "");
            for (const QString& table : tables)
                notify("TABLE_SCAN_COMPLETED", "scanned_collection=" + table + ", status=SUCCEEDED, ");
            notify("COMPLETED", "");
        }
        QString rules() { return rig.rules("s") + rig.rules("shop"); }
    };

private slots:
    void aNewSlotDoesNotHaveWhatTheOldOneHeld() {
        for (const bool lost : {true, false}) {
            ShopFlow shop;
            shop.postgres.limit = lost ? 2'000'000 : 2'000'000'000;
            shop.rig.watch(shop.sources());
            shop.run(1min);
            shop.connector().taskState = "FAILED";
            shop.run(6min);
            QCOMPARE(shop.rig.pipeline("s").state, lost ? "lost" : "inactive");
            QVERIFY(!shop.opened.contains("connector.missed_changes"));
            shop.postgres.slotsByName.clear();
            shop.play(30s);
            shop.connector().taskState = "RUNNING";
            shop.postgres.catchUp("s");
            shop.run(5min, [&] { QVERIFY(!shop.flow().completeUpTo); });
            QCOMPARE(shop.rig.rules("shop"), "missed_changes");
            QCOMPARE(shop.rig.rules("s"), "");
            QVERIFY(shop.rig.pipeline("s").transit.completeUpTo);

            // The changes are still missing while the snapshot that brings them back is under way.
            shop.postgres.slotsByName["s"].active = shop.connector().connected = false;
            shop.connector().offset = {{"lsn", 1}, {"snapshot", "INITIAL"}, {"snapshot_completed", false}};
            shop.connect.otherBeans["debezium.postgres:type=connector-metrics,context=snapshot,server=shop"] =
                QJsonObject{{"SnapshotRunning", true}};
            shop.play(2min, [&] {
                shop.connector().written = shop.connector().sent += 100;
                ++shop.connector().responses;
            });
            QCOMPARE(shop.rig.finding("shop", "missed_changes").nextStep,
                     "Wait for the snapshot that is under way.");
        }
    }

    void aNewConnectorOnANewSlotNeedsASnapshot_data() {
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<QString>("mode");
        QTest::addColumn<bool>("keepsOffsets");
        QTest::addColumn<bool>("slotWasLost");
        QTest::addColumn<QString>("rules");
        for (const char* prefix : {"shop", "other"}) {
            QTest::addRow("%s takes one", prefix) << prefix << "initial" << false << false << "";
            QTest::addRow("%s takes one after a loss", prefix) << prefix << "initial" << false << true << "";
            QTest::addRow("%s takes none", prefix) << prefix << "no_data" << false << false << "recreated";
        }
        QTest::newRow("shop has its offsets") << "shop" << "initial" << true << false << "recreated";
        QTest::newRow("shop takes none after a loss") << "shop" << "no_data" << false << true << "missed_changes";
        QTest::newRow("other takes none after a loss") << "other" << "no_data" << false << true << "recreated";
    }
    void aNewConnectorOnANewSlotNeedsASnapshot() {
        QFETCH(const QString, prefix);
        QFETCH(const QString, mode);
        QFETCH(const bool, keepsOffsets);
        QFETCH(const bool, slotWasLost);
        QFETCH(const QString, rules);
        ShopFlow shop;
        shop.postgres.limit = 2'000'000;
        shop.rig.watch(shop.sources());
        shop.run(2min);
        const auto createAgain = [&shop](const FakeConnect::Connector& connector) {
            shop.connector() = connector;
            shop.postgres.catchUp("s");
            shop.play(20s);
            shop.run(5min);
        };
        FakeConnect::Connector next = shop.connector();
        if (slotWasLost) {
            shop.connector().taskState = "FAILED";
            shop.run(6min);
            QCOMPARE(shop.rig.pipeline("s").state, "lost");
        }
        shop.connect.connectors.clear();
        shop.play(30s);
        shop.postgres.slotsByName.clear();
        shop.play(30s);
        next.config["topic.prefix"] = next.prefix = prefix;
        next.config["snapshot.mode"] = mode;
        if (!keepsOffsets)
            next.offset = {};
        createAgain(next);
        const auto complete = [&] { return shop.rig.pipeline(prefix).transit.completeUpTo; };
        QCOMPARE(shop.rig.rules("s") + shop.rig.rules(prefix), rules);
        QCOMPARE(complete().has_value(), rules.isEmpty());

        // A connector that is deployed again goes on from its offsets, and changes nothing.
        next = shop.connector();
        shop.connect.connectors.clear();
        shop.play(30s);
        createAgain(next);
        QCOMPARE(shop.rig.rules("s") + shop.rig.rules(prefix), rules);

        shop.dismissAll();
        shop.run(2min);
        QVERIFY(complete() > shop.now() - 1min);
    }

    void aBlockingSnapshotMustCoverEveryTable() {
        for (const bool deletesConnector : {true, false}) {
            Site site(write("connect.log", ""));
            site.dropSlot(deletesConnector);
            site.run(3min);
            site.notifySnapshotOf({"public.returns"});
            site.run(3min);
            QCOMPARE(site.rules(), deletesConnector ? "recreated" : "missed_changes");
            QVERIFY(!site.flow().completeUpTo);

            site.notifySnapshotOf({"public.orders", "public.returns"});
            site.run(3min);
            QCOMPARE(site.rules(), "");
            QVERIFY(site.flow().completeUpTo);
        }
    }

    void itsOwnSnapshotNeedNotCoverATableThatWasDropped() {
        Site site(write("connect.log", ""));
        site.dropSlot(false);
        site.notifySnapshotOf({"public.orders"});
        site.run(3min);
        QCOMPARE(site.rules(), "");
    }

    void aSnapshotThatIsToldToLeaveRowsOutDoesNotCount() {
        for (const char* setting : {"snapshot.include.collection.list", "snapshot.select.statement.overrides"}) {
            Site site(write("connect.log", ""));
            site.dropSlot(true);
            site.connector().config[setting] = "public.returns";
            site.connector().offset = {};
            site.play(20s);
            site.notifySnapshotOf({"public.orders", "public.returns"});
            site.run(3min);
            QCOMPARE(site.rules(), "recreated");
        }
    }

    void aFirstSnapshotCountsOnlyIfItIsFinished() {
        for (const bool abandoned : {true, false}) {
            Site site(write("connect.log", ""));
            site.dropSlot(true);
            site.connector().offset = {};
            site.connector().connected = false;
            site.play(90s);
            QCOMPARE(site.rig.rules("s"), "");
            if (abandoned)
                site.connector().config["snapshot.mode"] = "no_data";
            site.connector().connected = true;
            site.run(3min);
            QCOMPARE(site.rules(), abandoned ? "recreated" : "");
        }
    }
};

HW_SUITE(NewSlotTest)

} // namespace hw::test

#include "new_slot_test.moc"
