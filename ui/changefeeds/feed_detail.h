#pragma once

#include "ui/changefeeds/chart_groups.h"
#include "ui/changefeeds/node_bars.h"
#include "ui/charts/chart_grid.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/text_block.h"

class QComboBox;
class QMenu;
class QPushButton;
class QStackedLayout;

namespace hw::ui {

/// Below the table: the selected feed's charts, a group at a time, or the facts of its job.
class FeedDetail : public QWidget {
    Q_OBJECT

public:
    explicit FeedDetail(const ViewContext& context);

    void showFeed(const cockroach::ChangefeedRow& feed, const cockroach::ChangefeedTable& table,
                  const QString& remark);
    void showGroup(ChartGroup group) { m_groups->choose(static_cast<int>(group)); }
    /// With little height, the summary has only the high-water and the ranges.
    void setLow(bool low);

private:
    void refresh();
    void showScopes();
    FigureScope scope() const;
    void fillCustomMenu(QMenu& menu);
    FactSheet::Facts facts() const;

    const ViewContext& m_context;
    ChartSubject m_subject;
    QString m_remark;
    bool m_isLow = false;
    Segments* m_groups;
    QComboBox* m_scopes;
    QPushButton* m_addChart;
    TextBlock* m_hint;
    ChartGrid* m_charts;
    NodeBars* m_bars;
    FactSheet* m_facts;
    QStackedLayout* m_stack;
};

} // namespace hw::ui
