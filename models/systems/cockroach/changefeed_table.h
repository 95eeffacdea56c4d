#pragma once

#include "models/board/system_models.h"
#include "models/systems/cockroach/changefeed.h"

namespace hw::cockroach {

struct ChangefeedRow : PipelineRow {
    enum Column : std::uint8_t {
        Mark,
        Name,
        Job,
        Status,
        HighWater,
        Lag,
        LagTrend,
        Ranges,
        GcHeadroom,
        Sink,
        columnCount
    };

    Shared<Changefeed> detail;

    Cell cell(int column) const;
    bool operator==(const ChangefeedRow&) const = default;
};

/// CockroachDB's share of a Board: the table of changefeeds, and what is known of each cluster.
class ChangefeedTable : public PipelineTable<ChangefeedRow> {
public:
    void apply(const Verdict& verdict) override {
        receiveRecords(verdict.update.records, m_clusters[verdict.source]);
        receiveRecords(verdict.update.records, m_ranges[verdict.source]);
        PipelineTable::apply(verdict);
    }
    void forget(const QString& source) override {
        m_clusters.remove(source);
        m_ranges.remove(source);
        PipelineTable::forget(source);
    }

    Cluster cluster(const QString& source) const { return m_clusters.value(source).value(QString()); }
    /// Empty if they are not known at present.
    QList<NodeRanges> rangesByNode(const ChangefeedRow& row) const;

private:
    QHash<QString, QHash<QString, Cluster>> m_clusters;
    /// By source and label.
    QHash<QString, QHash<QString, LabelRanges>> m_ranges;
};

} // namespace hw::cockroach
