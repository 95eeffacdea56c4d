#pragma once

#include "ui/charts/time_chart.h"
#include "ui/flows/flow_diagram.h"
#include "ui/frame/page.h"
#include "ui/table/data_table.h"

class QScrollArea;

namespace hw::ui {

/// Every flow, and the selected one from its origin to its ends.
class FlowsPage : public Page {
    Q_OBJECT

public:
    explicit FlowsPage(const ViewContext& context);

    std::pair<Health, int> badge() const override { return badgeFor(context().board.flowTally()); }

protected:
    QWidget* makeContent() override;
    bool hasContent() const override { return !context().board.flows().rows().isEmpty(); }
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    QWidget* makeFlowCard();
    void showSelected();
    void showCharts(const Flow& flow);
    void open(const FlowScene::Box& box);

    DataTable* m_table = nullptr;
    QWidget* m_detail = nullptr;
    TextBlock* m_headline = nullptr;
    TextBlock* m_outlook = nullptr;
    FlowDiagram* m_diagram = nullptr;
    QScrollArea* m_scroll = nullptr;
    TimeChart* m_complete = nullptr;
    TimeChart* m_stage = nullptr;
};

} // namespace hw::ui
