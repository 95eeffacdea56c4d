#include "ui/snapshots/item_detail.h"

#include "models/systems/debezium/explanations.h"
#include "ui/widgets/parts.h"

#include <QJsonDocument>

namespace hw::ui {
namespace {

/// The row's own notification, or else its latest.
debezium::Notification notificationOf(const debezium::TimelineItem& item) {
    if (item.notification)
        return *item.notification;
    const auto last = [](const QList<debezium::Notification>& list) { return list.value(list.size() - 1); };
    if (item.table)
        return last(item.table->notifications);
    debezium::Notification latest = last(item.operation->notifications);
    for (const debezium::TableScan& table : item.operation->tables) {
        if (const auto each = last(table.notifications); each.order > latest.order || latest.type.isEmpty())
            latest = each;
    }
    return latest;
}

FactSheet::Facts payloadOf(const debezium::Notification& notification, Zone zone) {
    const auto& time = notification.time;
    FactSheet::Facts facts{
        {"type", notification.type},
        {"id", notification.id},
        {"timestamp",
         time ? timeText(*time, zone, "yyyy-MM-dd HH:mm:ss.zzz ") + zoneName(zone, *time) : QString()}};
    for (const auto& [key, value] : notification.data.entries())
        facts.emplaceBack(key, value);
    facts.emplaceBack("read from", notification.channelNames().join(", "));
    facts.emplaceBack("raw", QString::fromUtf8(notification.payload()));
    return facts;
}

QList<Command> commandsAbout(const debezium::TimelineItem& item, const debezium::Notification& notification,
                             const debezium::Topics& topics) {
    if (!item.operation) {
        const QStringList tables =
            notification.table().isEmpty() ? QStringList() : QStringList{notification.table()};
        const bool keyless = notification.data.value("status") == "NO_PRIMARY_KEY";
        return signalCommands(notification.connector(), tables, topics,
                              keyless ? debezium::CopyMethod::WithoutKey : debezium::CopyMethod::Incremental);
    }
    const debezium::Operation& operation = *item.operation;
    if (!item.table || item.table->name.isEmpty())
        return signalCommands(operation.connector, operation.tableNames(), topics,
                              copyMethodFor(operation.tables, operation));
    if (item.table->leftOut)
        return {};
    return signalCommands(operation.connector, {item.table->name}, topics, copyMethodFor({*item.table}, operation));
}

} // namespace

ItemDetail::ItemDetail(const ViewContext& context)
    : m_context(context),
      m_headline(new TextBlock(context.theme, Theme::Face::Heading, false, 1)),
      m_meaning(new TextBlock(context.theme, Theme::Face::Body, true, 2)),
      m_payload(new FactSheet(context.theme)),
      m_copyJson(linkButton("Copy JSON")),
      m_copySignal(menuLink("Copy signal", [this](QMenu& menu) { addCopyEntries(menu, m_commands); })) {
    QHBoxLayout* top = rowOf({m_headline, m_copySignal, m_copyJson}, 4);
    top->setStretch(0, 1);
    QVBoxLayout* column = columnOf({m_meaning, m_payload}, 4);
    column->insertLayout(0, top);
    column->insertSpacing(2, 4);
    column->setContentsMargins(Theme::padding, Theme::gap, Theme::padding, Theme::gap);
    setLayout(column);
    connect(m_copyJson, &QPushButton::clicked, this, [this] { copyText(m_json); });
    showNothing();
}

void ItemDetail::showNothing() {
    m_headline->setText("Nothing is selected");
    m_meaning->setText("Select a row to see what it means and its payload.");
    m_payload->setFacts({});
    m_copyJson->hide();
    m_copySignal->hide();
}

void ItemDetail::showItem(const debezium::TimelineItem& item, const debezium::Topics& topics) {
    if (!item.operation && !item.notification) {
        showNothing();
        return;
    }
    const bool aboutTable = item.operation && item.table && !item.table->name.isEmpty();
    const debezium::Notification notification = notificationOf(item);
    const debezium::Explanation explanation = item.notification ? explain(*item.notification)
                                              : aboutTable      ? explain(*item.table, *item.operation)
                                                                : explain(*item.operation);
    m_headline->setText(explanation.headline);
    m_meaning->setText(explanation.detail + ' ' + explanation.nextStep);
    m_payload->setFacts(payloadOf(notification, m_context.time.zone()));
    m_json = QString::fromUtf8(QJsonDocument(notification.toJson()).toJson());

    m_commands = commandsAbout(item, notification, topics);
    m_copyJson->setVisible(!notification.type.isEmpty());
    m_copySignal->setVisible(!m_commands.isEmpty());
}

} // namespace hw::ui
