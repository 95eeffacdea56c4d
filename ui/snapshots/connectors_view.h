#pragma once

#include "models/systems/debezium/snapshot_models.h"
#include "ui/charts/time_chart.h"
#include "ui/table/data_table.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// The connectors, and the selected one's findings, streaming lag, queue, tasks and traces.
class ConnectorsView : public QWidget {
    Q_OBJECT

public:
    ConnectorsView(const ViewContext& context, debezium::SnapshotModels& models);

    void refresh();
    void reveal(const QString& source, const QString& connector, const QString& rule);

private:
    const ViewContext& m_context;
    PipelineTable<debezium::ConnectorRow>& m_connectors;
    DataTable* m_table;
    FindingBanner* m_finding;
    TimeChart* m_lag;
    TimeChart* m_queue;
    FactSheet* m_tasks;
};

} // namespace hw::ui
