#include "tests/support/fake_cluster.h"
#include "tests/support/fake_prometheus.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// A cluster's metrics by way of a stand-in Prometheus.
class ClusterPrometheusTest : public Suite {
    Q_OBJECT

    using Labels = FakePrometheus::Labels;

    struct Bench {
        Rig rig;
        FakeCluster cluster{rig.clock};
        FakePrometheus prometheus{rig.clock};
        const Instant start = rig.clock.now() - 2h;

        explicit Bench(const QString& block = "'backfill': '0s'", bool withUrl = true) {
            cluster.jobs = {{"1"}};
            watch(block, withUrl);
        }
        void watch(const QString& block, bool withUrl = true) {
            QJsonObject keys = object("{" + block + "}");
            keys["url"] = keys["url"].toString(prometheus.url());
            keys["selector"] = keys["selector"].toString("{cluster=\"prod\"}");
            QJsonObject source{{"name", "crdb"}, {"type", "cockroachdb"}, {"timeout", "60s"}, {"prometheus", keys}};
            if (withUrl)
                source["url"] = cluster.url();
            rig.watch({source}, object("{'rules': {'open_after': '0s', 'clear_after': '0s'}}"));
        }
        static Labels target(int node, Labels more = {}) {
            Labels labels{{"cluster", "prod"}, {"job", "crdb"}, {"instance", QString("10.0.0.%1:8080").arg(node)}};
            labels.insert(more);
            return labels;
        }
        /// A node that has always emitted 100 messages a second, with its checkpoint 20 s behind.
        void scrape(int node, int lagging = 0, Duration ago = {}, const Labels& more = {}) {
            const Instant time = rig.clock.now() - ago;
            prometheus.scrape(
                target(node, more),
                QString("changefeed_lagging_ranges{@} %1;changefeed_total_ranges{@} 10;changefeed_running{@} 1;"
                        "changefeed_emitted_messages{@} %2;changefeed_checkpoint_progress{@} %3e6;sql_conns{@} 1")
                    .arg(lagging)
                    .arg((time - start) / 10ms)
                    .arg(unixMs(time + prometheus.clockAhead - 20s))
                    .replace('@', QString("node_id='%1'").arg(node))
                    .toLatin1(),
                ago);
        }
        /// Polls, and then lets `step` pass.
        void poll(Duration step = 15s) {
            for (auto& job : cluster.jobs)
                job.highWater = rig.clock.now();
            rig.round(0s);
            rig.clock.advance(step);
        }
        double total(const char* name) { return rig.latest({}, name); }
        QString problem() { return rig.source().problem; }
    };

private slots:
    void ratesUseTheSamplesOwnTimesAndLastUntilTheNextScrape() {
        Bench bench;
        bench.scrape(1, 0, 19s);
        bench.scrape(1, 0, 4s);
        for (const bool scraped : {false, false, true, false}) {
            if (scraped)
                bench.scrape(1, 0, 1700ms);
            bench.poll(5s);
            QCOMPARE(bench.rig.source().readable, Health::Ok);
            QCOMPARE(bench.total("emitted_messages"), 100);
        }
        QCOMPARE(bench.cluster.count("/_status/vars"), 0);
        // `up` at each poll, and the series only after each scrape.
        QCOMPARE(bench.prometheus.requests.size(), 4 + 2);
        QVERIFY(!FakePrometheus::queryOf(bench.prometheus.requests[1]).contains(".*"));
    }

    void aNodeThatIsDownOrStaleMakesTotalsPartialAndClearsNothing() {
        for (const bool down : {true, false}) {
            Bench bench;
            for (int round = 0; round < 2; ++round) {
                bench.scrape(1);
                bench.scrape(2, 7);
                bench.poll();
            }
            QCOMPARE(bench.rig.rules("1"), "lagging_ranges");
            for (int round = 0; round < (down ? 1 : 4); ++round) {
                bench.scrape(1);
                if (down)
                    bench.prometheus.scrape(Bench::target(2), {});
                bench.poll();
            }
            QCOMPARE(bench.rig.source().readable, Health::Warning);
            HW_CONTAINS(bench.problem(), down ? "node 2: Prometheus cannot scrape 10.0.0.2:8080 (up is 0)"
                                              : "node 2: Prometheus has no scrape of 10.0.0.2:8080 from the last");
            QCOMPARE(bench.total("total_ranges"), 10);
            QCOMPARE(bench.rig.rules("1"), "lagging_ranges");

            for (const auto& [wait, health] : {std::pair{20min, Health::Warning}, {45min, Health::Ok}}) {
                bench.rig.clock.advance(wait);
                bench.scrape(1);
                bench.poll();
                QCOMPARE(bench.rig.source().readable, health);
            }
        }
    }

