#include "ui/changefeeds/chart_groups.h"

#include "ui/changefeeds/chart_help.h"

namespace hw::ui {
namespace {

/// Makes the specs for one subject.
class ChartMaker {
public:
    struct Figure {
        QString name;
        QString label;
        Ink ink = Ink::Blue;
    };

    explicit ChartMaker(const ChartSubject& subject) : m_subject(subject) {}

    ChartSpec of(const QString& title, Unit unit, const QList<Figure>& figures) const {
        return under(m_subject.scope.pipeline, m_subject.scope.note, title, unit, figures);
    }

    /// For the metrics that have no label: a node's if one is chosen, and otherwise the cluster's.
    ChartSpec unlabelled(const QString& title, Unit unit, const QList<Figure>& figures) const {
        return m_subject.scope.pipeline.startsWith(cockroach::nodePipeline({})) ? of(title, unit, figures)
                                                                                : ofCluster(title, unit, figures);
    }

    ChartSpec ofCluster(const QString& title, Unit unit, const QList<Figure>& figures) const {
        return under({}, m_subject.cluster.partial ? "whole cluster, partial" : "whole cluster", title, unit,
                     figures);
    }

    ChartSpec ofFeed(const QString& title, Unit unit, const QList<Figure>& figures) const {
        ChartSpec spec = under(m_subject.feed.summary->id, {}, title, unit, figures);
        spec.whenEmpty = m_subject.feed.detail->job.highWater
                             ? "No samples in this range."
                             : "There is no high-water until the initial scan has finished.";
        spec.labelsEvents = true;
        return spec;
    }

    ChartSpec byNode(const QString& title, Unit unit, const QString& name) const {
        constexpr int mostLines = 12;
        const QStringList& nodes = m_subject.cluster.nodes;
        ChartSpec spec =
            under({}, nodes.size() > mostLines ? "the first 12 nodes; choose one to see it" : "all feeds", title,
                  unit, {});
        for (int at = 0; at < std::min<qsizetype>(mostLines, nodes.size()); ++at)
            spec.lines << ChartLine{{spec.source, cockroach::nodePipeline(nodes[at]), name},
                                    "node " + nodes[at],
                                    static_cast<Ink>(at % 6),
                                    at >= 6};
        return spec;
    }

    static QList<Figure> percentiles(const QString& name) {
        return {{name + ".p99", "p99", Ink::Violet},
                {name + ".p90", "p90", Ink::Blue},
                {name + ".p50", "p50", Ink::Green}};
    }

    static ChartSpec againstPresent(ChartSpec spec) {
        spec.lines.prepend({{}, "now", Ink::Grey, true});
        spec.fromZero = false;
        return spec;
    }

    ChartSpec latency(const QString& title, const QString& name) const {
        ChartSpec spec = of(title, Unit::Seconds, percentiles(name));
        spec.whenEmpty = "Nothing is measured during a backfill, or while the sink acknowledges nothing.";
        return spec;
    }

    ChartSpec highWater() const {
        return againstPresent(ofFeed("High-water timestamp", Unit::Timestamp, {{"high_water", "high-water"}}));
    }
    ChartSpec ranges() const {
        return of("Lagging and total ranges", Unit::Count,
                  {{"total_ranges", "total"}, {"lagging_ranges", "lagging", Ink::Red}});
    }
    ChartSpec messages() const {
        return of("Emitted messages", Unit::PerSecond, {{"emitted_messages", "messages"}});
    }

private:
    ChartSpec under(const QString& pipeline, const QString& note, const QString& title, Unit unit,
                    const QList<Figure>& figures) const {
        ChartSpec spec{.title = title,
                       .unit = unit,
                       .note = note,
                       .source = m_subject.feed.source,
                       .pipeline = m_subject.feed.summary->id,
                       .help = changefeedChartHelp(title)};
        spec.whenEmpty = m_subject.cluster.nodes.isEmpty() ? "No node's metrics can be read."
                                                           : "The cluster reports no such figure in this range.";
        for (const Figure& figure : figures)
            spec.lines << ChartLine{{spec.source, pipeline, figure.name}, figure.label, figure.ink};
        return spec;
    }

