#pragma once

#include "ui/brokers/broker_grid.h"
#include "ui/brokers/groups_view.h"
#include "ui/charts/chart_grid.h"
#include "ui/frame/page.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"
#include "ui/widgets/segments.h"

class QStackedWidget;

namespace hw::ui {

/// Kafka: the grid of brokers, with the selected one's findings, threads, consequences and record of deaths; and
/// beside them the consumer groups and the topics.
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
    enum Tab : std::uint8_t { Brokers, Groups, Topics };

    QWidget* makeBrokers();
    void refreshBrokers();
    void chooseWorstTab();

    kafka::KafkaModels& m_models;
    Segments* m_tabs = nullptr;
    QStackedWidget* m_views = nullptr;
    GroupsView* m_consumers = nullptr;
    DataTable* m_topics = nullptr;
    BrokerGrid* m_grid = nullptr;
    QWidget* m_detail = nullptr;
    FindingBanner* m_finding = nullptr;
    Segments* m_groups = nullptr;
    ChartGrid* m_charts = nullptr;
    FactSheet* m_deaths = nullptr;
    QStackedWidget* m_stack = nullptr;
};

} // namespace hw::ui
