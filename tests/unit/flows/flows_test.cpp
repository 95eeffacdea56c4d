#include "models/board/flow_figures.h"
#include "models/report/board_report.h"
#include "models/systems/couchdb/shard_places.h"
#include "models/text/wording.h"
#include "tests/unit/flows/shop_flow.h"

#include <QRandomGenerator>

namespace hw::test {

class FlowsTest : public Suite {
    Q_OBJECT

    static QStringList stagesOf(const Flow& flow) {
        QStringList titles;
        for (const StageName& stage : flow.stages)
            titles << stage.title();
        return titles;
    }
    static QString blamed(ShopFlow& shop) { return shop.flow().heldUpBy.value_or(StageName()).name; }

private slots:
    void threeSourcesMakeOneFlowWithNoSetUp() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(2min);
        QCOMPARE(shop.rig.board().flows().rows().size(), 1);
        QCOMPARE(stagesOf(shop.flow()), QStringList({"slot s", "connector shop", "consumer group g"}));
        QCOMPARE(shop.flow().path, "PostgreSQL → Debezium → 1 reader");
        QCOMPARE(shop.rig.board().health(), Health::Ok);
        const QJsonValue json = reportAsJson(shop.rig.board(), false)["flows"].toArray().at(0);
        QCOMPARE(json["complete_up_to"], rfc3339(shop.flow().completeUpTo.value()));
        QCOMPARE(json["stages"][2], QJsonValue(object("{'source': 'kafka', 'kind': 'consumer_group', 'id': 'g'}")));
    }

