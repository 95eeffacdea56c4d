#include "models/hub/metrics.h"

#include "models/board/wide_silences.h"

namespace hw::hub {
namespace {

/// One metric with all of its samples, which the format wants together.
class MetricFamily {
public:
    MetricFamily(const char* name, const char* type, const char* help)
        : m_name(name), m_text(QString("# HELP %1 %2\n# TYPE %1 %3\n").arg(name, help, type)) {}

    void add(const Labels& labels, double value) {
        QStringList pairs;
        for (auto label = labels.begin(); label != labels.end(); ++label) {
            const QString escaped =
                QString(*label).replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)");
            pairs << label.key() + "=\"" + escaped + '"';
        }
        m_text += m_name + (pairs.isEmpty() ? QString() : '{' + pairs.join(',') + '}') + ' ' +
                  QString::number(value, 'g', 15) + '\n';
    }
    void addTime(const Labels& labels, Instant time) { add(labels, toSeconds(time.time_since_epoch())); }
    QByteArray text() const { return m_text.toUtf8(); }

private:
    QString m_name;
    QString m_text;
};

/// As `check` exits.
double numberFor(Health health) {
    switch (health) {
    case Health::Ok: return 0;
    case Health::Warning: return 1;
    case Health::Critical: return 2;
    case Health::Unknown: break;
    }
    return 3;
}

QByteArray pipelineMetrics(const Board& board) {
    MetricFamily health("highwater_pipeline_health", "gauge",
                        "0 for ok, 1 for warning, 2 for critical, 3 for unknown.");
    MetricFamily complete(
        "highwater_complete_up_to_timestamp_seconds", "gauge",
        "Every change made at the origin before this has passed the pipeline. Absent where that cannot be proved.");
    MetricFamily deadline("highwater_deadline_timestamp_seconds", "gauge", "When data is lost if nothing is done.");
    for (const AnyPipelineRow& row : board.pipelines().rows()) {
        const PipelineSummary& pipeline = *row.summary;
        Labels labels = pipeline.labels;
        labels.insert(
            {{"source", row.sourceName}, {"kind", row.kind()}, {"pipeline", pipeline.id}, {"name", pipeline.name}});
        health.add(labels, numberFor(pipeline.health));
        if (pipeline.transit.completeUpTo)
            complete.addTime(labels, *pipeline.transit.completeUpTo);
        if (pipeline.transit.deadline)
            deadline.addTime(labels, pipeline.transit.deadline->time);
    }
    return health.text() + complete.text() + deadline.text();
}

QByteArray overallMetrics(const Board& board) {
    MetricFamily sources("highwater_source_health", "gauge",
                         "0 if the source can be read, 1 if in part, 3 if not.");
    for (const SourceRow& source : board.sources().rows())
        sources.add({{"source", source.name()}}, numberFor(source.readable));
    Tally open;
    for (const FindingRow& finding : board.openFindings())
        ++open[finding.health()];
    MetricFamily findings("highwater_findings_open", "gauge", "Open findings, silenced ones included.");
    for (const Health severity : {Health::Critical, Health::Warning, Health::Unknown})
        findings.add({{"severity", healthName(severity)}}, open[severity]);
    MetricFamily silences("highwater_wide_silences", "gauge",
                          "Silences in force that cover more than one pipeline.");
    silences.add({}, static_cast<double>(wideSilences(board).size()));
    return sources.text() + findings.text() + silences.text();
}

QByteArray ownMetrics(const Board& board, const Notices& notices, const HttpServer::Figures& server) {
    MetricFamily tick("highwater_hub_last_tick_timestamp_seconds", "gauge", "When the engine last ticked.");
    tick.addTime({}, board.present());
    MetricFamily problems("highwater_hub_problems", "gauge",
                          "Problems of the hub's own, such as alerts that do not get through.");
    problems.add({}, static_cast<double>(notices.standing().size()));
    MetricFamily connections("highwater_hub_connections", "gauge", "Open connections.");
    connections.add({}, static_cast<double>(server.connections));
    MetricFamily sent("highwater_hub_sent_bytes_total", "counter", "Bytes sent to clients, before TLS.");
    sent.add({}, static_cast<double>(server.bytesSent));
    MetricFamily replies("highwater_hub_replies_total", "counter", "Replies, by HTTP status.");
    for (auto status = server.repliesByStatus.begin(); status != server.repliesByStatus.end(); ++status)
        replies.add({{"code", QString::number(status.key())}}, static_cast<double>(*status));
    return tick.text() + problems.text() + connections.text() + sent.text() + replies.text();
}

} // namespace

QByteArray metricsText(const Board& board, const Notices& notices, const HttpServer::Figures& server) {
    return pipelineMetrics(board) + overallMetrics(board) + ownMetrics(board, notices, server);
}

} // namespace hw::hub
