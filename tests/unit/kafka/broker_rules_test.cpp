#include "models/systems/kafka/broker_tracker.h"
#include "tests/support/fake_server.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace hw::test {

class BrokerRulesTest : public Suite {
    Q_OBJECT

    struct Bench {
        Rig rig;
        FakeServer exporter;

        explicit Bench(const QString& more = {}) {
            rig.watch({object("{'name': 'k', 'type': 'kafka', " + more +
                              "'brokers': [{'name': 1, 'metrics_url': '" + exporter.url() + "'}]}")});
        }
        /// Lines with ';' between them, less the `kafka_` prefix. Gives the state and the open rules.
        QString poll(const QByteArray& lines, Duration step = 5s) {
            exporter.answer =
                [text = QByteArray("kafka_").append(lines + '\n').replace(';', "\nkafka_").replace('\'', '"')](
                    const auto&) { return FakeServer::Reply{200, text}; };
            rig.round(step);
            return (rig.pipeline("1").state + ' ' + rig.rules("1")).trimmed();
        }
        QJsonValue value(const char* name) { return rig.pipeline("1").values.value(name); }
    };

    const QByteArray fine =
        "server_replicafetchermanager_deadthreadcount{clientId='Replica',} 0;log_logcleaner_deadthreadcount 0";

private slots:
    void aDeathIsPlacedBetweenTwoPolls() {
        Bench bench;
        QCOMPARE(bench.poll(fine + ";server_replicaalterlogdirsmanager_deadthreadcount 4"), "healthy");
        QCOMPARE(bench.value("alive_fetchers"), 0);
        QVERIFY(bench.value("cleaner_live_rate").isNull());
        QCOMPARE(bench.poll(QByteArray(fine).replace("} 0", "} 1")), "degraded dead_fetcher");
        HW_CONTAINS(bench.rig.finding("1", "dead_fetcher").evidence,
                    "between the polls at 14:13:25 and 14:13:30 UTC");
        QCOMPARE(bench.poll(fine), "healthy");
    }

    void aMetricThatIsAbsentOrHasVanishedIsUnknown() {
        Bench bench;
        QCOMPARE(bench.poll("server_replicamanager_underreplicatedpartitions 0"), "unknown");
        HW_CONTAINS(bench.rig.pipeline("1").nextStep, "exporter's rules");
        QVERIFY(bench.value("dead_cleaners").isNull());
        QCOMPARE(bench.poll(fine.chopped(1) + '1'), "degraded dead_cleaner");
        QCOMPARE(bench.poll(fine.split(';').first()), "unknown dead_cleaner");
        HW_CONTAINS(bench.rig.pipeline("1").note, "vanished");
        QCOMPARE(Bench("'cleaner_threads': 0, ").poll(fine.split(';').first()), "healthy");
    }

    void cleanerMetricsThatStayAwayEndInAFinding() {
        Bench bench;
        QCOMPARE(bench.poll(fine), "healthy");
        QVERIFY(!bench.rig.pipeline("1").evidence.isEmpty());
        QCOMPARE(bench.poll(fine.split(';').first()), "unknown");
        QCOMPARE(bench.poll(fine.split(';').first(), 1min), "unknown unknown");
        HW_CONTAINS(bench.rig.finding("1", "unknown").evidence, "cleaner metrics have vanished");
        HW_CONTAINS(bench.rig.finding("1", "unknown").nextStep, "restart it");
    }

    void aControllerIsHealthyWithoutThreadsButABrokerThatLosesThemIsNot() {
        const QByteArray offline = "controller_kafkacontroller_offlinepartitionscount 0";
        Bench bench;
        bench.poll(offline);
        QCOMPARE(bench.poll(offline, 5min), "healthy");
        QCOMPARE(bench.poll(fine + ';' + offline), "healthy");
        QCOMPARE(bench.poll(offline), "unknown");
    }

    void whatTheExporterLeavesOutIsABlindSpot() {
        Bench bench;
        QCOMPARE(bench.poll(fine), "healthy");
        HW_CONTAINS(bench.rig.pipeline("1").blindSpots.join(' '), "Add UnderReplicatedPartitions");
        HW_CONTAINS(bench.rig.pipeline("1").blindSpots.join(' '), "Offline partitions cannot be seen");
        bench.poll(fine +
                   ";server_replicamanager_underreplicatedpartitions 0;"
                   "server_replicamanager_underminisrpartitioncount 0;"
                   "server_replicafetchermanager_failedpartitionscount 0;"
                   "log_logmanager_offlinelogdirectorycount 0;log_logcleanermanager_time_since_last_run_ms 9;"
                   "log_logcleanermanager_uncleanable_partitions_count 0;"
                   "controller_kafkacontroller_offlinepartitionscount 0");
        QCOMPARE(bench.rig.pipeline("1").blindSpots, QStringList());
    }