    void aNodeThatWasNeverUpCountsButAnotherJobsTargetDoesNot() {
        Bench bench;
        bench.scrape(1);
        bench.prometheus.scrape(Bench::target(8, {{"job", "machines"}}), "node_load1 3");
        bench.prometheus.scrape(Bench::target(9, {{"job", "machines"}}), {});
        bench.prometheus.scrape(Bench::target(7, {{"cluster", "test"}}), {});
        bench.poll();
        QCOMPARE(bench.problem(), "");
        bench.prometheus.scrape(Bench::target(2), {});
        bench.poll();
        HW_CONTAINS(bench.problem(), "cannot scrape 10.0.0.2:8080");
    }

    void replicasAreCountedOnceAndStandInForEachOther() {
        Bench bench;
        for (int round = 0; round < 8; ++round) {
            if (round < 3)
                bench.scrape(1, 0, 1s, {{"twin", "a"}});
            bench.scrape(1, 0, 6s, {{"twin", "b"}});
            bench.poll();
            QCOMPARE(bench.problem(), "");
            QCOMPARE(bench.total("total_ranges"), 10);
            QVERIFY(round == 0 || bench.total("emitted_messages") == 100);
        }
    }

    void twoClustersUnderOneSelectorAreNoticedButAMovedNodeIsNot() {
        Bench bench;
        const Labels elsewhere{{"instance", "10.9.9.9:8080"}};
        bench.scrape(1, 0, 30s);
        bench.scrape(1, 0, 15s);
        bench.scrape(1, 0, 0s, elsewhere);
        bench.poll();
        QCOMPARE(bench.problem(), "");
        bench.scrape(1);
        bench.scrape(1, 0, 0s, elsewhere);
        bench.poll();
        HW_CONTAINS(bench.problem(), "are node 1 in Prometheus: narrow the selector");
        QCOMPARE(bench.total("total_ranges"), 10);
    }

    void aWarningMakesTotalsPartialUntilACleanAnswer() {
        Bench bench;
        bench.scrape(1, 0, 15s);
        bench.scrape(1);
        bench.prometheus.warnings = QStringList{"store 10.1.1.1 is unavailable"};
        bench.poll(1s);
        HW_CONTAINS(bench.problem(), "may be partial (store 10.1.1.1 is unavailable)");
        QCOMPARE(bench.rig.pipeline("1").values["metrics_partial"], true);
        bench.prometheus.warnings.clear();
        bench.poll();
        QCOMPARE(bench.rig.source().readable, Health::Ok);
        QCOMPARE(bench.total("emitted_messages"), 100);
    }

    void aScrapeThatHasArrivedInPartIsNotBelieved() {
        Bench bench;
        bench.scrape(1, 7);
        bench.poll();
        for (const bool believed : {false, true}) {
            bench.prometheus.scrape(Bench::target(1), "changefeed_total_ranges{node_id='1'} 10");
            bench.poll();
            QCOMPARE(qIsNaN(bench.total("lagging_ranges")), believed);
        }
    }

    void aLabelThatPrometheusRenamedKeepsItsMeaning() {
        Bench bench;
        bench.prometheus.scrape(Bench::target(1, {{"scope", "eu"}}),
                                "changefeed_total_ranges 9;changefeed_total_ranges{scope='orders'} 9");
        bench.poll();
        QCOMPARE(bench.total("total_ranges"), 9);
        QCOMPARE(bench.rig.latest("label:orders", "total_ranges"), 9);
        QCOMPARE(bench.rig.latest("node:10.0.0.1:8080", "total_ranges"), 9);
    }

    void withoutJobsThereAreLabelRowsWhoseLagIgnoresTheScrapesAgeAndTheClocks() {
        for (const bool withUrl : {false, true}) {
            Bench bench("'backfill': '0s'", withUrl);
            bench.cluster.setListening(false);
            bench.prometheus.clockAhead = -10min;
            bench.scrape(1, 0, 115s);
            bench.scrape(1, 0, 55s);
            bench.poll();
            QCOMPARE(bench.rig.source().readable, withUrl ? Health::Warning : Health::Ok);
            if (withUrl)
                HW_CONTAINS(bench.problem(), "connection refused");
            else
                HW_CONTAINS(bench.rig.pipeline("label:default").blindSpots.join(' '),
                            "Give the source the cluster's url");
            QCOMPARE(bench.rig.pipeline("label:default").state, "keeping_up");
            QCOMPARE(bench.rig.pipeline("label:default").values["lag_seconds"], 20);
        }
    }

