#include "models/report/board_report.h"

#include "models/board/wide_silences.h"
#include "models/flows/flow_gaps.h"
#include "models/flows/flow_words.h"
#include "models/text/json.h"

namespace hw {
namespace {

QJsonValue textOrNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

QString nameOf(const Board& board, const QString& source) {
    const SourceRow* row = board.source(source);
    return row ? row->name() : source;
}

QString problemOf(const SourceRow& source) {
    return source.lastPoll ? source.problem : QString("it did not answer in the time given");
}

/// In the order of their sources, and within each by id.
QList<AnyPipelineRow> pipelinesOf(const Board& board) {
    QList<AnyPipelineRow> rows = board.pipelines().rows();
    std::ranges::sort(
        rows, {}, [&](const AnyPipelineRow& row) { return std::pair(board.source(row.source), row.summary->id); });
    return rows;
}

QJsonValue timeOrNull(const std::optional<Instant>& time) {
    return time ? QJsonValue(rfc3339(*time)) : QJsonValue();
}

QJsonValue deadlineAsJson(const std::optional<Expiry>& deadline) {
    if (!deadline)
        return {};
    return QJsonObject{{"time", rfc3339(deadline->time)}, {"what", deadline->what}};
}

QJsonObject stageAsJson(const Board& board, const StageName& stage) {
    return {{"source", nameOf(board, stage.source)}, {"kind", stage.kind}, {"id", stage.id}};
}

QJsonObject flowAsJson(const Board& board, const Flow& flow) {
    QJsonArray stages;
    for (const StageName& stage : flow.stages)
        stages << stageAsJson(board, stage);
    return {{"name", flow.origin.name},
            {"health", healthName(flow.health)},
            {"complete_up_to", timeOrNull(flow.completeUpTo)},
            {"complete_up_to_note", textOrNull(flow.caveat)},
            {"deadline", deadlineAsJson(flow.deadline)},
            {"stages", stages},
            {"held_up_by", flow.heldUpBy ? QJsonValue(stageAsJson(board, *flow.heldUpBy)) : QJsonValue()},
            {"partly_checked", flow.partlyChecked}};
}

QStringList flowLines(const Board& board) {
    QStringList lines;
    for (const Flow& flow : notableFlows(board)) {
        lines << "  " + healthName(flow.health).leftJustified(10) + flowHeadline(flow, Zone::Utc, board.time());
        if (flow.deadline || !flow.completeUpTo)
            lines << QString(12, ' ') + flowOutlook(flow, board.time());
    }
    return lines.isEmpty() ? lines : QStringList{"", "Flows, with times in UTC:"} + lines;
}

QJsonObject pipelineAsJson(const AnyPipelineRow& row, const FlowMap& map) {
    const PipelineSummary& summary = *row.summary;
    QJsonObject values = summary.values;
    values.remove("kind");
    const Stage* stage = map.find(row.source, summary.id);
    const QStringList gaps = stage ? gapTexts(map, *stage) : QStringList();
    return {{"source", row.sourceName},
            {"kind", row.kind()},
            {"id", summary.id},
            {"name", summary.name},
            {"health", healthName(row.health())},
            {"state", summary.state},
            {"note", textOrNull(sentence(summary.note))},
            {"evidence", textOrNull(sentence(summary.evidence))},
            {"blind_spots", QJsonArray::fromStringList(summary.blindSpots + gaps)},
            {"complete_up_to", timeOrNull(summary.transit.completeUpTo)},
            {"complete_up_to_note", textOrNull(summary.transit.caveat)},
            {"deadline", deadlineAsJson(summary.transit.deadline)},
            {"labels", objectOf(summary.labels)},
            {"runbook", textOrNull(summary.runbook)},
            {"values", values}};
}

QStringList blindSpotLines(const QList<BlindSpot>& spots) {
    QStringList lines;
    for (const BlindSpot& spot : spots)
        lines << "  " + spot.where() + ": " + spot.text;
    if (!lines.isEmpty())
        lines = QStringList{"", "Blind spots, which this configuration gives no way to check:"} + lines;
    return lines;
}

} // namespace

QList<Flow> flowsOf(const Board& board) {
    QList<Flow> flows;
    for (const FlowRow& row : board.flows().rows())
        flows << row.flow;
    std::ranges::sort(flows, {}, [](const Flow& flow) {
        return std::tuple<int, const QString&, const QString&, const QString&>(
            urgency(flow.health), flow.origin.name, flow.origin.source, flow.origin.id);
    });
    return flows;
}

QList<Flow> notableFlows(const Board& board) {
    QList<Flow> flows = flowsOf(board);
    flows.removeIf([](const Flow& flow) { return flow.stages.size() == 1 && !flow.heldUpBy && !flow.deadline; });
    return flows;
}

QJsonObject findingAsJson(const FindingRow& finding) {
    const Diagnosis& diagnosis = finding.diagnosis;
    QJsonArray commands;
    for (const Command& command : diagnosis.commands)
        commands << QJsonObject{{"title", command.title}, {"text", command.text}};
    const bool hasCause = finding.follows && finding.follows->isCause;
    return {
        {"id", finding.id()},
        {"incident", finding.incidentId()},
        {"caused_by", textOrNull(hasCause ? Finding::idForKey(finding.follows->key) : QString())},
        {"rule", finding.rule},
        {"severity", healthName(diagnosis.severity)},
        {"source", finding.sourceName},
        {"pipeline", textOrNull(finding.pipeline)},
        {"since", rfc3339(finding.since)},
        {"ended", textOrNull(finding.ended ? rfc3339(*finding.ended) : QString())},
        {"outcome", textOrNull(finding.ended ? outcomeName(*finding.outcome()) : QString())},
        {"cause", textOrNull(diagnosis.cause)},
        {"summary", diagnosis.summary},
        {"evidence", (diagnosis.evidence + ' ' + diagnosis.details).trimmed()},
        {"coincidence", textOrNull(finding.follows ? QString() : finding.coincidence.value_or(Coincidence{}).text)},
        {"next_step", diagnosis.nextStep},
        {"commands", commands},
        {"dismissible", diagnosis.dismissible},
        {"labels", objectOf(finding.labels)},
        {"runbook", textOrNull(finding.runbook)},
        {"out_of_sight", finding.outOfSight},
        {"acknowledged", finding.acknowledgement.has_value()},
        {"silenced", finding.silence.has_value()}};
}

QJsonObject reportAsJson(const Board& board, bool simulated) {
    QJsonArray sources;
    for (const SourceRow& source : board.sources().rows())
        sources << QJsonObject{{"name", source.name()},
                               {"type", source.type()},
                               {"health", healthName(source.readable)},
                               {"error", textOrNull(problemOf(source))},
                               {"blind_spots", QJsonArray::fromStringList(source.blindSpots)}};
    QJsonArray pipelines;
    for (const AnyPipelineRow& row : pipelinesOf(board))
        pipelines << pipelineAsJson(row, board.flows().map());
    QJsonArray flows;
    for (const Flow& flow : flowsOf(board))
        flows << flowAsJson(board, flow);
    QJsonArray findings;
    for (const FindingRow& finding : board.openFindings())
        findings << findingAsJson(finding);
    QJsonArray silences;
    for (const Annotation& silence : wideSilences(board))
        silences << QJsonObject{{"subject", silence.subject},
                                {"until", rfc3339(silence.until)},
                                {"by", silence.author},
                                {"comment", textOrNull(silence.text)}};
    return {{"time", rfc3339(board.time())},
            {"health", healthName(board.health())},
            {"simulated", simulated},
            {"sources", sources},
            {"pipelines", pipelines},
            {"findings", findings},
            {"flows", flows},
            {"wide_silences", silences}};
}

QString reportAsText(const Board& board, bool simulated) {
    const auto level = [](Health health) { return healthName(health).leftJustified(10); };
    const QList<FindingRow> findings = board.openFindings();
    const QList<AnyPipelineRow> pipelines = pipelinesOf(board);
    const QList<BlindSpot> spots = board.blindSpots();
    QString counts = counted(findings.size(), "finding");
    if (!spots.isEmpty())
        counts += ", " + counted(spots.size(), "blind spot");
    QStringList lines{QString("%1%2: %3 in %4, %5, at %6")
                          .arg(healthName(board.health()).toUpper(), simulated ? " (simulated demo data)" : "",
                               counted(pipelines.size(), "pipeline"),
                               counted(board.sources().rows().size(), "source"), counts, rfc3339(board.time()))};
    if (const QString silenced = wideSilencesText(board, Zone::Utc); !silenced.isEmpty())
        lines << "Silenced: " + silenced;
    for (const Incident& incident : board.openIncidents()) {
        const QString indent(10, ' ');
        lines << "";
        for (const FindingRow& finding : incident.findings()) {
            lines << level(finding.diagnosis.severity) + finding.diagnosis.summary.simplified() + " (" +
                         nameOf(board, finding.source) + ')';
            if (!finding.evidence().isEmpty())
                lines << indent + finding.evidence().simplified();
            lines << indent + "Next: " + finding.diagnosis.nextStep.simplified();
            if (!finding.diagnosis.details.isEmpty())
                lines << indent + "Details: " + finding.diagnosis.details.simplified();
            if (!finding.runbook.isEmpty())
                lines << indent + "Runbook: " + finding.runbook;
            if (finding.acknowledgement)
                lines << indent + "Acknowledged by " + finding.acknowledgement->author;
            if (finding.silence)
                lines << indent + "Silenced until " + rfc3339(finding.silence->until) + " by " +
                             finding.silence->author;
        }
    }
    lines << flowLines(board);
    for (const SourceRow& source : board.sources().rows()) {
        const QString problem = problemOf(source);
        lines << ""
              << level(source.readable) + source.name() + " (" + source.type() + ')' +
                     (problem.isEmpty() ? "" : ": " + problem);
        for (const AnyPipelineRow& row : pipelines) {
            const bool explained = row.health() == Health::Unknown && !row.stale() && !row.summary->note.isEmpty();
            if (row.source == source.source)
                lines << "  " + level(row.health()) + row.summary->name.simplified().leftJustified(24) + ' ' +
                             inWords(row.summary->stateName()).toLower() +
                             (explained ? ": " + row.summary->note : "");
        }
    }
    return joinedLines(lines + blindSpotLines(spots));
}

} // namespace hw
