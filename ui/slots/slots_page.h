#pragma once

#include "models/systems/postgres/slot_table.h"
#include "ui/charts/time_chart.h"
#include "ui/frame/page.h"
#include "ui/table/data_table.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// PostgreSQL's logical replication slots, and the selected one's findings, WAL and client.
class SlotsPage : public Page {
    Q_OBJECT

public:
    explicit SlotsPage(const ViewContext& context);

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    postgres::SlotTable& m_slots;
    DataTable* m_table = nullptr;
    FindingBanner* m_finding = nullptr;
    TimeChart* m_held = nullptr;
    FactSheet* m_facts = nullptr;
};

} // namespace hw::ui
