#include "models/systems/cockroach/metric_catalog.h"

#include <QHash>

namespace hw::cockroach {

namespace {

/// By figure name.
const QHash<QString, MetricRule>& chartedRules() {
    using enum MetricRule::Type;
    using enum MetricRule::Combine;
    constexpr double toSeconds = 1e-9;
    constexpr double toMilliseconds = 1e-6;
    static const QHash<QString, MetricRule> known{
        {"max_behind_nanos", {Gauge, MaxOfNonZero, toSeconds}},
        {"checkpoint_progress", {Gauge, MinOfNonZero, toMilliseconds}},
        {"aggregator_progress", {Gauge, MinOfNonZero, toMilliseconds}},
        {"running", {Gauge}},
        {"lagging_ranges", {Gauge}},
        {"total_ranges", {Gauge}},
        // Each node of a feed counts its backfill, so a sum would count the feed once per node.
        {"backfill_count", {Gauge, Max}},
        {"backfill_pending_ranges", {Gauge}},
        {"commit_latency", {Histogram, Sum, toSeconds}},
        {"admit_latency", {Histogram, Sum, toSeconds}},
        {"flush_hist_nanos", {Histogram, Sum, toSeconds}},
        {"sink_batch_hist_nanos", {Histogram, Sum, toSeconds}},
        {"checkpoint_hist_nanos", {Histogram, Sum, toSeconds}},
        {"sink_backpressure_nanos", {Histogram, Sum, toSeconds}},
        {"kafka_throttling_hist_nanos", {Histogram, Sum, toSeconds}},
        {"progress_skew_span", {Gauge, Max, toSeconds}},
        {"progress_skew_table", {Gauge, Max, toSeconds}},
        {"kv_rangefeed_closed_timestamp_max_behind_nanos", {Gauge, Max, toSeconds}},
        {"sink_errors", {Counter}},
        {"emitted_batch_sizes", {Histogram}},
        {"message_size_hist", {Histogram}},
        {"emitted_messages", {Counter}},
        {"emitted_bytes", {Counter}},
        {"flushed_bytes", {Counter}},
        {"flushes", {Counter}},
        {"error_retries", {Counter}},
        {"failures", {Counter}},
        {"schema_registry_retry_count", {Counter}},
        {"schema_registry_registrations", {Counter}},
        {"jobs_changefeed_currently_running", {Gauge}},
        // One node reports these for the whole cluster, and the others say 0.
        {"jobs_changefeed_currently_paused", {Gauge, Max}},
        {"jobs_changefeed_protected_age_sec", {Gauge, Max}},
        {"jobs_changefeed_protected_record_count", {Gauge, Max}},
        {"jobs_changefeed_expired_pts_records", {Counter}},
        {"sys_cpu_combined_percent_normalized", {Gauge, Max, 100}},
    };
    return known;
}

} // namespace

QStringList chartedSeriesNames() {
    QStringList names;
    for (auto each = chartedRules().begin(); each != chartedRules().end(); ++each) {
        const bool prefixed =
            !each.key().startsWith("jobs_") && !each.key().startsWith("sys_") && !each.key().startsWith("kv_");
        names << (prefixed ? "changefeed_" : "") + each.key() +
                     (each->type == MetricRule::Type::Histogram ? "_bucket" : "");
    }
    names.sort();
    return names;
}

MetricRule ruleFor(const QString& name, MetricRule::Type declared) {
    using enum MetricRule::Type;
    using enum MetricRule::Combine;
    if (const auto found = chartedRules().constFind(figureName(name)); found != chartedRules().cend())
        return {found->type, found->combine, found->scale, true};
    const bool measuresTime = name.contains("nanos") || name.contains("lag") || name.contains("skew");
    return {declared, declared == Gauge && measuresTime ? Max : Sum};
}

QString figureName(const QString& exposedName) {
    const QLatin1String prefix("changefeed_");
    return exposedName.startsWith(prefix) ? exposedName.mid(prefix.size()) : exposedName;
}

} // namespace hw::cockroach
