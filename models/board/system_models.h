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
    Shared<PipelineSummary> summary;

    const QString& key() const { return summary->id; }
    Health health() const { return summary->health; }
    bool stale() const { return summary->outOfSight; }
    State state() const { return {summary->health, summary->stateName()}; }
    /// Whether both have the same mark and name.
    bool leadsLike(const PipelineRow& other) const {
        return health() == other.health() && stale() == other.stale() && summary->name == other.summary->name;
    }
    bool operator==(const PipelineRow&) const = default;
};

/// A row for each of the Verdict's pipelines. They share its list.
QList<PipelineRow> pipelineRowsOf(const Verdict& verdict);

/// A row for each pipeline, joined to its record. A Row is a PipelineRow with a Shared `detail` of the record's
/// type.
template <class Row>
class PipelineTable : public KeyedTableModel<Row>, public SystemModels {
public:
    using Detail = std::remove_cvref_t<decltype(*std::declval<Row>().detail)>;

    void apply(const Verdict& verdict) override {
        auto& details = m_details[verdict.source];
        for (const Record& record : verdict.update.records) {
            if (record.is<Detail>() && record.removed())
                details.remove(record.key());
            else if (record.is<Detail>())
                details.insert(record.key(), record.share<Detail>());
        }
        QList<Row> rows;
        rows.reserve(verdict.update.pipelines.size());
        for (const PipelineRow& row : pipelineRowsOf(verdict))
            rows << Row{row, details.value(row.summary->id)};
        this->replace(verdict.source, std::move(rows));
    }

    void forget(const QString& source) override {
        m_details.remove(source);
        this->replace(source, {});
    }

private:
    QHash<QString, QHash<QString, Shared<Detail>>> m_details;
};

} // namespace hw