    void withoutJobsAnIdleLabelIsNoRowButAFeedThatStopsOrIsPausedIsSaid() {
        Bench bench("'backfill': '0s'", false);
        const auto scrape = [&](int running, int paused) {
            bench.prometheus.scrape(
                Bench::target(1),
                QString("changefeed_running{scope='default'} 0;changefeed_running{scope='a'} %1;"
                        "changefeed_checkpoint_progress{scope='a'} %2e6;jobs_changefeed_currently_paused %3")
                    .arg(running)
                    .arg(running * unixMs(bench.rig.clock.now()))
                    .arg(paused)
                    .toLatin1());
            bench.poll(50s);
        };
        scrape(1, 0);
        QCOMPARE(bench.rig.board().health(), Health::Ok);
        QCOMPARE(bench.rig.pipeline("label:default").state, "absent");
        for (int round = 0; round < 3; ++round)
            scrape(0, 0);
        QCOMPARE(bench.rig.rules("label:a"), "unknown");
        scrape(0, 1);
        QCOMPARE(bench.rig.finding({}, "partly_readable").summary, "The metrics count 1 paused changefeed");
    }

    void seriesThatHaveLostALabelOfUpAreStillRead() {
        // The selector has the second.
        for (const QString dropped : {"pod", "cluster"}) {
            Bench bench;
            bench.prometheus.droppedLabel = dropped;
            for (int round = 0; round < 2; ++round) {
                bench.scrape(1, 0, {}, {{"pod", "db-1"}});
                bench.scrape(2, 7, {}, {{"pod", "db-2"}});
                bench.scrape(3, 0, {}, {{"pod", "db-3"}, {"cluster", "test"}});
                bench.poll();
                QCOMPARE(bench.problem(), "");
                QCOMPARE(bench.total("total_ranges"), 20);
                QCOMPARE(bench.rig.latest("node:2", "lagging_ranges"), 7);
            }
        }
    }

