#include "models/systems/cockroach/scrape.h"

#include "models/clients/prometheus/prometheus_text.h"
#include "models/text/wording.h"

#include <array>
#include <cmath>
#include <map>

namespace hw::cockroach {
namespace {

/// Fills a Scrape line by line. Lines of one family, and of one histogram, follow each other, so it looks each up
/// only when it changes.
class ScrapeBuilder {
public:
    explicit ScrapeBuilder(Scrape& scrape) : m_scrape(scrape) {}

    static constexpr qsizetype mostSeries = 250'000;

    bool overflowed() const { return m_seriesMet > mostSeries; }

    void take(const MetricLine& line) {
        if (overflowed() || takeExpectedBucket(line))
            return;
        m_bucketName = nullptr;
        if (m_scrape.nodeId.isEmpty())
            m_scrape.nodeId = line.label("node_id");
        if (line.name == "sys_uptime") {
            m_scrape.uptime = line.value;
            return;
        }
        constexpr std::string_view bucketSuffix = "_bucket";
        const std::string_view bound = line.name.ends_with(bucketSuffix) ? line.rawLabel("le") : std::string_view();
        // OpenMetrics ends a counter's name in `_total`, and may add the time at which a series was created.
        constexpr std::string_view totalSuffix = "_total";
        const bool isCreation = line.name.ends_with("_created") && !line.type.empty() && line.type != "gauge";
        if (!std::isfinite(line.value) || isCreation || (bound.empty() && isHistogramTotal(line)))
            return;

        std::string_view family = line.name;
        if (!bound.empty())
            family.remove_suffix(bucketSuffix.size());
        else if (family.ends_with(totalSuffix) && line.type == "counter")
            family.remove_suffix(totalSuffix.size());
        enter(line, family, !bound.empty());
        if (bound.empty()) {
            seriesFor(line, line.labels, {}).value = line.value;
            return;
        }
        const auto offset = static_cast<size_t>(bound.data() - line.labels.data());
        Histogram& histogram =
            seriesFor(line, line.labels.substr(0, offset), line.labels.substr(offset + bound.size())).histogram;
        if (m_bucket == 0)
            histogram.reserve(m_bounds.size());
        if (const auto upper = nextBound(bound); upper && !std::isnan(*upper))
            histogram.setBucket(*upper, line.value);
        m_bucketName = line.name.data();
    }

private:
    /// Most lines are the next bucket of the same histogram, and have the bound that the last histogram had there.
    bool takeExpectedBucket(const MetricLine& line) {
        if (line.name.data() != m_bucketName || m_bucket == m_bounds.size() || !std::isfinite(line.value))
            return false;
        const auto& [bound, upper] = m_bounds[m_bucket];
        const std::string_view labels = line.labels;
        if (!upper || std::isnan(*upper) || labels.size() != m_before.size() + bound.size() + m_after.size() ||
            !labels.starts_with(m_before) || !labels.ends_with(m_after) ||
            labels.substr(m_before.size(), bound.size()) != bound)
            return false;
        m_series->histogram.setBucket(*upper, line.value);
        ++m_bucket;
        return true;
    }

    /// A histogram nearly always has the bounds of the one before it, which need not be parsed again.
    std::optional<double> nextBound(std::string_view text) {
        if (m_bucket == m_bounds.size())
            m_bounds.emplace_back();
        auto& [known, value] = m_bounds[m_bucket++];
        if (known != text) {
            known = text;
            value = parseMetricValue(text);
        }
        return value;
    }

    bool isHistogramTotal(const MetricLine& line) const {
        if (!line.name.ends_with("_sum") && !line.name.ends_with("_count"))
            return false;
        return line.type == "histogram" || (m_isHistogram && line.name.substr(0, line.name.rfind('_')) == m_name);
    }

    void enter(const MetricLine& line, std::string_view name, bool isHistogram) {
        if (name == m_name)
            return;
        using enum MetricRule::Type;
        const QString exposed = QString::fromUtf8(name.data(), static_cast<qsizetype>(name.size()));
        const auto declared = line.type == "counter" ? Counter : Gauge;
        m_name = name;
        m_isHistogram = isHistogram;
        m_family = &m_scrape.families[figureName(exposed)];
        m_family->rule = ruleFor(exposed, isHistogram ? Histogram : declared);
        m_series = nullptr;
    }

