#pragma once

#include "models/systems/debezium/snapshot_models.h"
#include "ui/charts/time_chart.h"
#include "ui/frame/page.h"
#include "ui/table/data_table.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// The connectors and sinks, and the selected one's findings, streaming lag, queue, tasks and traces.
class ConnectorsPage : public Page {
    Q_OBJECT

public:
    explicit ConnectorsPage(const ViewContext& context);

    bool shows(const QString& rule) const override;

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    PipelineTable<debezium::ConnectorRow>& m_connectors;
    DataTable* m_table = nullptr;
    FindingBanner* m_finding = nullptr;
    TimeChart* m_lag = nullptr;
    TimeChart* m_queue = nullptr;
    FactSheet* m_tasks = nullptr;
};

} // namespace hw::ui