    void underReplicationIsCriticalOnceWritesAreRefused() {
        Bench bench;
        const QByteArray lacking = fine + ";server_replicamanager_underreplicatedpartitions 3";
        bench.poll(lacking);
        bench.poll(lacking, 1min);
        HW_CONTAINS(bench.rig.finding("1", "under_replicated").evidence, "cannot tell whether writes are refused");
        bench.poll(lacking + ";server_replicamanager_underminisrpartitioncount 0");
        QCOMPARE(bench.rig.finding("1", "under_replicated").severity, Health::Warning);
        bench.poll(lacking + ";server_replicamanager_underminisrpartitioncount 2");
        QCOMPARE(bench.rig.finding("1", "under_replicated").severity, Health::Critical);
    }

    void refusedWritesAreAFindingThoughNoReplicaIsMissing() {
        Bench bench;
        const QByteArray refusing = fine + ";server_replicamanager_underreplicatedpartitions 0" +
                                    ";server_replicamanager_underminisrpartitioncount ";
        bench.poll(refusing + '1');
        bench.poll(refusing + '1', 1min);
        QCOMPARE(bench.rig.finding("1", "under_replicated").severity, Health::Critical);
        HW_CONTAINS(bench.rig.finding("1", "under_replicated").nextStep, "reassignment");
        for (int poll = 0; poll < 3; ++poll)
            bench.poll(fine + ";server_replicamanager_underreplicatedpartitions 0", 1min);
        QCOMPARE(bench.rig.rules("1"), "under_replicated");
        HW_CONTAINS(bench.rig.pipeline("1").blindSpots.join(' '), "UnderMinIsrPartitionCount");
        for (int poll = 0; poll < 3; ++poll)
            bench.poll(refusing + '0', 1min);
        QCOMPARE(bench.rig.rules("1"), "");
    }

    void aBrokerThatFailsEveryFifthRequestStillGetsItsFinding() {
        Bench bench;
        for (int poll = 1; poll <= 15; ++poll) {
            if (poll % 5 != 0) {
                bench.poll(fine + ";controller_kafkacontroller_offlinepartitionscount 3");
                continue;
            }
            bench.exporter.answer = [](const auto&) { return FakeServer::Reply{503, "busy"}; };
            bench.rig.round();
        }
        QCOMPARE(bench.rig.rules("1"), "offline_partitions");
    }

    void aBrokerThatIsUnreadOrOffTheListIsNeverSaidToHaveRecovered() {
        using namespace kafka;
        const BrokerReading dead{"1", {}, BrokerMetrics{{{"dead_fetchers", 1}, {"dead_cleaners", 0}}}};
        const BrokerReading other{"2", {}, BrokerMetrics{{{"dead_fetchers", 0}, {"dead_cleaners", 0}}}};
        const BrokerReading unread{"1", {}, fail(Failure::Kind::Unreachable, "connection refused")};
        Tracker tracker({});
        tracker.track({{dead, other}}, fromUnixMs(1000));

        const Update hidden = tracker.track({{unread, other}}, fromUnixMs(2000));
        QCOMPARE(std::ranges::count(hidden.conditions, "1", &Condition::pipeline), 0);
        QCOMPARE(hidden.unread.size(), 1);
        QCOMPARE(hidden.unread[0].summary, "Broker 1 cannot be read");
        QCOMPARE(hidden.unread[0].pipelines, QStringList{"1"});

        const Update removed = tracker.track({{other}}, fromUnixMs(3000));
        QCOMPARE(std::ranges::count(removed.conditions, "1", &Condition::pipeline), 0);
        QCOMPARE(removed.health, Health::Ok);
    }

