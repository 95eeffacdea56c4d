#include "ui/snapshots/timeline_view.h"

#include "models/board/labelled.h"
#include "ui/widgets/deeds.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

#include <QStackedWidget>

namespace hw::ui {
namespace {

QList<ColumnStyle> notificationColumns(const ViewContext& context,
                                       const KeyedTableModel<debezium::NotificationRow>& model) {
    const auto time = [&](const QModelIndex& index) {
        const auto& when = model.rows()[index.row()].notification.time;
        return when ? timeText(*when, context.time.zone(), "d MMM HH:mm:ss.zzz") : QString();
    };
    return {{.title = "Time", .text = time, .namesZone = true, .help = "When the connector sent the notification."},
            {.title = "Connector", .help = "The connector's topic prefix."},
            {.title = "Id",
             .mono = true,
             .help = "The notification's id. For an incremental snapshot it is the id of the signal."},
            {.title = "Snapshot",
             .dropOrder = 1,
             .help = "Initial or incremental. A blocking snapshot reports as an initial one."},
            {.title = "Type", .help = "The notification's type, in Debezium's own word."},
            {.title = "Table", .help = "The table that it is about."},
            {.title = "State", .help = "The result that it reports for that table."},
            {.title = "Read from", .dropOrder = 2, .help = "The channels in which Highwater found it."}};
}

QList<ColumnStyle> signalColumns() {
    return {healthColumn(),
            {.title = "Sent", .namesZone = true, .help = "When the signal was written to the signal topic."},
            {.title = "Connector", .help = "The signal's key, which must be the connector's topic prefix."},
            {.title = "Id", .help = "The id that its sender gave it."},
            {.title = "Type", .help = "What it asks for."},
            {.title = "Tables", .dropOrder = 1, .help = "The tables that it names."},
            {.title = "Outcome", .help = "Whether the connector was seen to act on it."},
            {.title = "Its snapshot", .help = "How the snapshot that it started or changed stands now."}};
}

QList<ColumnStyle> unreadableColumns() {
    return {{.title = "Place", .stretch = 0, .help = "The record's offset or line."},
            {.title = "Why it could not be read", .help = "What is wrong with the record. The others were read."}};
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
      m_signals(new DataTable(context, models.sentSignals(), signalColumns())),
      m_unreadable(new DataTable(context, models.unreadable(), unreadableColumns())),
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

    auto* split = new SplitColumn(context.choices, "snapshots", m_stack, m_detail, 0.72);
    split->keepToShare();
    followPipelines(context);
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

void TimelineView::followPipelines(const ViewContext& context) {
    using ConnectorAt = std::function<QString(const QModelIndex&)>;
    const QList<std::pair<DataTable*, ConnectorAt>> tables{
        {m_operations,
         [this](const QModelIndex& row) { return m_models.operations().item(row).operation->connector; }},
        {m_notifications,
         [this](const QModelIndex& row) {
             return m_models.notifications().rows()[row.row()].notification.connector();
         }},
        {m_signals,
         [this](const QModelIndex& row) { return m_models.sentSignals().rows()[row.row()].signal.connector; }}};
    for (const auto& each : tables) {
        DataTable* table = each.first;
        const ConnectorAt connectorAt = each.second;
        table->rows().followLabel([&context, connectorAt](const QModelIndex& row, const QString& label) {
            return hasLabel(context.board, row.data(SourceRole).toString(), connectorAt(row), label);
        });
        offerDeeds(*table, [&context, table, connectorAt](const QModelIndex& row) {
            return deedsFor(context, row.data(SourceRole).toString(), connectorAt(table->rows().mapToSource(row)),
                            table->window());
        });
    }
}

void TimelineView::addTool(QWidget* tool) {
    m_tools->addWidget(tool);
}

void TimelineView::addBanner(QWidget* banner) {
    layout()->addWidget(banner);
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

    const std::pair selected(item.source, item.operation ? item.operation->connector : QString());
    if (std::exchange(m_selected, selected) != selected)
        emit selectedConnectorChanged();
    if (item.operation)
        m_detail->showItem(item, topicsOf(item.source, item.operation->connector));
    else if (item.notification)
        m_detail->showItem(item, topicsOf(item.source, item.notification->connector()));
    else
        m_detail->showNothing();
}

} // namespace hw::ui
