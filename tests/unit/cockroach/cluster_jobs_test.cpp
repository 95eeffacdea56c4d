#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/cockroach/cluster_tracker.h"
#include "models/systems/cockroach/log_excerpt.h"
#include "models/text/json.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QBuffer>

namespace hw::test {

/// Connecting to a cluster and reading its jobs, over HTTP.
class ClusterJobsTest : public Suite {
    Q_OBJECT

    const QString id = "1053639803034894337";

    static QJsonArray sourceAt(const FakeServer& server, const QString& login = {}) {
        return {QJsonObject{
            {"name", "crdb"}, {"type", "cockroachdb"}, {"url", server.url().replace("//", "//" + login)}}};
    }
    cockroach::Changefeed detail(Rig& rig) const {
        return *rig.board().models<cockroach::ChangefeedTable>("cockroachdb").find("crdb", id)->detail;
    }

private slots:
    void idsAndTimestampsStayExactInBothDialects() {
        for (const bool old : {false, true}) {
            Rig rig;
            FakeCluster cluster(rig.clock);
            cluster.oldDialect = old;
            cluster.jobs = {{.id = id, .highWater = rig.clock.now()},
                            {.id = "2", .created = rig.clock.now() - 10min}};
            rig.watch(sourceAt(cluster));
            rig.round(20s);
            QCOMPARE(rig.source().readable, Health::Ok);
            QCOMPARE(rig.pipeline(id).values["high_water"], "1790000000000323123.0000000007");
            QCOMPARE(rig.pipeline(id).values["lag_seconds"], 20);
            QCOMPARE(rig.pipeline("2").state, "initial_scan");
            QVERIFY(rig.pipeline("2").values["lag_seconds"].isNull());
        }
    }

    void logsInOnceAgainOnExpiryAndOutAtTheEnd() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.password = "a+b&c d";
        rig.watch(sourceAt(cluster, "me:a+b&c d@"));
        rig.round();
        rig.round();
        QCOMPARE(rig.source().readable, Health::Ok);
        QCOMPARE(cluster.count("/api/v2/login/"), 1);
        ++cluster.session;
        rig.round(2min);
        QCOMPARE(rig.source().readable, Health::Ok);
        QCOMPARE(cluster.count("/api/v2/login/"), 2);
        rig.watch({});
        QTRY_COMPARE(cluster.count("/api/v2/logout/"), 1);
    }