    const ChartSubject& m_subject;
};

ChartSpec noting(ChartSpec spec, const QString& more) {
    spec.note = spec.note.isEmpty() ? more : more + "  ·  " + spec.note;
    return spec;
}

QList<ChartSpec> rangeCharts(const ChartMaker& make, const cockroach::Statement& statement) {
    const QString lagging = QString("over %1 behind, checked every %2")
                                .arg(spelled(statement.duration("lagging_ranges_threshold").value_or(3min)),
                                     spelled(statement.duration("lagging_ranges_polling_interval").value_or(1min)));
    return {noting(make.ranges(), lagging), make.byNode("Lagging ranges by node", Unit::Count, "lagging_ranges"),
            make.byNode("Total ranges by node", Unit::Count, "total_ranges"),
            make.of("Backfills", Unit::Count, {{"backfill_count", "running"}}),
            make.of("Ranges left to backfill", Unit::Count, {{"backfill_pending_ranges", "pending"}})};
}

QList<ChartSpec> latencyCharts(const ChartMaker& make) {
    return {make.latency("Commit latency", "commit_latency"),
            make.latency("Admit latency", "admit_latency"),
            make.latency("From admit to commit", "admit_to_commit"),
            make.of("Flush time", Unit::Seconds, ChartMaker::percentiles("flush_hist_nanos")),
            make.of("Time in a sink batch", Unit::Seconds, ChartMaker::percentiles("sink_batch_hist_nanos")),
            make.unlabelled("Checkpoint time", Unit::Seconds, ChartMaker::percentiles("checkpoint_hist_nanos"))};
}

} // namespace

QStringList chartGroupTitles() {
    return {"Summary", "Progress", "Ranges", "Latency", "Throughput", "Errors", "GC", "Nodes", "Custom"};
}

QList<ChartSpec> chartsOf(ChartGroup group, const ChartSubject& subject) {
    using enum Unit;
    const ChartMaker make(subject);
    switch (group) {
    case ChartGroup::Summary:
        return {make.highWater(), make.ranges(), make.latency("Commit latency", "commit_latency"), make.messages()};
    case ChartGroup::Progress:
        return {make.ofFeed("Lag", Seconds, {{"lag", "from the high-water"}}),
                ChartMaker::againstPresent(make.of(
                    "Checkpoint and aggregator progress", Timestamp,
                    {{"checkpoint_progress", "checkpoint"}, {"aggregator_progress", "aggregator", Ink::Green}})),
                make.of("Furthest behind", Seconds, {{"max_behind_nanos", "behind"}}),
                make.of("Running feeds", Count, {{"running", "running"}}),
                make.of("From the slowest to the fastest", Seconds,
                        {{"progress_skew_span", "span"}, {"progress_skew_table", "table", Ink::Green}}),
                make.unlabelled("Closed timestamp, furthest behind", Seconds,
                                {{"kv_rangefeed_closed_timestamp_max_behind_nanos", "behind"}})};
    case ChartGroup::Ranges: return rangeCharts(make, subject.feed.detail->job.statement);
    case ChartGroup::Latency: return latencyCharts(make);
    case ChartGroup::Throughput:
        return {
            make.messages(),
            make.of("Bytes", BytesPerSecond,
                    {{"emitted_bytes", "emitted"}, {"flushed_bytes", "flushed, after compression", Ink::Green}}),
            make.of("Flushes", PerSecond, {{"flushes", "flushes"}}),
            make.of("Messages in a batch", Count, ChartMaker::percentiles("emitted_batch_sizes")),
            make.of("Message size", Bytes, ChartMaker::percentiles("message_size_hist")),
            make.of("Held back by the sink", Seconds, ChartMaker::percentiles("sink_backpressure_nanos"))};
    case ChartGroup::Errors:
        return {
            make.of("Restarts on a retryable error", PerSecond, {{"error_retries", "retries", Ink::Amber}}),
            make.unlabelled("Failures", PerSecond, {{"failures", "failures", Ink::Red}}),
            make.of("Errors from the sink", PerSecond, {{"sink_errors", "errors", Ink::Red}}),
            make.of("Throttled by Kafka", Seconds, ChartMaker::percentiles("kafka_throttling_hist_nanos")),
            make.of("Schema registry retries", PerSecond, {{"schema_registry_retry_count", "retries", Ink::Amber}}),
            make.of("Schema registrations", PerSecond, {{"schema_registry_registrations", "registrations"}})};
    case ChartGroup::Garbage:
        return {
            make.ofCluster("Oldest protected timestamp", Seconds, {{"jobs_changefeed_protected_age_sec", "age"}}),
            make.ofCluster("Protected timestamp records", Count,
                           {{"jobs_changefeed_protected_record_count", "records"}}),
            make.ofCluster("Expired records", PerSecond,
                           {{"jobs_changefeed_expired_pts_records", "expired", Ink::Red}}),
            make.ofCluster("Paused feeds", Count, {{"jobs_changefeed_currently_paused", "paused", Ink::Amber}})};
    case ChartGroup::Nodes:
        return {make.byNode("CPU", Percent, "sys_cpu_combined_percent_normalized"),
                make.byNode("Emitted messages by node", PerSecond, "emitted_messages"),
                make.byNode("p99 commit latency by node", Seconds, "commit_latency.p99"),
                make.byNode("Furthest behind by node", Seconds, "max_behind_nanos")};
    case ChartGroup::Custom: break;
    }
    QList<ChartSpec> charts;
    for (const QString& name : subject.custom)
        charts << make.of("changefeed_" + name, Count, {{name, "value"}});
    return charts;
}

} // namespace hw::ui
