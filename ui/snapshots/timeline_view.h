#pragma once

#include "models/systems/debezium/snapshot_models.h"
#include "ui/snapshots/item_detail.h"
#include "ui/snapshots/operation_table.h"
#include "ui/widgets/segments.h"

class QHBoxLayout;
class QStackedWidget;

namespace hw::ui {

/// Notifications, grouped or not, with their filters and the detail pane. It shows a live source or a saved file
/// alike.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    enum Tab : std::uint8_t { Grouped, Ungrouped, Signals, Unreadable };

    /// A file has no signals.
    TimelineView(const ViewContext& context, debezium::SnapshotModels& models, bool hasSignals);

    void setSearch(const QString& text);
    void setRemark(const QString& remark) { m_remark->setText(remark); }
    void addTool(QWidget* tool);
    /// Between the tools and the timeline.
    void addBanner(QWidget* banner);
    int tab() const { return m_tabs->current(); }
    void setTab(Tab tab) { m_tabs->choose(tab); }
    /// Selects the connector's first operation in the list that has gone wrong, or is still open.
    void revealTrouble(const QString& source, const QString& connector);
    void refresh();
    /// The source and the connector of the snapshot that is selected, if one is.
    const std::pair<QString, QString>& selectedConnector() const { return m_selected; }

signals:
    void tabChanged();
    void selectedConnectorChanged();

private:
    /// Ties each row to its connector, for the label and the context menu.
    void followPipelines(const ViewContext& context);
    void showTab();
    void applyKind();
    debezium::Topics topicsOf(const QString& source, const QString& connector) const;

    debezium::SnapshotModels& m_models;
    Segments* m_tabs;
    Segments* m_kinds;
    TextBlock* m_remark;
    QHBoxLayout* m_tools;
    OperationTable* m_operations;
    DataTable* m_notifications;
    DataTable* m_signals;
    DataTable* m_unreadable;
    QStackedWidget* m_stack;
    ItemDetail* m_detail;
    std::pair<QString, QString> m_selected;
};

} // namespace hw::ui
