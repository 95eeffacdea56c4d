#include "models/board/system_models.h"

namespace hw {

QList<PipelineRow> pipelineRowsOf(const Verdict& verdict) {
    const auto list = std::make_shared<const QList<PipelineSummary>>(verdict.update.pipelines);
    QList<PipelineRow> rows;
    rows.reserve(list->size());
    for (const PipelineSummary& summary : *list)
        rows << PipelineRow{verdict.source, Shared<PipelineSummary>({list, &summary})};
    return rows;
}

} // namespace hw
