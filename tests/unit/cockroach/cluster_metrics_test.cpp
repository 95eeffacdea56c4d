#include "models/clients/prometheus/metric_sieve.h"
#include "models/history/record_budget.h"
#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/cockroach/cluster_tracker.h"
#include "models/systems/cockroach/cockroach_system.h"
#include "models/systems/cockroach/figures.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// Combining several nodes' metrics, over HTTP.
class ClusterMetricsTest : public Suite {
    Q_OBJECT

    struct Bench {
        Rig rig;
        FakeCluster cluster{rig.clock};

        explicit Bench(bool old = false) {
            cluster.oldDialect = old;
            rig.watch({QJsonObject{{"name", "crdb"},
                                   {"type", "cockroachdb"},
                                   {"url", cluster.url()},
                                   {"commit_latency_target", "5s"},
                                   {"timeout", "60s"}}},
                      object("{'rules': {'open_after': '0s', 'clear_after': '0s'}}"));
        }
        /// Each text is one node's: "name{labels} value" with ';' between lines, less the prefix and the node's
        /// label.
        void scrape(const QList<QByteArray>& nodes) {
            cluster.metrics.clear();
            for (const QByteArray& node : nodes) {
                QByteArray& text = cluster.metrics[static_cast<int>(cluster.metrics.size()) + 1];
                for (QByteArray line : node.isEmpty() ? QList<QByteArray>() : node.split(';'))
                    text += (line.startsWith("jobs_") || line.startsWith("sys_") || line.startsWith('#')
                                 ? ""
                                 : "changefeed_") +
                            line.replace('\'', '"').replace("{", "{@") + '\n';
            }
            for (auto& job : cluster.jobs)
                job.highWater = rig.clock.now();
            rig.round(10s);
        }
    };

private slots:
    void eachMetricIsCombinedByItsOwnRule() {
        for (const bool old : {false, true}) {
            Bench bench(old);
            bench.scrape(
                {"max_behind_nanos{} 4e+09;checkpoint_progress{} 0;lagging_ranges{} 2;backfill_count{} "
                 "1;jobs_changefeed_currently_paused{} 3",
                 "max_behind_nanos{} 9e+09;checkpoint_progress{} 1.79e+18;lagging_ranges{} 5;backfill_count{} "
                 "1;jobs_changefeed_currently_paused{} 0",
                 "max_behind_nanos{} 0;checkpoint_progress{} 1.8e+18;lagging_ranges{} 0;aggregator_progress{} 0"});
            QCOMPARE(bench.rig.source().problem,
                     "the metrics count 3 paused changefeeds that the list of jobs lacks: grant the user VIEWJOB");
            QCOMPARE(bench.rig.latest({}, "max_behind_nanos"), 9);
            QCOMPARE(bench.rig.latest({}, "checkpoint_progress"), 1.79e12);
            QCOMPARE(bench.rig.latest({}, "lagging_ranges"), 7);
            QCOMPARE(bench.rig.latest({}, "backfill_count"), 1);
            QCOMPARE(bench.rig.latest({}, "jobs_changefeed_currently_paused"), 3);
            QCOMPARE(bench.rig.latest("node:2", "lagging_ranges"), 5);
            QVERIFY(qIsNaN(bench.rig.latest({}, "aggregator_progress")));
            QVERIFY(qIsNaN(bench.rig.latest({}, "total_ranges")));
        }
    }

    void aggregateAndLabelledRowsAreNotCountedTwice() {
        Bench bench;
        const auto node = [](int scale, bool aggregate) {
            return QString(
                       "emitted_messages{scope='a',message_type='row'} "
                       "%1;emitted_messages{scope='a',message_type='resolved'} %2;emitted_messages{scope='b'} %3%4")
                .arg(50 * scale)
                .arg(10 * scale)
                .arg(40 * scale)
                .arg(aggregate ? QString(";emitted_messages{} %1").arg(100 * scale) : "")
                .toLatin1();
        };
        bench.scrape({node(1, true), node(1, false)});
        QVERIFY(qIsNaN(bench.rig.latest({}, "emitted_messages")));
        bench.scrape({node(2, true), node(2, false)});
        QCOMPARE(bench.rig.latest({}, "emitted_messages"), 20);
        QCOMPARE(bench.rig.latest("label:a", "emitted_messages"), 12);
    }

