#include "app/demo/cluster_story.h"

#include "app/demo/flow_story.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <cmath>

namespace hw::demo {
namespace {

using Seconds = StandIn::Seconds;

constexpr Seconds stallBegins = brokerFails;
constexpr Seconds stallEnds = brokerReturns;
constexpr Seconds scanBegins = -2500;
constexpr Seconds scanEnds = 2400;

struct Feed {
    const char* id;
    const char* table;
    const char* sink;
    std::array<int, 3> ranges;
    double messagesPerNode;
};

constexpr std::array<Feed, 4> feeds{
    {{"1053639803034894337", "orders", "kafka://broker-1:9092?sasl_password=redacted", {78, 82, 80}, 820},
     {"1053639803034894401", "rides", "kafka://broker-1:9092", {32, 34, 30}, 280},
     {"1053639803034894465", "vehicles", "gs://exports?AUTH=implicit", {4, 4, 4}, 12},
     {"1053639803034894529", "archive", "s3://archive?AUTH=implicit", {280, 275, 282}, 1400}}};

bool isOrders(const Feed& feed) {
    return &feed == &feeds.front();
}
bool isStuck(const Feed& feed, Seconds now) {
    return isOrders(feed) && now > stallBegins + 20 && now < stallEnds;
}
bool isScanning(const Feed& feed, Seconds now) {
    return &feed == &feeds.back() && now < scanEnds;
}
bool exists(const Feed& feed, Seconds now) {
    return &feed != &feeds.back() || now >= scanBegins;
}

/// A checkpoint every 30 s, a few seconds behind.
Seconds highWaterOf(const Feed& feed, Seconds now) {
    const double phase = feed.ranges[1] % 13;
    const Seconds checkpoint = std::floor((now + phase) / 30) * 30 - phase;
    const Seconds reachable = isOrders(feed) ? stallBegins + 7 * std::max(0.0, checkpoint - stallEnds) : checkpoint;
    return std::min(checkpoint - 3.4, reachable) + 0.001 * feed.ranges[0];
}

int laggingRanges(const Feed& feed, int node, Seconds now) {
    const double lag = now - highWaterOf(feed, now);
    const double lagging = std::floor((lag - 180) / 60) * (node + 4) / 3;
    return static_cast<int>(std::clamp<double>(lagging, 0, 25 + node));
}

/// Writes one node's metrics, with a row for each feed's label and the aggregate row above them.
class Exposition {
public:
    Exposition(int node, Seconds now) : m_node("node_id=\"" + QByteArray::number(node) + '"'), m_now(now) {}

