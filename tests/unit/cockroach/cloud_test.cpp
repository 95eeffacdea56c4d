#include "models/clients/pgwire/sql_client.h"
#include "models/systems/cockroach/cockroach_system.h"
#include "models/systems/cockroach/scrape.h"
#include "models/text/wording.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// A cluster with no console: its jobs over the SQL port, and its metrics from Cloud's export.
class CloudTest : public Suite {
    Q_OBJECT

    /// Answers as `SqlRowClient` would, from what CockroachDB's documentation shows.
    struct Port : SqlRowClient {
        explicit Port(const QHash<QString, SqlAnswer>* given) : answers(given) {}
        QCoro::Task<Result<SqlAnswer>> rows(QString statement) override {
            SqlAnswer refusal;
            refusal.error = "permission denied";
            const SqlAnswer answer = answers->value(statement, refusal);
            co_return answer;
        }
        void retryRefusedPassword() override {}

        const QHash<QString, SqlAnswer>* answers;
    };

    struct Cloud {
        explicit Cloud(const QString& keys) {
            clock.hold(fromUnixMs(1'790'000'000'000));
            const System system = cockroach::system([this](HttpClient& /*waits*/, const SqlConnection& connection) {
                parameters = connection.parameters;
                return std::make_unique<Port>(&answers);
            });
            const SourceConfig source{
                object("{'name': 'crdb', 'sql_url': 'postgres://me@crdb.invalid:26257'" + keys + '}')};
            watcher = system
                          .watch({.source = source,
                                  .secrets = std::make_shared<TypedSecrets>(QHash<QString, QString>()),
                                  .clock = &clock},
                                 http)
                          .value();
        }
        Update poll(Duration behind, Duration clockAhead = {}) {
            clock.advance(30s);
            const Instant now = clock.now() + clockAhead;
            answers["SELECT now() AS now"].rows = {QJsonObject{{"now", rfc3339(now)}}};
            answers["SHOW CHANGEFEED JOBS"].rows = {
                QJsonObject{{"job_id", "1053639803034894337"},
                            {"status", "running"},
                            {"error", ""},
                            {"description", "CREATE CHANGEFEED FOR TABLE orders INTO 'kafka://k:9092'"},
                            {"created", rfc3339(now - 24h)},
                            {"finished", QJsonValue()},
                            {"full_table_names", QJsonArray{"shop.public.orders"}},
                            {"high_water_timestamp", QString::number(unixMs(now - behind)) + "000000.0000000000"}}};
            return QCoro::waitFor(watcher->poll());
        }

        Clock clock;
        HttpClient http;
        QHash<QString, SqlAnswer> answers;
        QMap<QString, QString> parameters;
        std::unique_ptr<Watcher> watcher;
    };

    static std::optional<double> sampleOf(const Update& update, const QString& name) {
        const auto isIt = [&](const Sample& each) { return each.pipeline.isEmpty() && each.name == name; };
        const auto sample = std::ranges::find_if(update.samples, isIt);
        return sample == update.samples.end() ? std::nullopt : std::optional(std::get<double>(sample->value));
    }

private slots:
    void jobsComeOverTheSqlPortByTheServersClock() {
        Cloud cloud(", 'cluster': 'main'");
        const Update update = cloud.poll(20s, 1h);
        QCOMPARE(update.health, Health::Ok);
        QCOMPARE(update.pipelines.at(0).values["lag_seconds"], 20);
        HW_CONTAINS(update.blindSpots.join(' '), "No metrics are read");
        HW_CONTAINS(update.blindSpots.join(' '), "VIEWCLUSTERSETTING");
        QCOMPARE(cloud.parameters["options"], "-ccluster=main");
        QCOMPARE(cloud.parameters["dbname"], "defaultdb");

        cloud.answers.remove("SHOW CHANGEFEED JOBS");
        cloud.clock.advance(30s);
        QCOMPARE(QCoro::waitFor(cloud.watcher->poll()).health, Health::Unknown);
    }

    void theExportsNodesAndRegionsAreAddedUp() {
        FakeServer api;
        int emitted = 0;
        bool westIsDown = false;
        api.answer = [&](const FakeServer::Request& request) {
            const bool isWest = request.path().contains("west");
            if (isWest && westIsDown)
                return FakeServer::Reply{500};
            QByteArray text = "# TYPE crdb_cloud_changefeed_emitted_messages counter\n";
            for (const QByteArray node : {"1", "2"})
                text += "crdb_cloud_changefeed_emitted_messages{instance=\"" + node + (isWest ? "w" : "e") +
                        "\"} " + QByteArray::number(emitted) + '\n';
            return FakeServer::Reply{200, text};
        };
        qputenv("CLOUD_KEY", "CCDB1_key");
        Cloud cloud(", 'metrics_export': {'url': '" + api.url() +
                    "/prometheus/east/scrape', 'regions': ['west', 'east'], "
                    "'token_env': 'CLOUD_KEY'}");
        cloud.poll(20s);
        emitted = 300;
        const Update update = cloud.poll(20s);
        QCOMPARE(sampleOf(update, "emitted_messages"), 40);
        HW_CONTAINS(update.remark, "4 nodes read through Cloud's export");
        QCOMPARE(api.requests.last().headers["authorization"], "Bearer CCDB1_key");

        cloud.clock.advance(5s);
        QCOMPARE(sampleOf(QCoro::waitFor(cloud.watcher->poll()), "emitted_messages"), 40);
        QCOMPARE(api.requests.size(), 4);
        westIsDown = true;
        QCOMPARE(cloud.poll(20s).health, Health::Warning);
    }

    void aVirtualClusterIsAskedForByNameAndHasOnlyItsOwnSeries() {
        Rig rig;
        const FakeCluster cluster(rig.clock);
        rig.watch(
            {QJsonObject{{"name", "crdb"}, {"type", "cockroachdb"}, {"url", cluster.url()}, {"cluster", "main"}}});
        rig.round();
        QCOMPARE(cluster.requests.first().headers["x-cockroach-tenant"], "main");

        const QByteArray text = "changefeed_running{tenant=\"main\"} 2\nchangefeed_running{tenant=\"other\"} 5\n";
        QCOMPARE(cockroach::Scrape::parse(text, {}, "main")->families["running"].series.size(), 1);
        HW_CONTAINS(cockroach::Scrape::parse(text, {}, "mian").error().message,
                    "no metrics of the virtual cluster mian");
    }
};

HW_SUITE(CloudTest)

} // namespace hw::test

#include "cloud_test.moc"