    void aGaugeIsFoundUnderEachWayOfNamingIt_data() {
        QTest::addColumn<QString>("series");
        QTest::addColumn<QString>("gauge");
        for (const char* series : {R"(kafka_server_replicafetchermanager_value{name="DeadThreadCount"})",
                                   R"(kafka_server_ReplicaFetcherManager_Value{name="DeadThreadCount"})",
                                   R"(kafka_server_replica_fetcher_manager_value{name="DeadThreadCount"})",
                                   R"(kafka_server_replicafetchermanager{name="DeadThreadCount"})",
                                   R"(kafka_server_ReplicaFetcherManager_DeadThreadCount{name="main"})",
                                   "kafka_server_replica_fetcher_manager_deadthreadcount_value",
                                   "kafka_server_replica_fetcher_manager_DeadThreadCount_Replica"})
            QTest::newRow(series) << series << "dead_fetchers";
        QTest::newRow("cleaner") << R"(kafka_log_logcleaner_value{name="DeadThreadCount"})" << "dead_cleaners";
        QTest::newRow("snake") << "kafka_log_log_cleaner_dead_thread_count" << "dead_cleaners";
        QTest::newRow("total") << "kafka_server_replicamanager_total_underreplicatedpartitions_value"
                               << "under_replicated_partitions";
        QTest::newRow("controller") << R"(kafka_controller_kafkacontroller_value{name="OfflinePartitionsCount"})"
                                    << "offline_partitions";
    }
    void aGaugeIsFoundUnderEachWayOfNamingIt() {
        QFETCH(QString, series);
        QFETCH(QString, gauge);
        const auto metrics = kafka::BrokerMetrics::fromExporter(series.toLatin1() + " 1\n").value();
        QCOMPARE(metrics.gauges, (QHash<QString, double>{{gauge, 1}}));
        const QRegularExpression askedFor(
            QRegularExpression::anchoredPattern(kafka::BrokerMetrics::exporterNames()));
        QVERIFY(series.section('{', 0, 0).contains(askedFor));
    }

    void theDraftsGaugesAreUsedWhereABrokerHasThem() {
        Bench bench;
        QCOMPARE(bench.poll("server_ReplicaManager_Value{name='AliveFetcherThreadCount'} "
                            "3;log_LogCleaner_Value{name='log-cleaner-thread-count'} 3;"
                            "log_LogCleaner_Value{name='log-cleaner-current-live-thread-rate'} 0.75"),
                 "degraded dead_cleaner");
        QCOMPARE(bench.value("alive_fetchers"), 3);
        QCOMPARE(bench.value("dead_cleaners"), 1);
        QCOMPARE(bench.value("derived"), QJsonArray({"dead_fetchers", "dead_cleaners"}));
    }

    void consequencesRaiseFindingsAndABlipDoesNot() {
        Bench bench;
        const QByteArray failed = fine + ";server_replicafetchermanager_failedpartitionscount ";
        QCOMPARE(bench.poll(failed + '2'), "healthy");
        QCOMPARE(bench.poll(failed + '0'), "healthy");
        bench.poll(failed + '2');
        QCOMPARE(bench.poll(failed + '2', 1min), "degraded failed_partitions");
        Bench cleaning;
        QCOMPARE(cleaning.poll(fine +
                               ";log_logcleanermanager_time_since_last_run_ms "
                               "700000;log_logcleanermanager_uncleanable_partitions_count{logDirectory='a'} 1;"
                               "log_logcleanermanager_uncleanable_partitions_count{logDirectory='b'} 2"),
                 "degraded cleaner_not_running uncleanable_partitions");
        QCOMPARE(cleaning.value("uncleanable_partitions"), 3);
    }

    void aFetcherIsCountedOnceUnderEveryRuleSet() {
        for (const QByteArray line :
             {R"(kafka_server_FetcherStats_Count{clientId="ReplicaFetcherThread-0-2",name="RequestsPerSec"} 9)",
              R"(kafka_server_fetcherstats_requests_total{clientId_ReplicaFetcherThread_0_2_brokerHost="b",} 9)",
              R"(kafka_server_fetcherstats_requestspersec{clientid="ReplicaFetcherThread-0-2"} 9)",
              R"(kafka_server_fetcher_stats_count{client_id="ReplicaFetcherThread-0-2"} 9)"}) {
            const QByteArray text = line + '\n' + line + "\nkafka_log_logcleaner_deadthreadcount 0\n";
            QCOMPARE(kafka::BrokerMetrics::fromExporter(text).value().fetchersEverRun, 1);
        }
    }

    void theDialogsListKeepsWhatItDoesNotShow() {
        const Field field = kafka::brokersField();
        const QJsonValue before =
            object("{'b': [{'name': '1', 'jolokia_url': 'http://u:p@a/jolokia', 'cleaner_threads': 4}]}")
                .value("b");
        QCOMPARE(field.toText(before), "1=http://a/jolokia");
        QCOMPARE(field.fromText("1=http://a/jolokia, u:p@b:9404/metrics", before).toArray(),
                 QJsonArray({before[0], object("{'name': '2', 'metrics_url': 'http://b:9404/metrics'}")}));
    }
};

HW_SUITE(BrokerRulesTest)

} // namespace hw::test

#include "broker_rules_test.moc"