    void plain(const QByteArray& name, const char* type, double value) {
        m_text += "# TYPE " + name + ' ' + type + '\n';
        line(name, {}, value);
    }
    void line(const QByteArray& name, const QByteArray& labels, double value) {
        m_text += name + '{' + m_node + labels + "} " + QByteArray::number(value, 'g', 16) + '\n';
    }
    /// `valueOf` gives a list of values for a feed: one, or a histogram's. `bound` names each bucket.
    void family(const QByteArray& name, const char* type, bool summed, const auto& valuesOf,
                const QList<QByteArray>& bounds = {{}}) {
        m_text += "# TYPE changefeed_" + name + ' ' + type + '\n';
        const QByteArray series = "changefeed_" + name + (bounds.size() > 1 ? "_bucket" : "");
        QList<double> all(bounds.size());
        for (const Feed& feed : feeds) {
            const QList<double> values = exists(feed, m_now) ? valuesOf(feed) : QList<double>();
            for (qsizetype at = 0; at < values.size(); ++at) {
                line(series, ",scope=\"" + QByteArray(feed.table) + '"' + bounds[at], values[at]);
                all[at] += values[at];
            }
        }
        for (qsizetype at = 0; summed && at < bounds.size(); ++at)
            line(series, bounds[at], all[at]);
    }
    const QByteArray& text() const { return m_text; }

private:
    QByteArray m_node;
    Seconds m_now;
    QByteArray m_text;
};

} // namespace

QJsonArray ClusterStory::jobs(Seconds now) const {
    QJsonArray list;
    for (const Feed& feed : feeds) {
        if (!exists(feed, now))
            continue;
        const QString highWater =
            isScanning(feed, now) ? "" : QString::number(unixMs(at(highWaterOf(feed, now)))) + "323000.0000000000";
        const char* retry = "transient error: LEADER_NOT_AVAILABLE: There is no leader for this topic-partition as "
                            "we are in the middle of a leadership election.";
        list << QJsonObject{
            {"id", feed.id},
            {"type", "CHANGEFEED"},
            {"username", "cdc"},
            {"status", "running"},
            {"description",
             QString(
                 "CREATE CHANGEFEED FOR TABLE %1 INTO '%2' WITH OPTIONS (metrics_label = '%1', resolved, updated)")
                 .arg(feed.table, feed.sink)},
            {"runningStatus", isStuck(feed, now) ? retry : ""},
            {"error", ""},
            {"created", rfc3339(at(&feed == &feeds.back() ? scanBegins : -12 * 86400))},
            {"highwaterDecimal", highWater}};
    }
    return list;
}

QJsonArray ClusterStory::sqlRows(const QString& sql, Seconds now) const {
    if (sql.contains("ZONE CONFIGURATION"))
        return {QJsonObject{{"raw_config_sql",
                             "ALTER RANGE default CONFIGURE ZONE USING gc.ttlseconds = 14400, num_replicas = 3"}}};
    if (sql.contains("CLUSTER SETTING"))
        return {QJsonObject{{"changefeed.protect_timestamp.max_age", "96:00:00"}}};
    QJsonArray rows;
    for (const auto& job : jobs(now)) {
        const QString table = job.toObject()["description"].toString().section(' ', 4, 4);
        rows << QJsonObject{{"id", job.toObject()["id"]},
                            {"status", "running"},
                            {"full_table_names", QJsonArray{"shop.public." + table}},
                            {"topics", table}};
    }
    return rows;
}

QByteArray ClusterStory::metrics(int node, Seconds now) {
    Counts& counts = m_counts.at(node - 1);
    const double elapsed = std::max(0.0, now - std::exchange(counts.upTo, now));
    Exposition out(node, now);
    const auto gauge = [&](const char* name, bool summed, const auto& value) {
        out.family(name, "gauge", summed,
                   [&](const Feed& feed) { return QList<double>{static_cast<double>(value(feed))}; });
    };
    const auto messages = [&](const Feed& feed) {
        const double wave = 1 + 0.12 * std::sin(now / 190 + feed.ranges[0]) + 0.03 * std::sin(now / 17 + node);
        return feed.messagesPerNode * wave * (isStuck(feed, now) ? 0 : 1);
    };
    const auto counter = [&](const char* name, const auto& perSecond) {
        out.family(name, "counter", true, [&](const Feed& feed) {
            return QList<double>{
                std::floor(counts.counters[name + QByteArray(feed.table)] += perSecond(feed) * elapsed)};
        });
    };
    // Buckets grow by a factor of 2.5 from `first`, and observations spread log-normally around `typical`.
    const auto histogram = [&](const char* name, double first, const auto& typical) {
        QList<QByteArray> bounds;
        for (size_t at = 0; at < bucketCount; ++at)
            bounds << ",le=\"" +
                          (at + 1 == bucketCount ? "+Inf" : QByteArray::number(first * std::pow(2.5, at), 'g', 4)) +
                          '"';
        out.family(
            name, "histogram", true,
            [&](const Feed& feed) {
                auto& buckets = counts.histograms[name + QByteArray(feed.table)];
                const double middle = typical(feed);
                QList<double> values;
                for (size_t at = 0; at < bucketCount; ++at) {
                    const double below = middle <= 0 ? 0
                                         : at + 1 == bucketCount
                                             ? 1
                                             : std::erfc(std::log(middle / first / std::pow(2.5, at)) / 0.9) / 2;
                    values << std::floor(buckets.at(at) += below * messages(feed) * elapsed);
                }
                return values;
            },
            bounds);
    };
    const auto nanoseconds = [&](const Feed& feed) {
        return isScanning(feed, now) ? 0 : static_cast<double>(unixMs(at(highWaterOf(feed, now)))) * 1e6;
    };
    const auto coordinates = [&](const Feed& feed) { return (&feed - feeds.data()) % 3 == node - 1; };
    const double slowness = now > stallBegins && now < stallEnds ? (now - stallBegins) / 220 : 0;

    gauge("total_ranges", true, [&](const Feed& feed) { return feed.ranges.at(node - 1); });
    gauge("lagging_ranges", true, [&](const Feed& feed) { return laggingRanges(feed, node, now); });
    gauge("running", true, coordinates);
    gauge("backfill_count", true, [&](const Feed& feed) { return isScanning(feed, now); });
    gauge("backfill_pending_ranges", true, [&](const Feed& feed) {
        return std::floor(
            isScanning(feed, now) ? feed.ranges.at(node - 1) * (scanEnds - now) / (scanEnds - scanBegins) : 0);
    });
    gauge("checkpoint_progress", false,
          [&](const Feed& feed) { return coordinates(feed) ? nanoseconds(feed) : 0; });
    gauge("aggregator_progress", false,
          [&](const Feed& feed) { return nanoseconds(feed) + (isScanning(feed, now) ? 0 : 2e9); });
    gauge("max_behind_nanos", false,
          [&](const Feed& feed) { return isScanning(feed, now) ? 0 : (now - highWaterOf(feed, now)) * 1e9; });
    counter("emitted_messages", messages);
    counter("emitted_bytes", [&](const Feed& feed) { return messages(feed) * 410; });
    counter("flushed_bytes", [&](const Feed& feed) { return messages(feed) * 130; });
    counter("flushes", [&](const Feed& feed) { return messages(feed) / 90; });
    counter("error_retries",
            [&](const Feed& feed) { return isStuck(feed, now) && coordinates(feed) ? 1.0 / 40 : 0; });
    counter("schema_registry_retry_count", [](const Feed&) { return 0; });
    counter("schema_registry_registrations", [](const Feed&) { return 0; });
    counter("filtered_messages", [&](const Feed& feed) { return messages(feed) / 50; });
    histogram("commit_latency", 5e7, [&](const Feed& feed) {
        return isScanning(feed, now) ? 0 : 4e8 + (isOrders(feed) ? slowness * 1e9 : 0);
    });
    histogram("admit_latency", 5e7, [&](const Feed& feed) { return isScanning(feed, now) ? 0 : 1.5e8; });
    histogram("flush_hist_nanos", 5e6,
              [&](const Feed& feed) { return 4e7 + (isOrders(feed) ? slowness * 5e8 : 0); });
    histogram("checkpoint_hist_nanos", 5e6, [](const Feed&) { return 2e7; });
    histogram("sink_batch_hist_nanos", 5e6, [](const Feed&) { return 9e7; });
    histogram("emitted_batch_sizes", 1, [](const Feed&) { return 90; });
    histogram("message_size_hist", 16, [](const Feed&) { return 410; });
    histogram("sink_backpressure_nanos", 5e6,
              [&](const Feed& feed) { return 8e6 + (isOrders(feed) ? slowness * 5e8 : 0); });
    histogram("kafka_throttling_hist_nanos", 5e6, [](const Feed&) { return 6e6; });
    counter("sink_errors",
            [&](const Feed& feed) { return isStuck(feed, now) && coordinates(feed) ? 1.0 / 40 : 0; });
    gauge("progress_skew_span", false,
          [&](const Feed& feed) { return isScanning(feed, now) ? 0 : (now - highWaterOf(feed, now)) * 8e8; });
    gauge("progress_skew_table", false, [](const Feed&) { return 0; });
    out.plain("kv_rangefeed_closed_timestamp_max_behind_nanos", "gauge", 3e9 + 1e8 * node);
    out.plain("changefeed_failures", "counter", 0);
    out.plain("jobs_changefeed_currently_paused", "gauge", 0);
    out.plain("jobs_changefeed_expired_pts_records", "counter", 0);
    out.plain("jobs_changefeed_protected_record_count", "gauge",
              node == 1 ? static_cast<double>(jobs(now).size()) : 0);
    out.plain("jobs_changefeed_protected_age_sec", "gauge",
              node == 1 ? now - std::floor(highWaterOf(feeds.front(), now) / 600) * 600 + 600 : 0);
    out.plain("sys_cpu_combined_percent_normalized", "gauge",
              0.26 + 0.03 * node + 0.04 * std::sin(now / 130 + node));
    return out.text();
}

StandIn::Reply ClusterStory::answer(const Request& request, Seconds now) {
    if (request.path == "/_admin/v1/jobs")
        return json(QJsonObject{{"jobs", jobs(now)}});
    if (request.path == "/_status/vars")
        return {200, metrics(std::clamp(request.query.queryItemValue("remote_node_id").toInt(), 1, 3), now),
                "text/plain"};
    if (request.path == "/api/v2/sql/") {
        const QString sql = parseJson(request.body).value_or(QJsonValue())["statements"][0]["sql"].toString();
        return json(QJsonObject{
            {"num_statements", 1},
            {"execution", QJsonObject{{"txn_results", QJsonArray{QJsonObject{{"rows", sqlRows(sql, now)}}}}}}});
    }
    QJsonArray nodes;
    for (int node = 1; node <= std::ssize(m_counts); ++node)
        nodes << QJsonObject{{"node_id", node}, {"liveness_status", 3}};
    return request.path == "/api/v2/nodes/" ? json(QJsonObject{{"nodes", nodes}}) : notFound();
}

} // namespace hw::demo