    void completeUpToIsNeverLaterThanTheTruthWhateverBreaks() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        QRandomGenerator random(18);
        const auto isBound = [&] {
            QVERIFY(shop.flow().completeUpTo);
            QVERIFY(shop.flow().completeUpTo <= shop.truth());
        };
        for (int turn = 0; turn < 40; ++turn) {
            shop.writing = random.bounded(4) > 0;
            shop.connector().taskState = random.bounded(3) > 0 ? "RUNNING" : "FAILED";
            shop.kafka.groups["g"].members = random.bounded(3);
            shop.run(random.bounded(1, 6) * 10s, isBound);
        }
        shop.connector().taskState = "RUNNING";
        shop.kafka.groups["g"].members = 1;
        for (const bool writing : {true, false}) {
            shop.writing = writing;
            shop.run(1min, isBound);
            shop.run(3min, [&] { QVERIFY(shop.flow().completeUpTo >= shop.truth() - 3 * shop.pollEvery); });
        }
    }

    void theStageThatIsBrokenIsBlamed() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.connector().taskState = "FAILED";
        shop.run(5min);
        QCOMPARE(blamed(shop), "shop");
        QCOMPARE(shop.verdict("g"), "caught_up");
        shop.connector().taskState = "RUNNING";
        shop.run(3min);
        QCOMPARE(blamed(shop), "");
        shop.kafka.groups["g"].members = 0;
        shop.run(5min);
        QCOMPARE(blamed(shop), "g");
        QCOMPARE(shop.opened, QStringList{"group.stalled"});
    }

    void maxBehindIsBrokenByDelayButNotByIdleTables() {
        ShopFlow shop;
        shop.rig.watch(shop.sources(), object("{'rules': {'max_behind': '90s', 'stalled_after': '1h'}}"));
        shop.run(2min);
        shop.writing = false;
        shop.run(10min);
        QCOMPARE(shop.opened, QStringList());
        shop.writing = true;
        shop.kafka.groups["g"].members = 0;
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList{"flow.late"});
        HW_CONTAINS(shop.rig.finding("g", "late").evidence, "held up at g on kafka");
        shop.kafka.groups["g"].members = 1;
        shop.run(3min);
        QCOMPARE(shop.rig.rules("g"), "");
    }

    void flowsAreCountedBeforeTheirRowsAreWorkedOut() {
        ShopFlow shop;
        const auto counts = [&shop](Health health) {
            const Tally tally = shop.rig.board().flowTally();
            const qsizetype rows = std::ranges::count(shop.rig.board().flows().rows(), health, &FlowRow::health);
            return QList<qsizetype>{tally[health], rows};
        };
        const QList<qsizetype> one{1, 1};
        const QList<qsizetype> none{0, 0};
        shop.rig.watch(shop.sources());
        shop.run(1min);
        QCOMPARE(counts(Health::Ok), one);

        // The flow's origin is in another source, which has nothing new to say.
        shop.kafka.groups["g"].members = 0;
        shop.run(20min);
        QCOMPARE(shop.rig.pipeline("shop").health, Health::Ok);
        QCOMPARE(counts(Health::Ok), none);
        QCOMPARE(counts(shop.rig.pipeline("g").health), one);

        shop.rig.watch({FlowSite::postgresSource(), shop.connectSource()});
        shop.rig.catchUp();
        QCOMPARE(counts(Health::Ok), one);
    }

    void theOverviewPromisesNothingOfAFlowThatHasStoppedUnseen() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        const auto nextLossText = [&] { return nextLoss(shop.rig.board().flows().rows(), shop.now()).value; };
        QCOMPARE(nextLossText(), "None in sight");
        shop.connector().taskState = "FAILED";
        shop.kafka.up = false;
        shop.run(3min);
        QCOMPARE(shop.flow().pace, Flow::Pace::Stopped);
        QCOMPARE(nextLossText(), "Not known");
    }

    void noLongerWatchingItsSlotIsNoLoss() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(1min);
        shop.connector().taskState = "FAILED";
        shop.run(1min);
        shop.rig.watch({shop.connectSource()});
        shop.run(3min);
        QCOMPARE(shop.opened, QStringList{"connector.task_failed"});
    }

    void aFirstSnapshotDoesNotMakeItsSlotLate() {
        ShopFlow shop;
        shop.postgres.slotsByName["s"].active = shop.connector().connected = false;
        shop.connector().offset = {{"lsn", 1}, {"snapshot", "INITIAL"}, {"snapshot_completed", false}};
        const QJsonObject snapshot{{"SnapshotRunning", true}};
        shop.connect.otherBeans["debezium.postgres:type=connector-metrics,context=snapshot,server=shop"] = snapshot;
        shop.rig.watch(shop.sources(), object("{'rules': {'max_behind': '90s'}}"));
        shop.play(20s);
        shop.play(10min, [&] {
            shop.postgres.head += 100'000;
            shop.connector().written = shop.connector().sent += 100;
            ++shop.connector().responses;
        });
        QCOMPARE(shop.rig.pipeline("shop").state, "snapshotting");
        QCOMPARE(shop.opened, QStringList());
    }

    void aMissingStageIsABlindSpotAndAnAliasClosesIt() {
        ShopFlow shop;
        shop.connector().config["database.hostname"] = "primary.internal";
        shop.rig.watch({FlowSite::postgresSource(), shop.connectSource()});
        shop.run(1min);
        QCOMPARE(shop.rig.board().flows().rows().size(), 2);
        const QString text = reportAsText(shop.rig.board(), false);
        HW_CONTAINS(text, "Add the server primary.internal:5432 as a source");
        HW_CONTAINS(text, "The consumers of its topics are not watched");

        QJsonObject postgres = FlowSite::postgresSource();
        postgres["aliases"] = QJsonArray{"primary.internal:5432"};
        shop.rig.watch({postgres, shop.connectSource()});
        shop.run(1min);
        QCOMPARE(stagesOf(shop.flow()), QStringList({"slot s", "connector shop"}));
    }

    void aReaderOfTwoWritersIsCompleteOnlyAsFarAsTheSlower() {
        ShopFlow shop;
        QJsonObject kafka = FlowSite::kafkaSource();
        kafka["links"] = object("{'g': ['pg/other']}");
        shop.postgres.catchUp("other");
        shop.rig.watch({FlowSite::postgresSource(), shop.connectSource(), kafka});
        const auto moveBoth = [&] {
            shop.move();
            shop.postgres.catchUp("other");
        };
        shop.play(2min, moveBoth);
        QVERIFY(shop.rig.pipeline("g").transit.completeUpTo > shop.now() - 1min);
        const Instant stopped = shop.now();
        shop.connector().taskState = "FAILED";
        shop.play(5min, moveBoth);
        QVERIFY(shop.rig.pipeline("g").transit.completeUpTo <= stopped);

        // Once both are lost, each flow names its own slot.
        shop.postgres.limit = 1'000'000;
        shop.postgres.slotsByName["other"].active = false;
        shop.run(5min);
        QCOMPARE(shop.rig.board().flows().rows().size(), 2);
        for (const FlowRow& row : shop.rig.board().flows().rows())
            QVERIFY(row.flow.stages.contains(row.flow.heldUpBy.value_or(StageName())));
    }

    void aGroupThatIsLinkedAfterAnotherIsNoFurtherThanThat() {
        FlowSite site;
        const PartitionId raw{"raw", 0};
        const PartitionId enriched{"enriched", 0};
        QJsonObject kafka = FlowSite::kafkaSource();
        kafka["links"] = object("{'reporting': ['kafka/enricher']}");
        site.rig.watch({kafka});
        bool enriches = true;
        const auto move = [&] {
            site.kafka.write(raw, 10, site.now());
            if (enriches) {
                site.kafka.write(enriched, 10, site.now());
                site.kafka.readAll("enricher", raw);
            }
            site.kafka.readAll("reporting", enriched);
        };
        site.play(2min, move);
        QVERIFY(site.rig.pipeline("reporting").transit.completeUpTo > site.now() - 1min);
        const Instant stopped = site.now();
        enriches = false;
        site.play(5min, move);
        QVERIFY(site.rig.pipeline("reporting").transit.completeUpTo > stopped - 1min);
        QVERIFY(site.rig.pipeline("reporting").transit.completeUpTo <= stopped);
        QCOMPARE(site.rig.board().flows().rows().value(0).flow.heldUpBy.value_or(StageName()).name, "enricher");
    }

    void aLinkToNothingProvesNothing() {
        ShopFlow shop;
        QJsonObject kafka = FlowSite::kafkaSource();
        kafka["links"] = object("{'g': ['cdc/shopp']}");
        shop.rig.watch({shop.connectSource(), kafka});
        shop.run(2min);
        QVERIFY(!shop.rig.pipeline("g").transit.completeUpTo);
        HW_CONTAINS(reportAsText(shop.rig.board(), false), "cdc/shopp, which no source lists");
    }

    void thePastHasItsOwnFlow() {
        ShopFlow shop;
        shop.rig.watch(shop.sources());
        shop.run(3min);
        const Instant healthy = shop.now();
        shop.kafka.groups["g"].members = 0;
        shop.run(10min);
        const Instant stalled = shop.now();
        const Flow then = shop.flow();
        shop.kafka.groups["g"].members = 1;
        shop.run(5min);

        shop.rig.goTo(stalled);
        QCOMPARE(blamed(shop), "g");
        QCOMPARE(shop.flow().completeUpTo, then.completeUpTo);
        QCOMPARE(stagesOf(shop.flow()), stagesOf(then));
        shop.rig.goTo(healthy);
        QCOMPARE(blamed(shop), "");
        QVERIFY(shop.flow().completeUpTo && shop.flow().completeUpTo <= healthy);
    }

    void aCouchDbSequenceGivesThePlaceInEachShard() {
        const auto placesIn = [](const QJsonValue& token) {
            QList<qint64> places = couchdb::shardPlacesIn(couchdb::Sequence::parse(token).value())
                                       .value_or(couchdb::ShardPlaces())
                                       .values();
            std::ranges::sort(places);
            return places;
        };
        const QString real =
            "10-"
            "g1AAAADHeJzLYWBgYMpgTmGQSc4vTc7QTdQ1NLIwsrQ0MzY1dDA0MtczAELDHJCqPBYgydAApP4DQVYGcyJLLlCA3Twp2SzNMJWA"
            "EcTZkciQVA81nA1seEpiqpGlmQUBvVkAyNQw-Q";
        QCOMPARE(placesIn(real), QList<qint64>({4, 6}));
        QCOMPARE(placesIn(41), QList<qint64>{41});
        QCOMPARE(placesIn(real.left(60)), QList<qint64>());
    }
};

HW_SUITE(FlowsTest)

} // namespace hw::test

#include "flows_test.moc"