    void aRestartResetsOnlyItsOwnNodesCounters() {
        Bench bench;
        bench.scrape({"flushes{} 9000;sys_uptime{} 500", "flushes{} 10;sys_uptime{} 500",
                      "flushes{tenant='a'} 100;flushes{tenant='b'} 7"});
        bench.scrape({"flushes{} 30;sys_uptime{} 4", "flushes{} 20;sys_uptime{} 4",
                      "flushes{tenant='a'} 140;flushes{tenant='b'} 17"});
        QCOMPARE(bench.rig.latest({}, "flushes"), (30 + 20 + 40 + 10) / 10.0);
    }

    void percentilesComeFromMergedBucketDifferencesWhateverTheBounds() {
        Bench bench;
        bench.cluster.jobs = {{"1"}};
        const auto buckets = [](const QByteArray& list) {
            return QByteArray("commit_latency_bucket{le='")
                .append(list)
                .replace(',', ";commit_latency_bucket{le='")
                .replace(':', "'} ");
        };
        bench.scrape({buckets("1e+09:1000,1e+10:1000,+Inf:1000"), buckets("1e+09:5,+Inf:5")});
        bench.scrape({buckets("1e+09:1090,1e+10:1090,+Inf:1090") + ";commit_latency_count{} 1090",
                      buckets("1e+09:5,2e+10:15,+Inf:15")});
        QCOMPARE(bench.rig.latest({}, "commit_latency.p50"), 50.0 / 90);
        QCOMPARE(bench.rig.latest({}, "commit_latency.p99"), 19);
        QCOMPARE(bench.rig.rules("1"), "commit_latency");
        bench.scrape({buckets("1e+09:1090,1e+10:1090,+Inf:1090"), buckets("1e+09:5,2e+10:15,+Inf:15")});
        QVERIFY(bench.rig.pipeline("1").values["commit_latency_p99_seconds"].isNull());
    }

    void aMissingNodeMakesTotalsPartialAndClearsNothing() {
        Bench bench;
        bench.cluster.jobs = {{"1", "CREATE CHANGEFEED FOR t INTO 'x://y' WITH metrics_label = 'A'"},
                              {"2", "CREATE CHANGEFEED FOR u INTO 'x://y' WITH metrics_label = 'a'"}};
        const QByteArray calm = "lagging_ranges{scope='a'} 0;total_ranges{scope='a'} 30";
        bench.scrape({calm, calm, "lagging_ranges{scope='a'} 38;total_ranges{scope='a'} 142"});
        QCOMPARE(bench.rig.rules("1"), "lagging_ranges uneven_ranges");
        QCOMPARE(bench.rig.rules("2"), "");
        HW_CONTAINS(bench.rig.finding("1", "lagging_ranges").evidence,
                    "all on node 3. These metrics are shared by 2 feeds");

        bench.scrape({calm, calm, {}});
        QCOMPARE(bench.rig.source().readable, Health::Warning);
        QCOMPARE(bench.rig.finding({}, "partly_readable").summary, "The metrics of node 3 cannot be read");
        QCOMPARE(bench.rig.pipeline("1").values["metrics_partial"], true);
        QCOMPARE(bench.rig.rules("1"), "lagging_ranges uneven_ranges");
        bench.scrape(
            {calm, calm, "lagging_ranges{scope='a'} 9;total_ranges{scope='a'} 30;backfill_count{scope='a'} 1"});
        QCOMPARE(bench.rig.rules("1"), "");
    }

    void eachFeedHasTheRangesOfItsLabelByNode() {
        using cockroach::NodeRanges;
        Bench bench;
        bench.cluster.jobs = {{"1", "CREATE CHANGEFEED FOR t INTO 'x://y' WITH metrics_label = 'a'"},
                              {"2", "CREATE CHANGEFEED FOR u INTO 'x://y' WITH metrics_label = 'b'"}};
        bench.scrape({"lagging_ranges{scope='a'} 0;total_ranges{scope='a'} 30",
                      "lagging_ranges{scope='a'} 4;lagging_ranges{scope='b'} 1;"
                      "total_ranges{scope='a'} 31;total_ranges{scope='b'} 2"});
        auto& feeds = bench.rig.board().models<cockroach::ChangefeedTable>("cockroachdb");
        const auto rangesOf = [&](const char* id) { return feeds.rangesByNode(*feeds.find("crdb", id)); };
        QCOMPARE(rangesOf("1"), (QList<NodeRanges>{{"1", 0, 30}, {"2", 4, 31}}));
        QCOMPARE(rangesOf("2"), (QList<NodeRanges>{{"2", 1, 2}}));
        bench.scrape({{}, {}});
        QVERIFY(rangesOf("1").isEmpty());

        const cockroach::Changefeed ofAnOlderFile{.figuresLabel = "a", .rangesByNode = {{"7", 1, 9}}};
        const cockroach::ChangefeedRow row{{"older"},
                                           Record::of("1", ofAnOlderFile).share<cockroach::Changefeed>()};
        QCOMPARE(feeds.rangesByNode(row), ofAnOlderFile.rangesByNode);
    }

