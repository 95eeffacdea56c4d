#include "tests/support/fake_prometheus.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// Brokers by way of a stand-in Prometheus.
class BrokerPrometheusTest : public Suite {
    Q_OBJECT

    struct Bench {
        Rig rig;
        FakePrometheus prometheus{rig.clock};

        explicit Bench(const QString& more = {}, const QString& block = {}) {
            rig.watch({object("{'name': 'k', 'type': 'kafka', 'timeout': '60s', 'cleaner_threads': 2, " + more +
                              "'prometheus': {" + block + "'url': '" + prometheus.url() + "/graph'}}")});
        }
        static FakePrometheus::Labels target(const QString& host) {
            return {{"job", "kafka"}, {"instance", host + ":9404"}, {"pod", "pod-" + host}};
        }
        void scrape(const QString& host, int deadCleaners = 0, Duration ago = {}) {
            prometheus.scrape(
                target(host),
                "kafka_server_ReplicaFetcherManager_Value{name='DeadThreadCount'} 0;"
                "kafka_server_FetcherStats_Count{clientId='ReplicaFetcherThread-0-2',name='RequestsPerSec'} 9;"
                "kafka_log_logcleaner_deadthreadcount " +
                    QByteArray::number(deadCleaners),
                ago);
        }
        QString shown(const QString& id) { return (rig.pipeline(id).state + ' ' + rig.rules(id)).trimmed(); }
    };

private slots:
    void brokersAreFoundAndNamedByALabel() {
        for (const auto& [block, name] : {std::pair{"", "b:9404"}, {"'broker_label': 'pod', ", "pod-b"}}) {
            Bench bench({}, block);
            bench.scrape("a");
            bench.scrape("b", 1);
            bench.rig.round();
            QCOMPARE(bench.rig.source().readable, Health::Ok);
            QCOMPARE(bench.rig.board().pipelines().rowCount(), 2);
            QCOMPARE(bench.shown(name), "degraded dead_cleaner");
            QCOMPARE(bench.rig.pipeline(name).values["alive_fetchers"], 1);
            QCOMPARE(bench.rig.pipeline(name).values["cleaner_live_rate"], 0.5);
        }
    }

    void aListedBrokerKeepsItsNameAndIsExpected() {
        Bench bench("'brokers': [{'name': 1, 'metrics_url': 'http://a:9404/metrics', 'cleaner_threads': 4}, "
                    "{'name': 2, 'jolokia_url': 'http://b:8778'}, {'name': 3}], ");
        bench.scrape("a");
        bench.scrape("b");
        bench.rig.round();
        QCOMPARE(bench.rig.pipeline("1").values["alive_cleaners"], 4);
        QCOMPARE(bench.rig.pipeline("2").values["alive_cleaners"], 2);
        QCOMPARE(bench.shown("3"), "unknown");
        HW_CONTAINS(bench.rig.source().problem, "broker 3: Prometheus has no broker of that name");
    }

    void aBrokerThatGoesDownOrVanishesIsUnknownAndKeepsItsFinding() {
        Bench bench;
        for (const char* host : {"a", "b", "c"})
            bench.scrape(host, host[0] == 'b' ? 1 : 0);
        bench.rig.round();
        bench.prometheus.scrape(Bench::target("b"), {});
        bench.rig.round();
        QCOMPARE(bench.shown("b:9404"), "unknown dead_cleaner");
        HW_CONTAINS(bench.rig.pipeline("b:9404").note, "up is 0");
        for (const auto& [wait, state] : {std::pair{30min, "unknown"}, {90min, "gone"}}) {
            bench.rig.clock.advance(wait);
            bench.scrape("a");
            bench.rig.round();
            QCOMPARE(bench.shown("a:9404"), "healthy");
            QCOMPARE(bench.shown("b:9404"), "unknown dead_cleaner");
            QCOMPARE(bench.rig.pipeline("c:9404").state, state);
        }
    }

    void aWarningOrTargetsWithoutKafkasMetricsAreSaid() {
        Bench bench;
        bench.prometheus.scrape(Bench::target("z"), "node_load1 3");
        bench.rig.round();
        QCOMPARE(bench.rig.source().readable, Health::Unknown);
        HW_CONTAINS(bench.rig.source().problem, "1 target for {}, but no broker's metrics");
        bench.scrape("a");
        bench.prometheus.warnings = QStringList{"a store is away"};
        bench.rig.round();
        QCOMPARE(bench.rig.source().readable, Health::Warning);
        HW_CONTAINS(bench.rig.source().problem, "a store is away");
    }

    void thePastShowsWhenAThreadDied() {
        Bench bench;
        const Instant died = bench.rig.clock.now() - 25min;
        for (Duration ago = 70min; ago >= 0s; ago -= 30s)
            bench.scrape("a", ago <= 25min ? 1 : 0, ago);
        QVERIFY(bench.rig.until([&] { return bench.rig.trace("a:9404", "alive_cleaners").value(0).value == 2; }));
        const Trace alive = bench.rig.trace("a:9404", "alive_cleaners");
        QVERIFY(alive.first().time < died - 34min);
        QVERIFY(std::chrono::abs(std::ranges::find(alive, 1, &Point::value)->time - died) <= 30s);
    }
};

HW_SUITE(BrokerPrometheusTest)

} // namespace hw::test

#include "broker_prometheus_test.moc"