    void aFaultIsUnknownWithItsCause_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("cause");
        const QByteArray matrix = R"({"status": "success", "data": {"resultType": "matrix", "result": [@]}})";
        QTest::newRow("empty") << 200 << QByteArray(matrix).replace('@', "")
                               << "no target that matches {cluster=\"prod\"}";
        QTest::newRow("damaged") << 200
                                 << QByteArray(matrix).replace('@', R"({"metric": {}, "values": [[1e99, "1"]]})")
                                 << "cannot be read";
        QTest::newRow("limit") << 422 << QByteArray(R"({"status": "error", "error": "too many samples"})")
                               << "too many samples";
        QTest::newRow("error") << 200 << QByteArray(R"({"status": "error", "error": "timed out"})") << "timed out";
        QTest::newRow("tenant") << 401 << QByteArray("no org id") << "no org id";
        QTest::newRow("other") << 200 << QByteArray(R"({"couchdb": "Welcome"})")
                               << "not with the result of a Prometheus query";
    }
    void aFaultIsUnknownWithItsCause() {
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(QString, cause);
        Bench bench({}, false);
        bench.prometheus.answer = [&](const auto&) { return FakeServer::Reply{status, body}; };
        bench.poll();
        QCOMPARE(bench.rig.source().readable, Health::Unknown);
        HW_CONTAINS(bench.problem(), cause);
    }

    void seriesThatCannotBeFetchedAreNotReplacedByOlderOnes() {
        Bench bench;
        bench.scrape(1);
        bench.poll();
        bench.scrape(1);
        bench.prometheus.answer = [&](const auto& request) {
            return request.target.contains("changefeed") ? FakeServer::Reply{503, "overloaded"}
                                                         : bench.prometheus.healthy(request);
        };
        bench.poll();
        HW_CONTAINS(bench.problem(), "overloaded");
        QVERIFY(qIsNaN(bench.total("total_ranges")));
    }

    void theTokenAndTheTenantGoToPrometheusOnly() {
        const QString token = "'token_file': '" + write("token", "s3cret\n") + "', 'tenant': 'team-a'";
        for (const auto& [more, header] :
             {std::pair{"", "x-scope-orgid"}, {", 'tenant_header': 'THANOS-TENANT'", "thanos-tenant"}}) {
            Bench bench(token + more);
            bench.scrape(1);
            bench.poll();
            QCOMPARE(bench.prometheus.requests.last().headers["authorization"], "Bearer s3cret");
            QCOMPARE(bench.prometheus.requests.last().headers[header], "team-a");
            QVERIFY(!bench.cluster.requests.last().headers.contains("authorization"));
        }
    }

    void aWrongSettingIsNamed() {
        for (const auto& [block, cause] :
             {std::pair{"'selector': 'cluster=prod'", "selector must be label matchers"},
              {R"('selector': '{a=\'b\'} or up{c=\'d\'}')", "selector must be label matchers"},
              {R"('selector': '{__name__=\'up\'}')", "must not name metrics"},
              {R"('tenant': 'a\nb')", "tenant must be"},
              {"'backfill': '2d'", "backfill must be"},
              {"'url': ''", "prometheus: url is missing"}}) {
            Bench bench(block);
            bench.poll();
            HW_CONTAINS(bench.problem(), cause);
            QVERIFY(bench.prometheus.requests.isEmpty());
        }
    }

    void thePastIsFilledOnceAfterTheFirstVerdictWithItsGaps() {
        // The first settings do not work, so the source is still new when they are corrected.
        Bench bench("'tenant': ''");
        bench.poll(0s);
        bench.watch("'backfill': '30m'");
        const Instant now = bench.rig.clock.now();
        for (Duration ago = 40min; ago >= 0s; ago -= 12s) {
            if (ago > 20min || ago < 16min)
                bench.scrape(1, ago < 10min ? 5 : 0, ago + 700ms);
        }
        QVERIFY(bench.rig.until([&] { return bench.prometheus.count("/api/v1/query_range") > 0; }));
        QVERIFY(bench.prometheus.requests.first().path() == "/api/v1/query");
        QVERIFY(bench.rig.until([&] { return bench.rig.trace({}, "lagging_ranges").value(0).time < now - 29min; }));

        const Trace lagging = bench.rig.trace({}, "lagging_ranges");
        const auto began = std::ranges::find(lagging, 5, &Point::value);
        QVERIFY(began != lagging.end() && std::chrono::abs(began->time - (now - 10min)) < 30s);
        const auto resumed =
            std::find_if(lagging.begin() + 1, lagging.end(), [](const Point& point) { return point.afterGap; });
        QVERIFY(resumed != lagging.end() && resumed->time - std::prev(resumed)->time > 3min);
        for (const auto& [pipeline, name, value] : {std::tuple{"", "emitted_messages", 100}, {"1", "lag", 20}}) {
            const Trace trace = bench.rig.trace(pipeline, name);
            QVERIFY(!trace.isEmpty() && trace.first().time < now - 29min);
            for (const Point& point : trace)
                QVERIFY2(point.time >= now || point.value == value, qPrintable(QString::number(point.value)));
        }

        const qsizetype asked = bench.prometheus.count("/api/v1/query_range");
        bench.watch("'backfill': '31m'");
        for (int round = 0; round < 3; ++round) {
            bench.scrape(1);
            bench.poll();
        }
        QCOMPARE(bench.prometheus.count("/api/v1/query_range"), asked);
    }

    void aNodeThatHasJustJoinedDoesNotCoarsenThePast() {
        Bench bench("'backfill': '30m'");
        const Instant now = bench.rig.clock.now();
        for (Duration ago = 40min; ago >= 0s; ago -= 10s)
            bench.scrape(1, 0, ago);
        bench.scrape(2);
        QVERIFY(bench.rig.until([&] { return bench.rig.trace({}, "lagging_ranges").value(0).time < now - 29min; }));
        const Trace lagging = bench.rig.trace({}, "lagging_ranges");
        QCOMPARE(lagging[1].time - lagging[0].time, 10s);
    }
    void aPastThatComesInPartIsNotDrawn() {
        Bench bench("'backfill': '24h'");
        bench.prometheus.answer = [&](const auto& request) {
            bench.prometheus.warnings =
                request.path().endsWith("range") ? QStringList{"a block is missing"} : QStringList();
            return bench.prometheus.healthy(request);
        };
        const Instant began = bench.rig.clock.now();
        bench.scrape(1, 0, 1h);
        for (int round = 0; round < 6; ++round) {
            bench.scrape(1);
            bench.poll();
        }
        QCOMPARE(bench.rig.source().readable, Health::Ok);
        HW_CONTAINS(bench.rig.source().remark, "past could not be fetched: Prometheus warns");
        QCOMPARE(bench.prometheus.count("/api/v1/query_range"), 3);
        QCOMPARE(bench.rig.trace({}, "total_ranges").first().time, began);
    }
};

HW_SUITE(ClusterPrometheusTest)

} // namespace hw::test

#include "cluster_prometheus_test.moc"
