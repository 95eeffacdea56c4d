#pragma once

#include "models/board/keyed_table_model.h"
#include "models/core/update.h"

namespace hw {

/// One system's share of a Board: the item models that show its records.
class SystemModels {
public:
    virtual ~SystemModels() = default;

    virtual void apply(const Verdict& verdict) = 0;
    virtual void forget(const QString& source) = 0;
};

/// What every row about a pipeline has.
struct PipelineRow {
    QString source;
    PipelineSummary summary;

    QString key() const { return summary.id; }
    Health health() const { return summary.health; }
    bool stale() const { return summary.outOfSight; }
    State state() const { return {summary.health, summary.stateName()}; }
    bool operator==(const PipelineRow&) const = default;
};

/// A row for each pipeline, joined to its record. A Row is a PipelineRow with a `detail` of the record's type.
template <class Row>
class PipelineTable : public KeyedTableModel<Row>, public SystemModels {
public:
    void apply(const Verdict& verdict) override {
        auto& details = m_details[verdict.source];
        receiveRecords(verdict.update.records, details);
        QList<Row> rows;
        for (const PipelineSummary& summary : verdict.update.pipelines)
            rows << Row{{verdict.source, summary}, details.value(summary.id)};
        this->replace(verdict.source, rows);
    }

    void forget(const QString& source) override {
        m_details.remove(source);
        this->replace(source, {});
    }

private:
    QHash<QString, QHash<QString, decltype(Row::detail)>> m_details;
};

} // namespace hw
