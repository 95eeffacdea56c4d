#pragma once

#include "ui/findings/finding_card.h"
#include "ui/frame/page.h"
#include "ui/overview/blind_spot_line.h"
#include "ui/overview/lane_timeline.h"
#include "ui/overview/verdict_line.h"
#include "ui/table/data_table.h"

namespace hw::ui {

/// Every system at once: what is broken, what broke first, and how long there is to fix it.
class OverviewPage : public Page {
    Q_OBJECT

public:
    OverviewPage(const ViewContext& context, LaneTitles lanes);

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showCards(const QList<FindingRow>& open);

    LaneTitles m_lanes;
    BlindSpotLine* m_blindSpots = nullptr;
    VerdictLine* m_verdict = nullptr;
    QList<FindingCard*> m_cards;
    QPushButton* m_more = nullptr;
    LaneTimeline* m_timeline = nullptr;
    DataTable* m_table = nullptr;
};

} // namespace hw::ui
