#include "models/text/wording.h"
#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// Each way in which delivery stops, beside the healthy case that looks most like it.
class DeliveryTest : public ConnectSuite {
    Q_OBJECT

private slots:
    void aBusyConnectorStreamsAndAnIdleOneIsQuiet() {
        Site site;
        site.watch();
        site.play(1min, site.busy());
        QCOMPARE(site.states, {"streaming"});
        const PipelineSummary busy = site.rig.pipeline("shop");
        QCOMPARE(busy.values["last_delivered"], rfc3339(site.rig.clock.now()));
        QCOMPARE(busy.values["dropped_records"], 0);
        QCOMPARE(busy.blindSpots, QStringList());
        site.play(8min);
        QCOMPARE(site.states, QStringList({"streaming", "quiet"}));
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.rig.pipeline("shop").health, Health::Ok);
    }

    void changesToOtherTablesAndAnOldLagRaiseNothing() {
        for (const char* domain : {"postgres", "mariadb"}) {
            Site site;
            site.shop().domain = domain;
            site.shop().lagMs = site.shop().domain == "postgres" ? 3'600'000 : 300;
            site.shop().offset = object("{'ts_sec': 1780000000, 'file': 'binlog.000002', 'pos': 2755}");
            site.watch();
            site.play(7min, [&] {
                site.shop().filtered += 30;
                site.shop().sinceEventMs = 0;
            });
            QCOMPARE(site.states, {"quiet"});
            QCOMPARE(site.opened, QStringList());
        }
    }

    void aTransformThatDiscardsEverythingIsNoDelivery() {
        Site site;
        site.shop().offset = {};
        site.watch();
        site.play(1min, [&] { site.read(100); });
        const PipelineSummary shop = site.rig.pipeline("shop");
        QCOMPARE(shop.state, "quiet");
        QVERIFY(shop.values["last_delivered"].isNull());
        HW_CONTAINS(shop.blindSpots.join(' '), "discard every change");
    }

    void norIsItAfterASnapshotThatItLetThrough() {
        Site site;
        site.watch();
        site.play(20s, site.busy());
        const QJsonValue delivered = site.rig.pipeline("shop").values.value("last_delivered");
        site.play(3min, [&] {
            site.read(100);
            site.shop().discarded += 100;
        });
        QCOMPARE(site.verdict(), "quiet");
        QCOMPARE(site.rig.pipeline("shop").values.value("last_delivered"), delivered);
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "discard every change");
    }

    void aLongQuietSpellOnPostgresIsABlindSpot() {
        Site site;
        site.shop().config = object("{'heartbeat.interval.ms': '10000'}");
        site.watch();
        site.play(7min, [&] { site.acknowledge(1); });
        QCOMPARE(site.states, {"quiet"});
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "hung connection");
    }

    void heartbeatsThatWriteTellAHungConnectionFromIdleTables() {
        Site site;
        site.shop().config = object("{'heartbeat.interval.ms': '10000', 'heartbeat.action.query': 'INSERT'}");
        site.watch();
        site.play(7min, [&] {
            site.acknowledge(1);
            site.commit();
        });
        QCOMPARE(site.states, {"quiet"});
        QCOMPARE(site.rig.pipeline("shop").blindSpots, QStringList());
        site.play(7min, [&] { site.acknowledge(1); });
        QCOMPARE(site.verdict(), "unknown unknown");
        HW_CONTAINS(site.rig.pipeline("shop").note, "connected, but its offset has not moved");
    }

    void aConnectorThatDeliversWithoutItsBeansHasNotLostItsDatabase() {
        Site site;
        site.shop().beans = false;
        site.watch();
        site.play(6min, [&] { site.acknowledge(5); });
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aDroppedPublicationIsNamed() {
        Site site;
        site.watch(withLog("publication.log"));
        site.play(1min, site.busy());
        site.shop().beans = false;
        site.play(4min, [&] {
            log("publication.log", "ERROR [pg|task-0] Producer failure (io.debezium.pipeline.ErrorHandler:52)\n"
                                   "org.postgresql.util.PSQLException: ERROR: publication \"p2\" does not exist");
        });
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "publication");
        HW_CONTAINS(site.rig.finding("shop", "stalled").summary, "the publication p2 does not exist");
    }

    void heartbeatsAreQuietUntilTheyStop() {
        Site site;
        site.shop().config = object("{'heartbeat.interval.ms': '10000'}");
        site.watch();
        site.play(2min, [&] { site.acknowledge(1); });
        QCOMPARE(site.states, {"quiet"});
        site.play(6min);
        QCOMPARE(site.verdict(), "unknown unknown");
        HW_CONTAINS(site.rig.pipeline("shop").note, "no heartbeat");
    }

    void withKafkaDeadItStallsAndClearsOnlyWhenItDelivers() {
        Site site;
        site.watch();
        site.play(30s, site.busy());
        site.play(3min, site.unacknowledged());
        QCOMPARE(site.verdict(), "stalled stalled");
        QCOMPARE(site.opened, {"connector.stalled"});
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "kafka");

        const QJsonValue lastDelivered = site.rig.pipeline("shop").values.value("last_delivered");

        // Neither a late commit nor a restart is a delivery.
        site.commit();
        site.play(1min, site.unacknowledged());
        QCOMPARE(site.states, {"stalled"});
        site.shop().written = site.shop().inFlight = site.shop().changes = site.shop().sent = 0;
        site.play(10s);
        QCOMPARE(site.rig.pipeline("shop").values["last_delivered"], lastDelivered);
        site.play(1min, site.unacknowledged());
        HW_CONTAINS(site.verdict(), " stalled");

        site.acknowledge(std::exchange(site.shop().inFlight, 0));
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aMissingTopicIsNamed() {
        Site site;
        site.watch(withLog("topic.log"));
        site.play(30s, site.busy());
        site.shop().inFlight = 5;
        const Step askingForMetadata = [&] { site.shop().responses += 10; };
        site.play(3min, askingForMetadata);
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "topic");
        log("topic.log",
            "WARN [pg|task-0] [Producer clientId=connector-producer-pg-0] The metadata response from the "
            "cluster reported a recoverable issue with correlation id 9 : "
            "{shop.public.returns=UNKNOWN_TOPIC_OR_PARTITION} (org.apache.kafka.clients.NetworkClient:1)");
        log("topic.log", "WARN [pg|task-0] [Consumer clientId=a, groupId=kafka-signal] "
                         "{shop-signal=UNKNOWN_TOPIC_OR_PARTITION}");
        site.play(10s, askingForMetadata);
        HW_CONTAINS(site.rig.finding("shop", "stalled").nextStep, "Create the topic shop.public.returns");
    }

    void onePartitionThatTakesNothingIsAStallThoughOthersFlow() {
        Site site;
        site.watch();
        site.play(30s, site.busy());
        site.shop().inFlight = 40;
        site.play(3min, [&] {
            site.read(100);
            site.acknowledge(100);
        });
        QCOMPARE(site.verdict(), "stalled stalled");
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "topic");
    }

    void aQuotaIsFallingBehindThoughDebeziumsLagIsSmall() {
        Site site;
        site.watch();
        site.shop().throttleMs = 4000;
        site.play(8min, [&] {
            site.unacknowledged()();
            site.shop().sent += 10;
            ++site.shop().responses;
            site.commit();
        });
        QCOMPARE(site.verdict(), "falling_behind falling_behind");
        QCOMPARE(site.opened, {"connector.falling_behind"});
        HW_CONTAINS(site.rig.finding("shop", "falling_behind").nextStep, "producer_byte_rate");
    }

    void aFullQueueIsAFaultOnlyWhenTheConnectorIsFarBehind() {
        for (const bool connectBeans : {true, false}) {
            Site site;
            site.connect.connectBeans = connectBeans;
            site.watch();
            site.shop().queued = 8192;
            qint64 lagMs = 2000;
            const Step flatOut = [&] {
                site.busy()();
                site.acknowledge(20'000);
                site.shop().lagMs = lagMs;
            };
            site.play(6min, flatOut);
            QCOMPARE(site.opened, QStringList());
            lagMs = Duration(6h).count();
            site.play(1min, flatOut);
            QCOMPARE(site.verdict(), "falling_behind falling_behind");
            HW_CONTAINS(site.rig.finding("shop", "falling_behind").summary, "6 h");
            QCOMPARE(site.rig.finding("shop", "falling_behind").cause, "kafka");
        }
    }

    void beansThatAreGoneMeanTheDatabaseAndTheLogCanSayTheSlot() {
        for (const bool connectBeans : {true, false}) {
            Site site;
            site.connect.connectBeans = connectBeans;
            site.connect.connectors["other"].prefix = "neighbour";
            site.shop().beans = false;
            const QString file = connectBeans ? "slot.log" : "slot-2.log";
            site.watch(withLog(file));
            site.play(3min);
            QCOMPARE(site.verdict(), "stalled stalled");
            QCOMPARE(site.rig.finding("shop", "stalled").cause, "database");
            QCOMPARE(site.verdict("neighbour"), "quiet");

            log(file, "WARN [pg|task-0] Cannot obtain valid replication slot 'debezium' for plugin 'pgoutput'");
            site.play(10s);
            QCOMPARE(site.rig.finding("shop", "stalled").cause, "slot");
            HW_CONTAINS(site.rig.finding("shop", "stalled").nextStep, "new snapshot");
        }
    }

    void aRetryLoopThatConnectsForAMomentIsStillAStall() {
        Site site;
        site.watch();
        int poll = 0;
        site.play(3min, [&] { site.shop().beans = ++poll % 3 == 0; });
        QCOMPARE(site.verdict(), "stalled stalled");
        QVERIFY(!site.states.contains("quiet"));
    }

    void aConnectorThatOnlyTakesASnapshotIsNotCutOff() {
        Site site;
        site.shop().config = object("{'snapshot.mode': 'initial_only'}");
        site.shop().connected = false;
        site.watch();
        site.play(7min);
        QCOMPARE(site.opened, QStringList());
        site.shop().config = {};
        site.play(3min);
        QCOMPARE(site.verdict(), "stalled stalled");
    }

    void aCheckTellsAStallFromIdleTablesInTwoPolls() {
        Site idle;
        QCOMPARE(checked(idle, [] {}), "quiet");
        Site busy;
        busy.shop().inFlight = 30;
        QCOMPARE(checked(busy, busy.busy()), "streaming");
        Site justWritten;
        justWritten.commit(1h);
        QCOMPARE(checked(justWritten, justWritten.unacknowledged()), "running");
        Site stuck;
        stuck.shop().inFlight = 30;
        QCOMPARE(checked(stuck, stuck.unacknowledged()), "stalled stalled");
        Site cutOff;
        cutOff.shop().beans = false;
        QCOMPARE(checked(cutOff, [] {}), "stalled stalled");
        Site paused;
        paused.shop().state = paused.shop().taskState = "PAUSED";
        QCOMPARE(checked(paused, [] {}), "paused paused");
    }

    void aCheckDoubtsAConnectorThatHoldsSomeRecordsBack() {
        // It delivers at each poll, and commits nothing.
        const auto after = [](Duration offsetAge, const QList<qint64>& inFlight) {
            Site site;
            site.commit(offsetAge);
            const auto deliver = [&site] {
                site.read(100);
                site.acknowledge(100);
            };
            site.shop().inFlight = inFlight.first();
            checked(site, deliver);
            for (const qint64 count : inFlight) {
                site.shop().inFlight = count;
                deliver();
                site.rig.round(2s);
            }
            return site.verdict();
        };
        QCOMPARE(after(10min, {13, 13, 14, 13, 13}), "unknown unknown");
        QCOMPARE(after(10min, {13, 27, 40, 38, 66}), "unknown unknown");
        // One record of the first count was only passing through.
        QCOMPARE(after(10min, {12, 12, 12, 11}), "unknown unknown");
        QCOMPARE(after(10min, {12, 12, 12, 5}), "streaming");
        QCOMPARE(after(10min, {13, 27, 90, 30, 66}), "streaming");
        QCOMPARE(after(10min, {13, 900, 2048, 4096, 6000}), "streaming");
        QCOMPARE(after(10min, {13, 13, 14, 8, 13}), "streaming");
        QCOMPARE(after(10min, {13, 900, 2048, 700, 14}), "streaming");
        QCOMPARE(after(30s, {13, 13, 14, 13, 13}), "streaming");
    }
};

HW_SUITE(DeliveryTest)

} // namespace hw::test

#include "delivery_test.moc"
