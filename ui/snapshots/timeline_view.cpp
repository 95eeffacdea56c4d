#include "ui/snapshots/timeline_view.h"

#include "ui/widgets/parts.h"

#include <QSplitter>
#include <QStackedWidget>

namespace hw::ui {
namespace {

QList<ColumnStyle> notificationColumns(const ViewContext& context,
                                       const KeyedTableModel<debezium::NotificationRow>& model) {
    const auto time = [&](const QModelIndex& index) {
        const auto& when = model.rows()[index.row()].notification.time;
        return when ? timeText(*when, context.time.zone(), "d MMM HH:mm:ss.zzz") : QString();
    };
    return {{.title = "Time", .text = time, .namesZone = true},
            {"Connector"},
            {.title = "Id", .mono = true},
            {.title = "Snapshot", .dropOrder = 1},
            {"Type"},
            {"Table"},
            {"State"},
            {.title = "Read from", .dropOrder = 2}};
}

} // namespace

TimelineView::TimelineView(const ViewContext& context, debezium::SnapshotModels& models, bool hasSignals)
    : m_models(models),
      m_tabs(new Segments("View", {"Grouped", "Ungrouped", "Signals", "Unreadable"})),
      m_kinds(new Segments("Kind of snapshot", {"All", "Initial", "Incremental"})),
      m_remark(new TextBlock(context.theme, Theme::Face::Body, true, 1, Qt::AlignRight)),
      m_tools(rowOf({m_tabs, m_kinds, m_remark})),
      m_operations(new OperationTable(context, models.operations())),
      m_notifications(
          new DataTable(context, models.notifications(), notificationColumns(context, models.notifications()))),
      m_signals(new DataTable(context, models.sentSignals(),
                              {{.stretch = 0, .width = 28},
                               {.title = "Sent", .namesZone = true},
                               {"Connector"},
                               {"Id"},
                               {"Type"},
                               {.title = "Tables", .dropOrder = 1},
                               {"Outcome"},
                               {"Its snapshot"}})),
      m_unreadable(new DataTable(context, models.unreadable(), {{"Place", 0}, {"Why it could not be read"}})),
      m_stack(new QStackedWidget),
      m_detail(new ItemDetail(context)) {
    m_tools->setStretch(2, 1);
    m_notifications->setAccessibleName("Notifications");
    m_notifications->setEmptyText("No notifications to show.");
    m_signals->setAccessibleName("Signals");
    m_signals->setEmptyText(
        "No signals to show. Give the source its signal topic to see what was asked for, and what followed.");
    m_signals->rows().sort(debezium::SignalRow::Time, Qt::DescendingOrder);
    m_unreadable->setAccessibleName("Unreadable records");
    for (QWidget* tab : std::initializer_list<QWidget*>{cardAround(m_operations), cardAround(m_notifications),
                                                        cardAround(m_signals), cardAround(m_unreadable)})
        m_stack->addWidget(tab);

    auto* split = new QSplitter(Qt::Vertical);
    split->addWidget(m_stack);
    split->addWidget(m_detail);
    split->setHandleWidth(Theme::gap);
    split->setChildrenCollapsible(false);
    split->setSizes({640, 360});
    QVBoxLayout* column = columnOf({});
    column->addLayout(m_tools);
    column->addWidget(split, 1);
    setLayout(column);
    m_tabs->button(Signals)->setVisible(hasSignals);

    connect(m_tabs, &Segments::chosen, this, &TimelineView::showTab);
    connect(m_kinds, &Segments::chosen, this, &TimelineView::applyKind);
    for (DataTable* table : std::initializer_list<DataTable*>{m_operations, m_notifications, m_signals})
        connect(table, &DataTable::selectedChanged, this, &TimelineView::refresh);
    refresh();
}

void TimelineView::addTool(QWidget* tool) {
    m_tools->addWidget(tool);
}

void TimelineView::addBanner(QWidget* banner) {
    qobject_cast<QBoxLayout*>(layout())->insertWidget(1, banner);
}

void TimelineView::setSearch(const QString& text) {
    for (DataTable* table : findChildren<DataTable*>())
        table->rows().setSearch(text);
}

void TimelineView::revealTrouble(const QString& source, const QString& connector) {
    setTab(Grouped);
    m_kinds->choose(0);
    const WordedModel& rows = m_operations->rows();
    for (int row = 0; row < rows.rowCount(); ++row) {
        const debezium::TimelineItem item = m_models.operations().item(rows.mapToSource(rows.index(row, 0)));
        if (item.source == source && item.operation->connector == connector &&
            (item.operation->health() != Health::Ok || item.operation->open())) {
            m_operations->reveal(rows.index(row, 0));
            return;
        }
    }
}

void TimelineView::showTab() {
    m_models.keepUngrouped(tab() == Ungrouped);
    m_stack->setCurrentIndex(tab());
    m_kinds->setVisible(tab() == Grouped || tab() == Ungrouped);
    m_detail->setVisible(tab() != Unreadable);
    refresh();
    emit tabChanged();
}

void TimelineView::applyKind() {
    using enum debezium::Notification::Snapshot;
    const auto wanted = [choice = m_kinds->current()](auto kind) {
        return choice == 0 || kind == (choice == 1 ? Initial : Incremental);
    };
    m_operations->rows().setFilter([this, wanted](const QModelIndex& row) {
        return wanted(m_models.operations().item(row).operation->snapshot);
    });
    m_notifications->rows().setFilter([this, wanted](const QModelIndex& row) {
        return wanted(m_models.notifications().rows()[row.row()].notification.snapshot());
    });
}

debezium::Topics TimelineView::topicsOf(const QString& source, const QString& connector) const {
    const auto* row = m_models.connectors().find(source, connector);
    return row ? row->detail->topics : debezium::Topics{};
}

void TimelineView::refresh() {
    const qint64 unreadable = m_models.unreadableCount();
    m_tabs->button(Unreadable)->setText(grouped(unreadable) + " unreadable");
    m_tabs->button(Unreadable)->setVisible(unreadable > 0);

    debezium::TimelineItem item;
    if (tab() == Grouped)
        item = m_models.operations().item(m_operations->selected());
    else if (const auto* row = tab() == Ungrouped ? m_notifications->selectedIn(m_models.notifications()) : nullptr)
        item = {.source = row->source, .notification = &row->notification};
    else if (const auto* sent = tab() == Signals ? m_signals->selectedIn(m_models.sentSignals()) : nullptr)
        item = {sent->source, m_models.operations().find(sent->source, sent->signal.operation)};

    if (item.operation)
        m_detail->showItem(item, topicsOf(item.source, item.operation->connector));
    else if (item.notification)
        m_detail->showItem(item, topicsOf(item.source, item.notification->connector()));
    else
        m_detail->showNothing();
}

} // namespace hw::ui
