#include "models/engine/pipeline_list.h"

#include <QSet>

namespace hw {

const PipelineSummary* PipelineList::find(const QString& id) const {
    const auto place = m_places.constFind(id);
    return place == m_places.cend() ? nullptr : &m_pipelines.at(*place);
}

PipelineSummary* PipelineList::edit(const QString& id) {
    const auto place = m_places.constFind(id);
    return place == m_places.cend() ? nullptr : &m_pipelines[*place];
}

void PipelineList::editEach(const std::function<void(PipelineSummary&)>& change) {
    std::ranges::for_each(m_pipelines, change);
}

QList<PipelineSummary> PipelineList::replace(QList<PipelineSummary> pipelines) {
    const QList<PipelineSummary> before = std::exchange(m_pipelines, std::move(pipelines));
    if (std::ranges::equal(before, all(), {}, &PipelineSummary::id, &PipelineSummary::id))
        return {};
    reindex();
    QList<PipelineSummary> lacking;
    std::ranges::copy_if(before, std::back_inserter(lacking),
                         [this](const PipelineSummary& pipeline) { return !contains(pipeline.id); });
    return lacking;
}

void PipelineList::append(const PipelineSummary& pipeline) {
    m_places.insert(pipeline.id, m_pipelines.size());
    m_pipelines << pipeline;
}

void PipelineList::remove(const QSet<QString>& ids) {
    if (ids.isEmpty())
        return;
    m_pipelines.removeIf([&ids](const PipelineSummary& pipeline) { return ids.contains(pipeline.id); });
    reindex();
}

void PipelineList::reindex() {
    m_places.clear();
    m_pipelines.removeIf([this](const PipelineSummary& pipeline) {
        if (contains(pipeline.id))
            return true;
        m_places.insert(pipeline.id, m_places.size());
        return false;
    });
}

} // namespace hw
