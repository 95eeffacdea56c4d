#include "ui/connectors/connectors_page.h"

#include "models/systems/debezium/connect_commands.h"
#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/signal_commands.h"
#include "models/text/wording.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

namespace hw::ui {
namespace {

QList<ColumnStyle> connectorColumns(const PipelineTable<debezium::ConnectorRow>& model) {
    const auto lag = [&model](const QModelIndex& index) {
        const auto& row = model.rows()[index.row()];
        const QString text = cellText(row.cell(index.column()), {}, {});
        return !text.isEmpty() && !row.heldUp() && row.detail->metrics && row.detail->metrics->lagFrozen()
                   ? text + " (frozen)"
                   : text;
    };
    return {
        healthColumn(),
        {.title = "Connector", .help = "A source connector's topic prefix, or a sink's name."},
        {.title = "State",
         .help = "What Highwater sees it doing. Kafka Connect says RUNNING for a stalled connector too."},
        {.title = "Tasks running", .help = "Tasks that Kafka Connect reports as RUNNING, of all its tasks."},
        {.title = "Lag",
         .text = lag,
         .help = "How old the last event was when Debezium read it. “Frozen” means that no event has come for a "
                 "minute."},
        trendColumn("The lag", 1, 1),
        {.title = "Since last event", .help = "How long ago Debezium last read an event from its database."},
        {.title = "Last delivered", .help = "When Kafka was last seen to take a record from it."},
        {.title = "Queue used, %",
         .help = "How full Debezium's queue is. It fills up when records cannot be passed on."},
        {.title = "Notification topic", .dropOrder = 2, .help = "The topic in which it reports its snapshots."}};
}

QList<Command> commandsFor(const debezium::ConnectorRow& row) {
    const auto& status = row.detail->status;
    // A connector that Connect has paused reads no signal, so a signal's "Resume" would do nothing.
    const bool halted = status && (status->any("PAUSED") || status->any("STOPPED"));
    // After a lost slot, only its findings know whether it can be resumed.
    if (halted && row.summary->transit.omissions.contains(QString()))
        return {};
    if (halted)
        return {debezium::resumeCommand(row.detail->connectUrl, status->name)};
    if (row.summary->values["kind"] != "sink" && (!status || status->tasksRun()))
        return signalCommands(row.summary->id, {}, row.detail->topics);
    return {};
}

FactSheet::Facts connectFacts(const std::optional<debezium::ConnectStatus>& status) {
    if (!status)
        return {
            {"Kafka Connect",
             "Does not list this connector, or is not read. With its address the source shows tasks and traces."}};
    FactSheet::Facts facts{{"name in Connect", status->name}, {"consumer group", status->group}};
    for (const debezium::ConnectUnit& unit : status->units) {
        facts.emplaceBack(unit.name, unit.state + " on " + unit.worker);
        facts.emplaceBack(QString(), unit.trace);
    }
    if (status->isSink())
        return facts;
    facts.emplaceBack("database", status->database);
    facts.emplaceBack("replication slot", status->slot);
    facts.emplaceBack("notifications", status->notificationChannels.isEmpty()
                                           ? "off: set notification.enabled.channels"
                                           : status->notificationChannels);
    facts.emplaceBack("notification topic", status->notificationTopic);
    facts.emplaceBack("signal topic", status->signalTopic);
    return facts;
}

FactSheet::Facts deliveryFacts(const debezium::ConnectorRow& row, const ViewContext& context) {
    const Transit& transit = row.summary->transit;
    const QString time = transit.completeUpTo
                             ? datedText(*transit.completeUpTo, context.time.zone(), context.board.time())
                             : "not known";
    FactSheet::Facts facts;
    if (transit.isStage)
        facts.emplaceBack("complete up to", transit.caveat.isEmpty() ? time : time + ". " + transit.caveat);
    if (const qint64 dropped = row.summary->values["dropped_records"].toInteger(); dropped > 0)
        facts.emplaceBack("dropped", counted(dropped, "record"));
    if (row.stale() || !row.detail->metrics)
        return facts;
    const auto& databases = row.detail->metrics->databases;
    for (auto database = databases.begin(); database != databases.end(); ++database) {
        const QString lag = database->lag ? spelled(*database->lag) : "no event yet";
        facts.emplaceBack("lag of " + database.key(), database->frozen() ? lag + " (frozen)" : lag);
    }
    return facts;
}

} // namespace

ConnectorsPage::ConnectorsPage(const ViewContext& context)
    : Page(context, {"connectors", "Connectors", "debezium", "Debezium",
                     "Add a deployment to see whether each connector really delivers, whatever Kafka Connect says.",
                     "The source answers, but no connector has reported anything yet."}),
      m_connectors(context.board.models<debezium::SnapshotModels>("debezium").connectors()) {}

bool ConnectorsPage::shows(const QString& rule) const {
    using debezium::TroubleView;
    return chartFor(debezium::rule::catalogue, rule, TroubleView::Connectors) == TroubleView::Connectors;
}

QWidget* ConnectorsPage::makeContent() {
    m_table = new DataTable(context(), m_connectors, connectorColumns(m_connectors));
    m_finding = new FindingBanner(context(), "Copy command");
    m_lag = new TimeChart(context());
    m_queue = new TimeChart(context());
    m_tasks = new FactSheet(context().theme);
    m_table->setAccessibleName("Connectors");
    m_table->makeSortable();
    m_table->fitHeightToRows(10);
    m_table->rows().followLabel();
    offerDeeds(*m_table, [this](const QModelIndex& index) {
        const auto& row = m_connectors.rows()[m_table->rows().mapToSource(index).row()];
        return deedsFor(context(), row.source, row.key(), window(), commandsFor(row));
    });
    m_tasks->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QVBoxLayout* below = columnOf({m_finding});
    below->addLayout(rowOf({m_lag, m_queue}), 3);
    below->addWidget(cardAround(m_tasks, Theme::padding), 2);
    connect(m_table, &DataTable::selectedChanged, this, &ConnectorsPage::refresh);
    return new SplitColumn(context().choices, "connectors", cardAround(m_table), widgetAround(below), 0.35);
}

void ConnectorsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_finding->choose(pipeline, rule);
    m_table->reveal(source, pipeline);
}

