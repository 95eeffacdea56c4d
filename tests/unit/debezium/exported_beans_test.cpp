#include "models/systems/debezium/exported_beans.h"
#include "models/systems/debezium/worker_metrics.h"
#include "tests/support/fake_prometheus.h"
#include "tests/unit/debezium/connect_site.h"

namespace hw::test {

/// Connectors that are read through the JMX exporter, or through a Prometheus that scrapes it.
class ExportedBeansTest : public Suite {
    Q_OBJECT

    /// What the exporter would make of the stand-in's connector, with ';' between the lines.
    static QByteArray linesOf(const FakeConnect::Connector& shop, bool withDebeziums = true) {
        QByteArrayList lines{"kafka_connect_start_time_seconds{clientid='connect-one:8083'} 1"};
        const auto add = [&](const QByteArray& series, qint64 value) {
            lines << series + ' ' + QByteArray::number(value);
        };
        const QByteArray task = "{connector='pg',task='0'}";
        add("kafka_connect_source_task_source_record_poll" + task, shop.written + shop.inFlight);
        add("kafka_connect_source_task_source_record_write" + task, shop.written);
        add("kafka_connect_source_task_source_record_active_count" + task, shop.inFlight);
        const QByteArray bean = "{context='streaming',name='shop',plugin='postgres'}";
        if (withDebeziums) {
            add("debezium_metrics_connected" + bean, shop.connected ? 1 : 0);
            add("debezium_metrics_totalnumberofeventsseen" + bean, shop.changes);
            add("debezium_metrics_millisecondssincelastevent" + bean, shop.sinceEventMs);
            add("debezium_metrics_millisecondsbehindsource" + bean, shop.lagMs);
        }
        return lines.join(';');
    }
    static FakeServer::Reply pageOf(QByteArray lines) {
        return {200, lines.replace(';', '\n').replace('\'', '"') + '\n'};
    }

private slots:
    void everyNamingGivesTheSameFigures_data() {
        QTest::addColumn<QByteArray>("lines");
        QTest::newRow("no rules") << QByteArray(
            "debezium_mysql_connector_metrics_Connected{context='streaming',server='shop'} 1.0;"
            "debezium_mysql_connector_metrics_MilliSecondsBehindSource{context='streaming',server='shop'} 80.0;"
            "debezium_mysql_connector_metrics_RowsScanned{context='snapshot',key='a',server='shop'} 7.0;"
            "kafka_connect_app_info_StartTimeMs{id='\\'one:8083\\''} 1.0;"
            "kafka_connect_source_task_metrics_source_record_poll_total{connector='my-pg',task='0'} 12.0;"
            "kafka_connect_source_task_metrics_source_record_poll_rate{connector='my-pg',task='0'} 3.0;"
            "kafka_connect_task_error_metrics_total_records_skipped{connector='my-pg',task='0'} 2.0;"
            "kafka_producer_producer_metrics_response_total{client_id='connector-producer-my-pg-0'} 5.0;"
            "kafka_producer_producer_node_metrics_response_total{client_id='connector-producer-my-pg-0',node_id='1'"
            "} 1.0");
        QTest::newRow("Strimzi's and Debezium's") << QByteArray(
            "debezium_metrics_connected{context='streaming',name='shop',plugin='mysql'} 1.0;"
            "debezium_metrics_millisecondsbehindsource{context='streaming',name='shop',plugin='mysql'} 80.0;"
            "debezium_metrics_rowsscanned{context='snapshot',name='shop',plugin='mysql',table='a'} 7.0;"
            "kafka_connect_start_time_seconds{clientid='connect-one:8083'} 1.0;"
            "kafka_connect_source_task_source_record_poll{connector='my-pg',task='0'} 12.0;"
            "kafka_connect_task_error_total_records_skipped{connector='my-pg',task='0'} 2.0;"
            "kafka_producer_response{clientid='connector-producer-my-pg-0'} 5.0;"
            "kafka_producer_node_response{clientid='connector-producer-my-pg-0',nodeid='1'} 1.0");
    }
    void everyNamingGivesTheSameFigures() {
        QFETCH(QByteArray, lines);
        const debezium::JmxReading reading = debezium::beansInExposition(pageOf(lines).body).value();
        const debezium::StreamingMetrics shop = debezium::streamingMetricsIn(reading.debeziumBeans).value("shop");
        QVERIFY(shop.connected == true && shop.readsBinlog && shop.lag == 80ms && shop.snapshotRows == 7);
        const debezium::WorkerMetrics worker = debezium::workerMetricsIn(reading.connectBeans);
        QCOMPARE(worker.workerIds, QSet<QString>{"one:8083"});
        const debezium::TaskMetrics task = worker.tasks["my-pg"]["0"];
        QVERIFY(task.polled == 12 && task.failed == 2 && task.responses == 5);
    }