    Scrape::Series& seriesFor(const MetricLine& line, std::string_view before, std::string_view after) {
        if (!m_series || before != m_before || after != m_after) {
            m_series = &m_family->series[QByteArrayView(before).toByteArray().append(QByteArrayView(after))];
            m_series->scope = line.label("scope");
            m_before = before;
            m_after = after;
            ++m_seriesMet;
            m_bucket = 0;
        }
        return *m_series;
    }

    Scrape& m_scrape;
    std::string_view m_name;
    bool m_isHistogram = false;
    /// Where the last line's name is, if that was a bucket. A run of lines with one name all point to one place.
    const char* m_bucketName = nullptr;
    Scrape::Family* m_family = nullptr;
    Scrape::Series* m_series = nullptr;
    std::string_view m_before;
    std::string_view m_after;
    std::vector<std::pair<std::string_view, std::optional<double>>> m_bounds;
    size_t m_bucket = 0;
    qsizetype m_seriesMet = 0;
};

} // namespace

std::span<const std::string_view> Scrape::prefixes() {
    static constexpr std::array<std::string_view, 9> wanted{"changefeed_",
                                                            "kv_rangefeed_closed_timestamp_max_behind_nanos",
                                                            "jobs_changefeed_currently_running",
                                                            "jobs_changefeed_currently_paused",
                                                            "jobs_changefeed_protected_age_sec",
                                                            "jobs_changefeed_protected_record_count",
                                                            "jobs_changefeed_expired_pts_records",
                                                            "sys_cpu_combined_percent_normalized",
                                                            "sys_uptime"};
    return wanted;
}

std::span<const std::string_view> Scrape::exportPrefixes() {
    static constexpr std::array<std::string_view, 5> wanted{
        "crdb_cloud_changefeed_", "crdb_cloud_jobs_changefeed_", "crdb_cloud_kv_rangefeed_closed_timestamp_max_",
        "crdb_cloud_sys_cpu_combined_", "crdb_cloud_sys_uptime"};
    return wanted;
}

Result<QMap<QString, Scrape>> Scrape::parseExport(const QByteArray& text, Instant time) {
    constexpr std::string_view prefix = "crdb_cloud_";
    constexpr qsizetype mostNodes = 1000;
    QMap<QString, Scrape> nodes;
    std::map<QString, ScrapeBuilder> builders;
    const auto take = [&](MetricLine line) {
        line.name.remove_prefix(prefix.size());
        const bool isWanted =
            std::ranges::any_of(prefixes(), [&](auto each) { return line.name.starts_with(each); });
        // The Standard plan's SQL servers have no node id.
        const QString node = line.label(line.rawLabel("node_id").empty() ? "instance" : "node_id");
        if (isWanted && (nodes.size() < mostNodes || nodes.contains(node)))
            builders.try_emplace(node, nodes[node]).first->second.take(line);
    };
    if (const auto scanned = scanMetrics(text, exportPrefixes(), take); !scanned)
        return fail(scanned.error());
    if (nodes.size() == mostNodes ||
        std::ranges::any_of(builders, [](const auto& each) { return each.second.overflowed(); }))
        return badReply("has too many series");
    if (nodes.isEmpty())
        return badReply("has metrics, but none of changefeeds");
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
        node->nodeId = node.key();
        node->time = time;
    }
    return nodes;
}

Result<Scrape> Scrape::parse(const QByteArray& text, Instant time, const QString& cluster) {
    Scrape scrape;
    scrape.time = time;
    ScrapeBuilder builder(scrape);
    const std::string own = cluster.toStdString();
    const auto take = [&](const MetricLine& line) {
        const std::string_view tenant = own.empty() ? std::string_view() : line.rawLabel("tenant");
        if (tenant.empty() || tenant == own)
            builder.take(line);
    };
    if (const auto scanned = scanMetrics(text, prefixes(), take); !scanned)
        return fail(scanned.error());
    if (builder.overflowed())
        return badReply("has more than " + grouped(ScrapeBuilder::mostSeries) +
                        " changefeed series: use fewer metrics labels");
    if (scrape.families.isEmpty())
        return badReply(cluster.isEmpty() ? "has metrics, but none of CockroachDB's"
                                          : "has no metrics of the virtual cluster " + cluster);
    return scrape;
}

} // namespace hw::cockroach
