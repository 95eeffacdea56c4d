#pragma once

#include "ui/brokers/broker_grid.h"
#include "ui/charts/chart_grid.h"
#include "ui/frame/page.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"
#include "ui/widgets/segments.h"

class QStackedWidget;

namespace hw::ui {

/// Kafka brokers: the grid, and the selected one's findings, threads, consequences and record of deaths.
class BrokersPage : public Page {
    Q_OBJECT

public:
    explicit BrokersPage(const ViewContext& context);

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override;
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    BrokerGrid* m_grid = nullptr;
    QWidget* m_detail = nullptr;
    FindingBanner* m_finding = nullptr;
    Segments* m_groups = nullptr;
    ChartGrid* m_charts = nullptr;
    FactSheet* m_deaths = nullptr;
    QStackedWidget* m_stack = nullptr;
};

} // namespace hw::ui
