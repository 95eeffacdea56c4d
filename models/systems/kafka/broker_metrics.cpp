#include "models/systems/kafka/broker_metrics.h"

#include "models/clients/jolokia/jolokia.h"
#include "models/clients/prometheus/metric_sieve.h"
#include "models/clients/prometheus/prometheus_text.h"

#include <QRegularExpression>
#include <QSet>

#include <array>
#include <cmath>

namespace hw::kafka {
namespace {

constexpr std::array<std::string_view, 8> wantedPrefixes{
    "kafka_log_LogCleaner", "kafka_log_logcleaner",  "kafka_log_log_cleaner", "kafka_log_LogManager",
    "kafka_log_logmanager", "kafka_log_log_manager", "kafka_server_",         "kafka_controller_"};
/// Most of a broker's lines are these, one for each topic or partition.
constexpr std::array<std::string_view, 6> bulkPrefixes{
    "kafka_server_brokertopicmetrics", "kafka_server_BrokerTopicMetrics", "kafka_server_broker_topic_metrics",
    "kafka_server_fetcherlagmetrics",  "kafka_server_FetcherLagMetrics",  "kafka_server_fetcher_lag_metrics"};

/// A name without case or punctuation, which is all that the exporter's rule sets agree on.
QString plainName(QString name) {
    return name.removeIf([](QChar each) { return !each.isLetterOrNumber(); }).toLower();
}

/// Gathers gauges by their bean's type and name.
class GaugeCollector {
public:
    /// Returns whether it is one of those that are read.
    bool add(const QString& typeAndName, double value) {
        struct Known {
            const char* ending = nullptr;
            const char* gauge = nullptr;
            double scale = 1;
        };
        using M = BrokerMetrics;
        static constexpr std::array known{Known{"replicafetchermanagerdeadthreadcount", M::deadFetchers},
                                          Known{"logcleanerdeadthreadcount", M::deadCleaners},
                                          Known{"alivefetcherthreadcount", M::aliveFetchers},
                                          Known{"logcleanerthreadcount", M::aliveCleaners},
                                          Known{"logcleanercurrentlivethreadrate", M::cleanerLiveRate},
                                          Known{"replicafetchermanagerfailedpartitionscount", M::failedPartitions},
                                          Known{"replicafetchermanagermaxlag", M::maxLag},
                                          Known{"logcleanermanagertimesincelastrunms", M::secondsSinceClean, 0.001},
                                          Known{"uncleanablepartitionscount", M::uncleanablePartitions},
                                          Known{"uncleanablebytes", M::uncleanableBytes},
                                          Known{"logcleanermanagermaxdirtypercent", M::dirtyPercent},
                                          Known{"replicamanagerunderreplicatedpartitions", M::underReplicated},
                                          Known{"replicamanagerunderminisrpartitioncount", M::underMinInSync},
                                          Known{"kafkacontrollerofflinepartitionscount", M::offlinePartitions},
                                          Known{"logmanagerofflinelogdirectorycount", M::offlineLogDirectories}};
        const QString plain = plainName(typeAndName);
        m_sawKafka = true;
        // The threads that move replicas between disks have gauges of the same names.
        if (!std::isfinite(value) || value < 0 || value > 1e18 || plain.contains("alterlogdirs"))
            return false;
        for (const Known& each : known) {
            if (!plain.endsWith(QLatin1String(each.ending)))
                continue;
            // A gauge with one bean for each log directory is their sum.
            m_metrics.gauges[each.gauge] += value * each.scale;
            return true;
        }
        return false;
    }

    /// The official and Strimzi rules put the thread's name into a label's name, with underscores.
    void addFetcher(const QString& labels) {
        static const QRegularExpression thread(R"(ReplicaFetcherThread[-_](\d+)[-_](\d+))",
                                               QRegularExpression::CaseInsensitiveOption);
        if (const auto match = thread.match(labels); match.hasMatch())
            m_fetchers << match.captured(1) + '-' + match.captured(2);
    }

    Result<BrokerMetrics> finish() {
        if (!m_sawKafka)
            return badReply(
                "has no Kafka metrics: check that the agent runs in the broker, and that the broker has started");
        m_metrics.fetchersEverRun = m_fetchers.size();
        return m_metrics;
    }

private:
    BrokerMetrics m_metrics;
    QSet<QString> m_fetchers;
    bool m_sawKafka = false;
};

QString fromView(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

} // namespace

QList<jolokia::Query> BrokerMetrics::queries() {
    QList<jolokia::Query> list{{"kafka.server:type=FetcherStats,name=RequestsPerSec,*", {"Count"}}};
    for (const char* pattern : {"kafka.*:type=LogCleaner*,*", "kafka.server:type=ReplicaFetcherManager,*",
                                "kafka.*:name=AliveFetcherThreadCount,*", "kafka.*:name=log-cleaner-*,*",
                                "kafka.server:type=ReplicaManager,name=Under*,*",
                                "kafka.controller:type=KafkaController,name=OfflinePartitionsCount,*",
                                "kafka.*:type=LogManager,name=OfflineLogDirectoryCount,*"})
        list << jolokia::Query{pattern, {"Value"}};
    return list;
}

Result<BrokerMetrics> BrokerMetrics::fromBeans(const jolokia::Beans& beans) {
    GaugeCollector collector;
    // Two patterns can match one bean.
    QSet<QString> seen;
    for (const auto& matches : beans) {
        for (const jolokia::Bean& bean : matches) {
            const QString name = bean.domain + bean.keys.values().join(',');
            if (bean.keys["type"] == "FetcherStats")
                collector.addFetcher(bean.keys["clientId"]);
            else if (!seen.contains(name))
                collector.add(bean.keys["type"] + bean.keys["name"], bean.attributes["Value"].toDouble(qQNaN()));
            seen << name;
        }
    }
    return collector.finish();
}

QString BrokerMetrics::exporterNames() {
    return "(?i)kafka_(log_log_?(cleaner|manager).*|"
           "controller_kafka_?controller(_offline_?partitions_?count.*|_value)?|"
           "server_(replica_?fetcher_?manager.*|fetcher_?stats_(requests.*|count)|.*alive_?fetcher_?thread_?count.*"
           "|"
           "replica_?manager(_(total_)?under_?(replicated_?partitions|min_?isr).*|_value)?))";
}

Sieve BrokerMetrics::exporterSieve() {
    return metricSieve(wantedPrefixes, bulkPrefixes);
}

Result<BrokerMetrics> BrokerMetrics::fromExporter(const QByteArray& text) {
    // Some rules add the attribute, the fetchers' client id or the word "total" to a bean's type and name.
    static const QRegularExpression addition("_total(?=_)|(_replica)?(_value)?$",
                                             QRegularExpression::CaseInsensitiveOption);
    GaugeCollector collector;
    const auto scanned = scanMetrics(text, wantedPrefixes, [&](const MetricLine& line) {
        if (std::ranges::any_of(bulkPrefixes,
                                [&](std::string_view prefix) { return line.name.starts_with(prefix); }))
            return;
        const QString name = plainName(fromView(line.name).remove(addition));
        if (name.contains("fetcherstats"))
            collector.addFetcher(fromView(line.labels));
        else if (!collector.add(name, line.value))
            collector.add(name + line.label("name"), line.value);
    });
    return scanned.and_then([&] { return collector.finish(); });
}

} // namespace hw::kafka