void ConnectorsPage::refresh() {
    const auto* row = m_table->selectedIn(m_connectors);
    m_finding->parentWidget()->setVisible(row != nullptr);
    if (!row)
        return;
    const QString& name = row->summary->id;
    const auto& status = row->detail->status;
    const bool sink = row->summary->values["kind"] == "sink";
    m_finding->showPipeline(*row, sink ? "Sink" : "Connector", commandsFor(*row));
    m_tasks->setFacts(deliveryFacts(*row, context()) + connectFacts(status));

    ChartSpec spec{.title = "Streaming lag",
                   .unit = Unit::Seconds,
                   .lines = {{{row->source, name, "lag"}, "lag"},
                             {{row->source, name, "frozen_lag"}, "frozen: no event for a minute", Ink::Grey, true},
                             {{row->source, name, "behind"}, "with the wait for Kafka", Ink::Violet}},
                   .whenEmpty =
                       row->detail->metrics
                           ? "No event has been streamed in this range."
                           : "This comes from JMX. Give the source the address of Jolokia or of the JMX exporter.",
                   .source = row->source,
                   .pipeline = name,
                   .labelsEvents = true,
                   .help = "How old the last event was when Debezium read it, and how old changes are when Kafka "
                           "takes them. A difference between the clocks counts as lag."};
    if (sink)
        spec.whenEmpty = "A sink's lag is that of its consumer group, on the Kafka page.";
    m_lag->setSpec(spec);
    spec.title = "Queue use";
    spec.unit = Unit::Percent;
    spec.lines = {{{row->source, name, "queue_used"}, "used", Ink::Violet}};
    spec.help =
        "How full Debezium's queue is. A full queue means that Kafka takes records more slowly than they are read.";
    m_queue->setSpec(spec);
}

} // namespace hw::ui