    void aRecentMaximumIsNotTakenForRecordsInFlight() {
        const auto inFlight = [](const QByteArray& lines) {
            const QByteArray page = pageOf(QByteArray(lines)
                                               .replace("@", "kafka_connect_source_task_source_record_")
                                               .replace("#", "connector='pg',task='0'"))
                                        .body;
            return debezium::workerMetricsIn(debezium::beansInExposition(page)->connectBeans)
                .tasks["pg"]["0"]
                .inFlight;
        };
        QCOMPARE(inFlight("@poll{#} 90;@write{#} 10;@active_count{_objectname='a<>source-record-active-count',#} 2;"
                          "@active_count{_objectname='a<>source-record-active-count-max',#} 7"),
                 2);
        QCOMPARE(inFlight("@poll{#} 10;@write{#} 10;@active_count{#} 7"), 0);
    }

    void aBrokersExporterIsNoWorkers() {
        HW_CONTAINS(debezium::beansInExposition("kafka_server_replicamanager_leadercount 3\n").error().message,
                    "none of Kafka Connect's");
    }

    void beansThatTheRulesLeaveOutAreABlindSpotAndBeansThatGoAreAStall() {
        ConnectSite site;
        FakeServer exporter;
        bool exported = false;
        exporter.answer = [&](const auto&) { return pageOf(linesOf(site.shop(), exported)); };
        site.watch("'connect_url': '%1', 'metrics_url': '" + exporter.url() + "'");
        site.play(10min);
        QCOMPARE(site.opened, QStringList{"pipeline.unknown"});
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "Add a rule for debezium.*");
        QCOMPARE(exporter.requests.last().path(), "/metrics");

        exported = true;
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
        exported = false;
        site.play(4min);
        QCOMPARE(site.verdict(), "stalled stalled");
    }

    void debeziumServerIsJudgedFromItsOwnBeans() {
        ConnectSite site;
        FakeServer exporter;
        exporter.answer = [&](const auto&) { return pageOf(linesOf(site.shop()).split(';').mid(4).join(';')); };
        site.watch("'metrics_url': '" + exporter.url() + "'");
        site.play(2min, site.busy());
        QCOMPARE(site.rig.pipeline("shop").health, Health::Ok);
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '),
                    "Whether Kafka takes its records is not checked");
        site.shop().connected = false;
        site.play(4min);
        QCOMPARE(site.verdict(), "stalled stalled");
        site.shop().connected = true;
        site.play(2min, site.busy());
        QCOMPARE(site.verdict(), "running");
        exporter.answer = [](const auto&) { return pageOf("jvm_threads_current 9"); };
        site.play(2min);
        QCOMPARE(site.rig.source().readable, Health::Ok);
        QVERIFY(site.rig.pipeline("shop").health != Health::Ok);
    }

    void aSlowScrapeIsNoStallAndAStallIsStillSeen() {
        ConnectSite site;
        FakePrometheus prometheus(site.rig.clock);
        int polls = 0;
        const auto scrapeEachMinute = [&] {
            if (polls++ % 6 == 0)
                prometheus.scrape({{"job", "connect"}, {"instance", "one:9404"}}, linesOf(site.shop()));
        };
        site.shop().inFlight = 40;
        site.watch("'connect_url': '%1', 'prometheus': {'url': '" + prometheus.url() + "'}",
                   "{'stalled_after': '30s', 'open_after': '10s'}");
        const ConnectSite::Step busy = site.busy();
        const auto work = [&] {
            busy();
            scrapeEachMinute();
        };
        site.play(2min, work);
        site.play(10min, work);
        QCOMPARE(site.states.join(' '), "streaming");
        QCOMPARE(site.opened, QStringList());

        const Instant stopped = site.rig.clock.now();
        site.play(3min, scrapeEachMinute);
        QCOMPARE(site.verdict(), "stalled stalled");
        QVERIFY(site.rig.pipeline("shop").transit.completeUpTo <= stopped);
    }

    void aPrometheusThatHasStoppedScrapingLeavesNoGreen() {
        ConnectSite site;
        FakePrometheus prometheus(site.rig.clock);
        site.watch("'prometheus': {'url': '" + prometheus.url() + "'}");
        const ConnectSite::Step busy = site.busy();
        site.play(2min, [&] {
            busy();
            prometheus.scrape({{"job", "connect"}, {"instance", "one:9404"}}, linesOf(site.shop()));
        });
        QCOMPARE(site.rig.pipeline("shop").health, Health::Ok);
        site.play(1min);
        QCOMPARE(site.rig.pipeline("shop").health, Health::Unknown);
    }
};

HW_SUITE(ExportedBeansTest)

} // namespace hw::test

#include "exported_beans_test.moc"
