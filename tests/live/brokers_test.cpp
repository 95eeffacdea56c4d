#include "models/systems/kafka/kafka_models.h"
#include "tests/live/lab.h"
#include "tests/support/rig.h"

namespace hw::test {

/// Two real brokers, whose threads are really killed, read through Jolokia, the exporter and a real Prometheus.
class BrokersTest : public Suite {
    Q_OBJECT

    std::unique_ptr<Lab> lab;
    Rig rig{true};
    const QStringList sources{"jolokia", "metrics"};

    QString shown(const QString& source, const QString& broker) {
        const PipelineSummary summary = *rig.board().pipelines().find(source, broker)->summary;
        QString text = summary.state;
        for (const char* name :
             {"alive_fetchers", "dead_fetchers", "alive_cleaners", "dead_cleaners", "cleaner_live_rate"})
            text += ' ' + summary.values[name].toVariant().toString();
        return text;
    }
    bool showsOnBoth(const QString& broker, const QString& expected) {
        return std::ranges::all_of(sources,
                                   [&](const QString& source) { return shown(source, broker) == expected; });
    }
    /// All that is said of a broker, less the two figures that move between one scrape and the next.
    QString verdict(const QString& source, const QString& broker) {
        const auto* row = rig.board().models<kafka::KafkaModels>("kafka").brokers.find(source, broker);
        if (!row)
            return "absent";
        QStringList parts{row->summary->state};
        for (auto figure = row->detail->figures.begin(); figure != row->detail->figures.end(); ++figure) {
            const bool moves = figure.key() == "seconds_since_clean" || figure.key() == "max_lag";
            parts << figure.key() + (moves ? "" : '=' + QString::number(*figure));
        }
        for (const Finding& finding : rig.board().openFindings(source, broker))
            parts << finding.rule + ' ' + finding.diagnosis.summary;
        parts.sort();
        return parts.join(", ");
    }
    void expectPrometheusToAgree() {
        for (const char* broker : {"1", "2"}) {
            rig.until([&] { return verdict("prometheus", broker) == verdict("metrics", broker); });
            if (verdict("prometheus", broker) != verdict("metrics", broker))
                qInfo() << "The Prometheus source says:" << rig.board().source("prometheus")->problem;
            QCOMPARE(verdict("prometheus", broker), verdict("metrics", broker));
        }
    }
    void killAndExpectWithinTwoPolls(const char* thread, const QString& expected) {
        const Instant lastAlive = rig.clock.now();
        lab->command("kill-thread", {thread});
        rig.round();
        QTest::qWait(1000);
        rig.round();
        for (const QString& source : sources) {
            QCOMPARE(shown(source, "2"), expected);
            const QList<FindingRow> findings = rig.board().openFindings(source, "2");
            QVERIFY(std::ranges::count(findings, QString("broker.dead_") + thread, &Finding::rule) == 1);
            const kafka::Death death =
                rig.board().models<kafka::KafkaModels>("kafka").brokers.find(source, "2")->detail->deaths.last();
            QVERIFY(death.after && death.before > lastAlive);
        }
        expectPrometheusToAgree();
    }

private slots:
    void initTestCase() {
        lab = std::make_unique<Lab>(QStringList{"brokers", "prometheus"});
        QJsonArray list;
        for (const QString& way : sources)
            list << QJsonObject{
                {"name", way},
                {"type", "kafka"},
                {"cleaner_threads", 1},
                {"timeout", "30s"},
                {"brokers", QJsonArray{QJsonObject{{"name", "1"}, {way + "_url", lab->value("kafka-" + way)}},
                                       QJsonObject{{"name", "2"},
                                                   {way + "_url", lab->value("kafka-2-" + way)},
                                                   {"cleaner_threads", 2}}}}};
        QJsonObject indirect = list.last().toObject();
        indirect["name"] = "prometheus";
        // Prometheus drops `site` from every series but `up`.
        indirect["prometheus"] =
            QJsonObject{{"url", lab->value("prometheus")}, {"selector", "{job=\"kafka\", site=\"lab\"}"}};
        rig.watch(list << indirect);
    }
    void cleanupTestCase() { lab.reset(); }

    void aLeaderWithNoFetchersAndItsFollowerAreHealthy() {
        rig.until([&] { return showsOnBoth("2", "healthy 1 0 2 0 1"); });
        for (const QString& source : sources) {
            QCOMPARE(shown(source, "2"), "healthy 1 0 2 0 1");
            QCOMPARE(shown(source, "1"), "healthy 0 0 1 0 1");
            // Every figure that the page charts or a rule judges is there on a real broker.
            QCOMPARE(
                rig.board().models<kafka::KafkaModels>("kafka").brokers.find(source, "1")->detail->figures.size(),
                15);
            const PipelineSummary summary = *rig.board().pipelines().find(source, "1")->summary;
            QCOMPARE(summary.health, Health::Ok);
            QCOMPARE(summary.blindSpots, QStringList());
        }
        expectPrometheusToAgree();
    }

    void aCleanerIsKilled() { killAndExpectWithinTwoPolls("cleaner", "degraded 1 0 1 1 0.5"); }
    void aFetcherIsKilled() { killAndExpectWithinTwoPolls("fetcher", "degraded 0 1 1 1 0.5"); }

    void theRecordStaysAfterARestart() {
        lab->command("kill", {"kafka-2"});
        rig.round();
        QCOMPARE(rig.source().readable, Health::Warning);
        QVERIFY(showsOnBoth("1", "healthy 0 0 1 0 1"));
        QCOMPARE(rig.board().openFindings("jolokia", "2").size(), 2);
        expectPrometheusToAgree();
        lab->command("up", {"kafka-2"});
        QVERIFY(rig.until([&] { return showsOnBoth("2", "healthy 1 0 2 0 1"); }));
        QVERIFY(rig.board().openFindings("jolokia", "2").isEmpty());
        const auto deaths =
            rig.board().models<kafka::KafkaModels>("kafka").brokers.find("metrics", "2")->detail->deaths;
        QVERIFY(deaths.size() == 2 && deaths[0].cleared && deaths[1].cleared);
    }
};

HW_SUITE(BrokersTest)

} // namespace hw::test

#include "brokers_test.moc"
