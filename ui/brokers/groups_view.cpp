#include "ui/brokers/groups_view.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

namespace hw::ui {
namespace {

QList<ColumnStyle> groupColumns() {
    return {healthColumn(),
            {.title = "Consumer group", .help = "The group's id."},
            {.title = "State", .help = "Whether its committed offsets keep up with its topics."},
            {.title = "Members", .dropOrder = 2, .help = "The consumers that are in the group now."},
            {.title = "Messages waiting", .help = "Messages past its committed offsets, in all partitions."},
            {.title = "Oldest", .help = "How long the oldest of them has waited."},
            trendColumn("The age of the oldest unread message", 1, 120),
            {.title = "Complete up to", .help = "It has read every change made at the origin before this time."},
            {.title = "Outlook", .help = "When it catches up, or when retention deletes what it has not read."}};
}

FactSheet::Facts partitionFacts(const kafka::GroupRow& row, Zone zone, Instant now) {
    const kafka::Group& group = *row.detail;
    QStringList topics;
    for (const Endpoint& topic : row.summary->transit.reads)
        topics << topic.name;
    FactSheet::Facts facts{{"reads", topics.join(", ")}};
    if (row.stale())
        return facts;
    facts.emplaceBack("partitions",
                      grouped(group.partitionCount) + (group.behind.isEmpty() ? ", with nothing waiting" : ""));
    for (const kafka::Group::Partition& each : group.behind) {
        QString text = counted(each.lag, "message");
        if (each.waitingSince)
            text += " since " + datedText(*each.waitingSince, zone, now);
        facts.emplaceBack(
            topics.size() == 1 ? "partition " + QString::number(each.number)
                               : each.topic + ' ' + QString::number(each.number),
            text + (each.committed ? ", from offset " + QString::number(*each.committed) : ", never committed"));
    }
    return facts;
}

} // namespace

GroupsView::GroupsView(const ViewContext& context, PipelineTable<kafka::GroupRow>& groups)
    : m_context(context),
      m_groups(groups),
      m_table(new DataTable(context, groups, groupColumns())),
      m_finding(new FindingBanner(context, "Copy")),
      m_age(new TimeChart(context)),
      m_lag(new TimeChart(context)),
      m_partitions(new FactSheet(context.theme)) {
    m_table->setAccessibleName("Consumer groups");
    m_table->setEmptyText("No consumer group is watched. List more under the source's consumer groups.");
    m_table->makeSortable();
    m_table->fitHeightToRows(10);
    m_table->rows().followLabel();
    offerDeeds(context, *m_table);
    m_partitions->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QVBoxLayout* below = columnOf({m_finding});
    below->addLayout(rowOf({m_age, m_lag}), 3);
    below->addWidget(cardAround(m_partitions, Theme::padding), 2);
    setLayout(
        columnOf({new SplitColumn(context.choices, "groups", cardAround(m_table), widgetAround(below), 0.35)}));
    connect(m_table, &DataTable::selectedChanged, this, &GroupsView::refresh);
}

void GroupsView::reveal(const QString& source, const QString& group, const QString& rule) {
    m_finding->choose(group, rule);
    m_table->reveal(source, group);
}

void GroupsView::refresh() {
    const kafka::GroupRow* row = m_table->selectedIn(m_groups);
    m_finding->parentWidget()->setVisible(row != nullptr);
    if (!row)
        return;
    const QString& id = row->summary->id;
    m_finding->showPipeline(*row, "Consumer group");
    m_partitions->setFacts(partitionFacts(*row, m_context.time.zone(), m_context.board.time()));
    ChartSpec spec{
        .title = "Lag in time",
        .unit = Unit::Seconds,
        .lines = {{{row->source, id, kafka::lagSecondsSeries}, "age of the oldest unread message"}},
        .source = row->source,
        .pipeline = id,
        .labelsEvents = true,
        .help = "How long the oldest unread message has waited. It climbs steadily while the group reads nothing."};
    m_age->setSpec(spec);
    spec.title = "Lag in messages";
    spec.unit = Unit::Count;
    spec.help = "Messages past the group's committed offsets, in all partitions.";
    spec.lines = {{{row->source, id, kafka::lagMessagesSeries}, "waiting", Ink::Violet}};
    m_lag->setSpec(spec);
}

DataTable* makeTopicTable(const ViewContext& context, KeyedTableModel<kafka::TopicRow>& topics) {
    auto* table = new DataTable(
        context, topics,
        {healthColumn(),
         {.title = "Topic", .stretch = 2, .help = "The topic's name."},
         {.title = "Partitions", .help = "How many partitions it has."},
         {.title = "Replicas", .dropOrder = 2, .help = "How many copies each partition should have."},
         {.title = "Offline", .help = "Partitions with no leader. They can be neither read nor written."},
         {.title = "Under-replicated", .help = "Partitions that have fewer copies in sync than they should."},
         {.title = "Messages a second",
          .help = "How fast it is written to. This is known only for topics that are part of a flow."},
         {.title = "Keeps", .help = "How long it keeps a message (retention.ms)."},
         {.title = "Watched readers",
          .dropOrder = 1,
          .help = "The consumer groups in this workspace that read it."}});
    table->setAccessibleName("Topics");
    table->makeSortable();
    return table;
}

} // namespace hw::ui