    void noRecordOfALargeClusterIsMoreThanAnIncidentFileMayHold() {
        cockroach::Reading reading{.feeds = invalid("it has no address"), .hasUrl = false};
        for (int node = 1; node <= 101; ++node) {
            cockroach::Scrape& scrape = reading.scrapes.nodes[QString::number(node)];
            for (const char* name : {"lagging_ranges", "total_ranges"}) {
                cockroach::Scrape::Family& family = scrape.families[name];
                family.rule.charted = true;
                for (int label = 0; label < 1000; ++label)
                    family.series.insert(QByteArray::number(label), {.scope = QString::number(label), .value = 5});
            }
        }
        const Update update = cockroach::Tracker({}, 1min).track(reading, {});
        RecordBudget budget(qint64{80} * 1024 * 1024, cockroach::system({}).recordReaders);
        qsizetype ranges = 0;
        for (const Record& record : update.records) {
            const std::optional<Record> read =
                budget.read(Record::stored(record.kind(), record.key(), record.bytes()), 1);
            QVERIFY2(read, qPrintable(record.kind()));
            if (const auto* label = read->as<cockroach::LabelRanges>())
                ranges += label->byNode.size();
        }
        QCOMPARE(ranges, 101'000);
    }

    void aBucketThatOnlyLooksLikeTheExpectedOneIsReadAsItIs() {
        const auto scrape = cockroach::Scrape::parse("changefeed_h_bucket{scope=\"a\",le=\"1\"} 1\n"
                                                     "changefeed_h_bucket{scope=\"a\",le=\"2\"} 2\n"
                                                     "changefeed_h_bucket{scope=\"a\",le=\"3\"} 2\n"
                                                     "changefeed_h_bucket{scope=\"b\",le=\"1\"} 0\n"
                                                     "changefeed_h_bucket{scope=\"b\",le=\"5\"} 10\n"
                                                     "changefeed_h_bucket{scope=\"c\",le=\"3\"} 7\n",
                                                     {});
        QStringList read;
        for (const cockroach::Scrape::Series& series : scrape.value().families["h"].series)
            read << QString("%1 %2 %3")
                        .arg(series.scope)
                        .arg(series.histogram.total())
                        .arg(series.histogram.quantile(1).value_or(-1));
        QCOMPARE(read, (QStringList{"a 2 2", "b 10 5", "c 7 3"}));
    }

    void aScopeOnOneUnknownMetricDoesNotMeanThatChildMetricsAreOn() {
        Bench bench;
        bench.cluster.jobs = {{"1"}};
        bench.scrape({"lagging_ranges{} 7;total_ranges{} 30;checkpoint_lag{scope='default',job_id='1'} 4e9"});
        QCOMPARE(bench.rig.pipeline("1").values["total_ranges"], 30);
        QCOMPARE(bench.rig.rules("1"), "lagging_ranges");
    }

    void aFeedThatIsConfinedToSomeNodesIsUnevenOnlyAmongThose() {
        const auto rulesWith = [](const QString& options, int busiest) {
            Bench bench;
            bench.cluster.jobs = {{"1", "CREATE CHANGEFEED FOR t INTO 'x://y' WITH " + options}};
            QList<QByteArray> nodes;
            for (const int ranges : {busiest, 200, 200, 0, 0, 0, 0, 0, 0})
                nodes << "lagging_ranges{} 0;total_ranges{} " + QByteArray::number(ranges);
            bench.scrape(nodes);
            return bench.rig.rules("1");
        };
        QCOMPARE(rulesWith("execution_locality = 'region=eu'", 200), "");
        QCOMPARE(rulesWith("execution_locality = 'region=eu'", 900), "uneven_ranges");
        QCOMPARE(rulesWith("resolved", 200), "uneven_ranges");
    }

    void anOpenMetricsCounterIsTheSameCounter() {
        Bench bench;
        for (const QByteArray count : {"10", "60"})
            bench.scrape(
                {"# TYPE changefeed_flushes counter;flushes_total{} " + count + ";flushes_created{} 1.7e9"});
        QCOMPARE(bench.rig.latest({}, "flushes"), 5);
        QVERIFY(qIsNaN(bench.rig.latest({}, "flushes_created")));
    }

    void schemaRegistryRetriesRaiseAFinding() {
        Bench bench;
        bench.cluster.jobs = {{"1"}};
        bench.scrape({"schema_registry_retry_count{} 40"});
        QCOMPARE(bench.rig.rules("1"), "");
        bench.scrape({"schema_registry_retry_count{} 41"});
        QCOMPARE(bench.rig.rules("1"), "schema_registry");
    }

    void aBalancerThatIgnoresTheNodeAskedForIsNoticed() {
        Bench bench;
        bench.cluster.answer = [&](FakeServer::Request request) {
            request.target.replace("remote_node_id=2", "remote_node_id=1");
            return bench.cluster.healthy(request);
        };
        bench.scrape({"total_ranges{} 10", "total_ranges{} 20"});
        QCOMPARE(bench.rig.latest({}, "total_ranges"), 10);
        HW_CONTAINS(bench.rig.source().problem, "node 1 answered for node 2");
    }

    void anyOtherMetricIsKeptByItsDeclaredType() {
        Bench bench;
        bench.scrape({"# TYPE changefeed_novel counter;novel{} 10;# TYPE changefeed_depth gauge;depth{} 4"});
        bench.scrape({"# TYPE changefeed_novel counter;novel{} 60;# TYPE changefeed_depth gauge;depth{} 6"});
        QCOMPARE(bench.rig.latest({}, "novel"), 5);
        QCOMPARE(bench.rig.latest({}, "depth"), 6);
    }

    void siftingInPiecesOfAnySizeLosesNoWantedLine() {
        QByteArray text;
        QByteArray wanted;
        for (int line = 0; line < 3000; ++line) {
            const QByteArray name = (line % 7 == 0 ? "changefeed_n" : "clock_n") + QByteArray::number(line);
            const QByteArray lines = "# TYPE " + name + " counter\n" + name + "{a=\"b\"} 1\n";
            text += lines;
            wanted += line % 7 == 0 && line > 200 ? lines : QByteArray();
        }
        for (const QByteArray ending : {"", "clock_cut_sho"}) {
            for (const int piece : {1, 37, 5000, 1'000'000}) {
                const auto sift = metricSieve(cockroach::Scrape::prefixes());
                const QByteArray sent = text + ending;
                QByteArray body;
                for (qsizetype at = 0; at < sent.size(); at += piece)
                    sift(sent.mid(at, piece), body);
                QVERIFY(body.startsWith(text.left(4096)) && body.endsWith(wanted + ending));
                QCOMPARE(body.count("changefeed_"), text.count("changefeed_"));
            }
        }
    }

    void handles1024Labels() {
        Bench bench;
        for (const int round : {1, 2}) {
            QList<QByteArray> lines;
            for (int label = 0; label < 1024; ++label) {
                lines << QString("emitted_messages{scope='s%1'} %2").arg(label).arg(round * label * 10).toLatin1();
                for (const char* bound : {"1e+09", "2e+09", "+Inf"})
                    lines << QString("commit_latency_bucket{scope='s%1',le='%2'} %3")
                                 .arg(label)
                                 .arg(bound)
                                 .arg(round * 100)
                                 .toLatin1();
                if (round == 1)
                    bench.cluster.jobs << FakeCluster::Job{
                        QString::number(label + 1),
                        QString("CREATE CHANGEFEED FOR t INTO 'x://y' WITH metrics_label = 's%1'").arg(label)};
            }
            bench.scrape({lines.join(';'), lines.join(';')});
        }
        QCOMPARE(bench.rig.board().pipelines().rowCount(), 1024);
        QCOMPARE(bench.rig.pipeline("1024").values["emitted_messages_per_second"], 2046);
        QCOMPARE(bench.rig.pipeline("1024").values["commit_latency_p99_seconds"].toDouble(), 0.99);
    }

    void aHistogramsTotalsAndAnIdleCheckpointAreNoFigures() {
        const auto scrape = cockroach::Scrape::parse("# TYPE changefeed_commit_latency histogram\n"
                                                     "changefeed_commit_latency_bucket{le=\"+Inf\"} 3\n"
                                                     "changefeed_commit_latency_sum 9e+08\n"
                                                     "changefeed_commit_latency_count 3\n"
                                                     "changefeed_checkpoint_progress 0\n"
                                                     "changefeed_running 4\n"
                                                     "changefeed_running{scope=\"vehicles\"} 2\n",
                                                     {});
        const auto figures = cockroach::FigureReducer().reduce({{"1", scrape.value()}});
        QCOMPARE(figures.cluster, (cockroach::FigureSet{{"running", 4}}));
        QCOMPARE(figures.labels["vehicles"]["running"], 2);
    }
};

HW_SUITE(ClusterMetricsTest)

} // namespace hw::test

#include "cluster_metrics_test.moc"
