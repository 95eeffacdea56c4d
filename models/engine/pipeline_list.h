#pragma once

#include "models/core/update.h"

namespace hw {

/// One source's pipelines in their tracker's order, each to be found by its id.
class PipelineList {
public:
    const QList<PipelineSummary>& all() const { return m_pipelines; }
    bool contains(const QString& id) const { return m_places.contains(id); }
    /// Null if there is none. It is valid until the list next changes.
    const PipelineSummary* find(const QString& id) const;

    /// These two must leave the id as it is.
    PipelineSummary* edit(const QString& id);
    void editEach(const std::function<void(PipelineSummary&)>& change);

    /// Of two with one id, the first counts. Returns the pipelines that it had and now lacks.
    QList<PipelineSummary> replace(QList<PipelineSummary> pipelines);
    /// Its id must be new.
    void append(const PipelineSummary& pipeline);
    void remove(const QSet<QString>& ids);

private:
    void reindex();

    QList<PipelineSummary> m_pipelines;
    QHash<QString, qsizetype> m_places;
};

} // namespace hw
