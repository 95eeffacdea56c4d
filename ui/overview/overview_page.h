#pragma once

#include "ui/findings/finding_card.h"
#include "ui/frame/page.h"
#include "ui/overview/blind_spot_line.h"
#include "ui/overview/flow_tiles.h"
#include "ui/overview/lane_timeline.h"
#include "ui/overview/verdict_line.h"
#include "ui/table/data_table.h"
#include "ui/widgets/segments.h"

class QBoxLayout;

namespace hw::ui {

/// Every system at once: when data is next lost, what is broken and why, and how far each flow has got.
class OverviewPage : public Page {
    Q_OBJECT

public:
    OverviewPage(const ViewContext& context, LaneTitles lanes);

    QWidget* tools() override { return m_tableChoice; }

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override;
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeTables();
    void showCards();
    void showTable();

    LaneTitles m_lanes;
    BlindSpotLine* m_blindSpots = nullptr;
    VerdictLine* m_verdict = nullptr;
    QList<FindingCard*> m_cards;
    QPushButton* m_more = nullptr;
    LaneTimeline* m_timeline = nullptr;
    FlowTiles* m_tiles = nullptr;
    Segments* m_tableChoice;
    DataTable* m_flows = nullptr;
    /// Made when it is first shown.
    DataTable* m_pipelines = nullptr;
    QBoxLayout* m_tables = nullptr;
    QString m_search;
};

} // namespace hw::ui
