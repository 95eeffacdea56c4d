#pragma once

#include "models/systems/kafka/kafka_models.h"
#include "ui/charts/time_chart.h"
#include "ui/table/data_table.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// The consumer groups, and the selected one's findings, lag and partitions.
class GroupsView : public QWidget {
    Q_OBJECT

public:
    GroupsView(const ViewContext& context, PipelineTable<kafka::GroupRow>& groups);

    void refresh();
    void reveal(const QString& source, const QString& group, const QString& rule);
    void setSearch(const QString& text) { m_table->rows().setSearch(text); }

private:
    const ViewContext& m_context;
    PipelineTable<kafka::GroupRow>& m_groups;
    DataTable* m_table;
    FindingBanner* m_finding;
    TimeChart* m_age;
    TimeChart* m_lag;
    FactSheet* m_partitions;
};

/// The table of topics.
DataTable* makeTopicTable(const ViewContext& context, KeyedTableModel<kafka::TopicRow>& topics);

} // namespace hw::ui
