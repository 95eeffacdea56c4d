#include "models/board/labelled.h"

namespace hw {

bool hasLabel(const Board& board, const QString& source, const QString& pipeline, const QString& label) {
    if (label.isEmpty())
        return true;
    const AnyPipelineRow* row = board.pipelines().find(source, pipeline);
    return row && labelPairs(row->summary->labels).contains(label);
}

bool hasLabel(const Board& board, const Finding& finding, const QString& label) {
    if (label.isEmpty() || labelPairs(finding.labels).contains(label))
        return true;
    const auto isLabelledThere = [&](const AnyPipelineRow& row) {
        return row.source == finding.source && labelPairs(row.summary->labels).contains(label);
    };
    return finding.pipeline.isEmpty() && std::ranges::any_of(board.pipelines().rows(), isLabelledThere);
}

bool hasLabel(const Board& board, const Flow& flow, const QString& label) {
    return std::ranges::any_of(
        flow.stages, [&](const StageName& stage) { return hasLabel(board, stage.source, stage.id, label); });
}

bool hasLabel(const Board& board, const Incident& incident, const QString& label) {
    return std::ranges::any_of(incident.findings(),
                               [&](const Finding& finding) { return hasLabel(board, finding, label); });
}

QStringList labelsOn(const Board& board) {
    QSet<QString> labels;
    for (const AnyPipelineRow& row : board.pipelines().rows()) {
        for (const QString& label : labelPairs(row.summary->labels))
            labels << label;
    }
    QStringList sorted = labels.values();
    sorted.sort();
    return sorted;
}

} // namespace hw
