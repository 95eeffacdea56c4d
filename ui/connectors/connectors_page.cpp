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
    return {{.stretch = 0, .width = 28},
            {"Connector"},
            {"State"},
            {"Tasks running"},
            {.title = "Lag", .text = lag},
            {.stretch = 0, .dropOrder = 1, .width = 110},
            {"Since last event"},
            {"Last delivered"},
            {"Queue used, %"},
            {.title = "Notification topic", .dropOrder = 2}};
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
    m_tasks->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QVBoxLayout* below = columnOf({m_finding});
    below->addLayout(rowOf({m_lag, m_queue}), 3);
    below->addWidget(cardAround(m_tasks, Theme::padding), 2);
    connect(m_table, &DataTable::selectedChanged, this, &ConnectorsPage::refresh);
    return new SplitColumn(cardAround(m_table), widgetAround(below), 0.35);
}

void ConnectorsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_finding->choose(pipeline, rule);
    m_table->reveal(source, pipeline);
}

void ConnectorsPage::refresh() {
    const auto* row = m_table->selectedIn(m_connectors);
    if (!row)
        return;
    const QString& name = row->summary->id;
    const auto& status = row->detail->status;
    const bool sink = row->summary->values["kind"] == "sink";
    // A connector that Connect has paused reads no signal, so a signal's "Resume" would do nothing.
    QList<Command> commands;
    if (status && (status->any("PAUSED") || status->any("STOPPED")))
        commands << debezium::resumeCommand(row->detail->connectUrl, status->name);
    else if (!sink && (!status || status->tasksRun()))
        commands = signalCommands(name, {}, row->detail->topics);
    m_finding->showPipeline(*row, sink ? "Sink" : "Connector", commands);
    m_tasks->setFacts(deliveryFacts(*row, context()) + connectFacts(status));

    ChartSpec spec{.title = "Streaming lag",
                   .unit = Unit::Seconds,
                   .lines = {{{row->source, name, "lag"}, "lag"},
                             {{row->source, name, "frozen_lag"}, "frozen: no event for a minute", Ink::Grey, true},
                             {{row->source, name, "behind"}, "with the wait for Kafka", Ink::Violet}},
                   .note = "of the last event; includes clock skew",
                   .whenEmpty = row->detail->metrics ? "No event has been streamed in this range."
                                                     : "This comes from JMX: give the source its Jolokia address.",
                   .source = row->source,
                   .pipeline = name,
                   .labelsEvents = true};
    if (sink)
        spec.whenEmpty = "A sink's lag is that of its consumer group, on the Kafka page.";
    m_lag->setSpec(spec);
    spec.title = "Queue use";
    spec.unit = Unit::Percent;
    spec.lines = {{{row->source, name, "queue_used"}, "used", Ink::Violet}};
    spec.note = "full means that Kafka is the bottleneck";
    m_queue->setSpec(spec);
}

} // namespace hw::ui