    void aPasswordGoesNeitherToAnInsecureClusterNorInClearToASecureOne() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        rig.watch(sourceAt(cluster, "me:hunter2@"));
        rig.round();
        QCOMPARE(rig.source().readable, Health::Ok);
        cluster.answer = [&](const FakeServer::Request& request) {
            return FakeServer::Reply{
                307, {}, {"Location: " + cluster.url().replace("http", "https").toLatin1() + request.target}};
        };
        rig.watch(sourceAt(cluster, "you:hunter2@"));
        rig.round();
        HW_CONTAINS(rig.source().problem, "redirects to https://");
        for (const auto& request : cluster.requests)
            QVERIFY(request.path() != "/api/v2/login/" && !request.headers.contains("authorization"));
    }

    void aRefusedPasswordLeavesARowPerLabel() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.password = "right";
        cluster.metrics[1] = "changefeed_checkpoint_progress{@scope=\"orders\"} "
                             "1.79e+18\nchangefeed_checkpoint_progress{@scope=\"paused\"} 0\n";
        rig.watch(sourceAt(cluster, "me:wrong@"));
        rig.round();
        rig.round();
        QCOMPARE(cluster.count("/api/v2/login/"), 1);
        QCOMPARE(rig.source().readable, Health::Warning);
        HW_CONTAINS(rig.source().problem, "jobs cannot be read");
        QCOMPARE(rig.pipeline("label:orders").values["lag_seconds"], 10);
        QCOMPARE(rig.pipeline("label:paused").health, Health::Unknown);
    }

    void fallsBackToSqlWhoseErrorsComeWithStatus200() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.forbidden << "/_admin/v1/jobs";
        cluster.jobs = {{.id = id, .highWater = rig.clock.now()}, {.id = "2", .highWater = rig.clock.now()}};
        rig.watch(sourceAt(cluster));
        rig.round();
        QCOMPARE(rig.board().health(), Health::Ok);
        QCOMPARE(rig.pipeline("2").state, "keeping_up");

        cluster.sqlError = {"max result size exceeded", 1};
        rig.round();
        HW_CONTAINS(rig.source().problem, "incomplete: max result size exceeded");
        QCOMPARE(rig.pipeline(id).state, "keeping_up");
        QCOMPARE(rig.pipeline("2").state, "unknown");

        cluster.sqlError.reset();
        rig.round();
        QCOMPARE(rig.board().health(), Health::Ok);
    }

    void whatLooksQuietButContradictsTheMetricsIsNotOk() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.metrics[1] =
            "changefeed_running{@} 3\nchangefeed_checkpoint_progress{@} 1.78e+18\nchangefeed_backfill_count{@} 0\n";
        rig.watch(sourceAt(cluster));
        rig.round();
        HW_CONTAINS(rig.source().problem, "VIEWJOB");
        cluster.jobs = {{.id = id, .created = rig.clock.now() - 48h}};
        rig.round();
        QCOMPARE(rig.source().readable, Health::Ok);
        QCOMPARE(rig.pipeline(id).health, Health::Warning);
        QCOMPARE(rig.pipeline("label:default").state, "absent");
    }

    void jobsThatTheMetricsCountAndTheListLacksAreHidden() {
        for (const int visible : {0, 1, 2}) {
            Rig rig;
            FakeCluster cluster(rig.clock);
            cluster.metrics[1] = "changefeed_running{@} 0\njobs_changefeed_currently_paused{@} 2\n";
            for (int job = 1; job <= visible; ++job)
                cluster.jobs << FakeCluster::Job{
                    .id = QString::number(job), .status = "paused", .highWater = rig.clock.now()};
            rig.watch(sourceAt(cluster));
            rig.round();
            rig.round(1min);
            QCOMPARE(rig.rules({}), visible == 2 ? "" : "partly_readable");
            QCOMPARE(rig.finding({}, "partly_readable").nextStep.contains("GRANT SYSTEM VIEWJOB"), visible < 2);
        }
    }

    void aCountThatTrailsAResumeHidesNothing() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.metrics[1] = "jobs_changefeed_currently_paused{@} 1\n";
        cluster.jobs = {{.id = id, .status = "paused", .highWater = rig.clock.now()}};
        rig.watch(sourceAt(cluster));
        rig.round();
        cluster.jobs[0].status = "running";
        for (const Duration step : {5s, 40s}) {
            rig.round(step);
            QCOMPARE(rig.source().problem, "");
        }
    }

    void aTokenThatOnlyTheAdminEndpointTakesReadsJobsAndLeavesBlindSpots() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        cluster.bearer = "a.jwt.token";
        cluster.jobs = {{.id = id}};
        QJsonObject source = sourceAt(cluster).first().toObject();
        source["token_file"] = write("token", cluster.bearer);
        rig.watch({source});
        for (int poll = 0; poll < 4; ++poll) {
            cluster.jobs[0].highWater = rig.clock.now();
            rig.round(20s);
            QCOMPARE(rig.pipeline(id).state, "keeping_up");
            QCOMPARE(rig.board().health(), Health::Ok);
        }
        QCOMPARE(rig.pipeline(id).blindSpots.filter("/api/v2/ takes no token").size(), 2);
        QCOMPARE(rig.pipeline(id).values["metrics_partial"], true);
    }

    void whatIsRememberedLevelsOffWhileJobsAndLabelsComeAndGo() {
        using namespace cockroach;
        for (const bool jobsReadable : {true, false}) {
            Tracker tracker({}, 10min);
            qsizetype halfway = 0;
            for (int poll = 1000; poll < 1400; ++poll) {
                const Instant now = fromUnixMs(1'790'000'000'000) + poll * 6h;
                Reading reading{.feeds = invalid("down")};
                if (jobsReadable)
                    reading.feeds = FeedList{
                        .jobs = {{.id = QString::number(poll), .status = poll % 2 == 0 ? "running" : "failed"}},
                        .readAt = now};
                const QByteArray text = "changefeed_running{scope=\"s" + QByteArray::number(poll) + "\"} 1\n";
                reading.scrapes.nodes.insert(QString::number(poll), Scrape::parse(text, now).value());
                tracker.track(reading, now);
                if (poll == 1199)
                    halfway = tracker.save().size();
            }
            QCOMPARE(tracker.save().size(), halfway);
        }
    }

    void correctsForTheWorkstationsClock() {
        for (const Duration ahead : {Duration(20min), Duration(-20min)}) {
            Rig rig;
            FakeCluster cluster(rig.clock);
            cluster.clockAhead = ahead;
            cluster.jobs = {{.id = id, .highWater = rig.clock.now()}};
            rig.watch(sourceAt(cluster));
            rig.round(20s);
            QCOMPARE(rig.pipeline(id).values["lag_seconds"], 20.5);
        }
    }

    void secretsInDescriptionsAndErrorsStopAtTheParser() {
        Rig rig;
        FakeCluster cluster(rig.clock);
        const QString sink = "kafka://me:hunter2@broker:9092?sasl_password=hunter2&client_key=hunter2";
        cluster.jobs = {{id,
                         "CREATE CHANGEFEED FOR TABLE orders INTO '" + sink +
                             "''s hunter2' WITH OPTIONS (confluent_schema_registry = 'https://u:hunter2@r', "
                             R"(extra_headers = '{"x": "hunter2"}', webhook_auth_header = e'Basic \'hunter2'))",
                         "failed", rig.clock.now(), "shutdown due to " + sink, "cannot open " + sink}};
        rig.watch(sourceAt(cluster));
        rig.round();
        const Diagnosis failed = rig.finding(id, "failed");
        QCOMPARE(detail(rig).job.statement.sinkServer(), "kafka://broker:9092");
        HW_CONTAINS(failed.commands.last().text, "cursor = '1790000000000323123.0000000007'");
        QVERIFY(!(Record::of({}, detail(rig)).bytes() +
                  (failed.summary + failed.evidence + failed.details + failed.commands.last().text).toUtf8())
                     .contains("hunter2"));
    }

    void readsOptionsInBothFormsAndAroundAQuery() {
        using cockroach::Statement;
        const auto bare = Statement::parse(
            R"(CREATE CHANGEFEED FOR TABLE a.b."Orders", TABLE items FAMILY f INTO 'null://' WITH diff, metrics_label = ' My,Label ', x = 'it''s')");
        QCOMPARE(bare.tables, QStringList({"a.b.Orders", "items"}));
        QCOMPARE(bare.scope(), "my,label");
        QCOMPARE(bare.optionsText(), "diff, metrics_label = ' My,Label ', x = 'it''s'");

        cockroach::FeedJob job{.id = "7", .status = "running", .highWater = cockroach::Hlc{5, 1}};
        job.statement =
            Statement::parse("CREATE CHANGEFEED INTO 'gs://b' WITH OPTIONS (initial_scan = 'yes', "
                             "min_checkpoint_frequency = '00:02:00') AS SELECT a, b FROM rides WHERE c = 'AS'");
        QCOMPARE(job.name(), "rides");
        QCOMPARE(job.statement.scope(), "default");
        QCOMPARE(job.statement.duration("min_checkpoint_frequency"), 2min);
        QCOMPARE(job.statement.query, "AS SELECT a, b FROM rides WHERE c = 'AS'");
    }

    void picksConnectionFailuresOutOfALog() {
        QByteArray text =
            "I250310 14:09:10.047524 81 util/log/file.go:1 ⋮ [n1] 1  gossip is fine\n"
            "I250310 14:09:11.000000 82 ccl/changefeedccl/sink.go:7 ⋮ [n1,job=‹CHANGEFEED id=1›] 2  started\n"
            "W250310 14:09:12.000000 83 vendor/broker.go:9 ⋮ [kafka-producer] 3  Failed to connect to "
            "‹kafka://u:hunter2@b›: connection refused\n"
            R"({"timestamp":"1741615753.5","message":"changefeed got i/o timeout","redactable":1})";
        QVERIFY(cockroach::LogExcerpt::recognises(text));
        QBuffer log(&text);
        log.open(QIODevice::ReadOnly);
        const auto excerpt = cockroach::LogExcerpt::read(log, [] { return true; });
        QCOMPARE(excerpt.lines.size(), 3);
        QCOMPARE(excerpt.connectionFailures, 2);
        QCOMPARE(excerpt.lines[1].message,
                 "[kafka-producer] 3 Failed to connect to kafka://***@b: connection refused");
        QCOMPARE(excerpt.lines[2].time, "2025-03-10 14:09:13");
    }
};

HW_SUITE(ClusterJobsTest)

} // namespace hw::test

#include "cluster_jobs_test.moc"
