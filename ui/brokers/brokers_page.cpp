#include "ui/brokers/brokers_page.h"

#include "models/systems/kafka/broker_metrics.h"
#include "models/systems/kafka/rule_catalogue.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

#include <QStackedWidget>

namespace hw::ui {
namespace {

QList<ChartSpec> brokerCharts(kafka::ChartGroup group, const kafka::BrokerRow& row) {
    using Name = kafka::BrokerMetrics;
    const auto line = [&](const char* name, const QString& label, Ink ink = Ink::Blue) {
        // Dashed, so that an equal number alive shows through.
        const bool dashed = QStringList{Name::deadFetchers, Name::deadCleaners}.contains(name);
        return ChartLine{{row.source, row.summary->id, name},
                         row.detail->derived.contains(name) ? label + " (derived)" : label,
                         ink,
                         dashed};
    };
    const auto chart = [&](const QString& title, Unit unit, const QList<ChartLine>& lines, const QString& help,
                           const QString& whenEmpty =
                               "The broker has not reported this in this range, so it is unknown.") {
        return ChartSpec{.title = title,
                         .unit = unit,
                         .lines = lines,
                         .whenEmpty = whenEmpty,
                         .source = row.source,
                         .pipeline = row.summary->id,
                         .labelsEvents = true,
                         .help = help};
    };
    const ChartSpec sinceClean =
        chart("Time since the cleaner ran", Unit::Seconds, {line(Name::secondsSinceClean, "since the last run")},
              "An idle log cleaner runs every 15 s. A line that keeps climbing means that it is stuck or dead.");
    if (group == kafka::ChartGroup::Threads)
        return {chart("Replica fetcher threads", Unit::Count,
                      {line(Name::aliveFetchers, "alive", Ink::Green), line(Name::deadFetchers, "dead", Ink::Red)},
                      "The threads that copy partitions from their leaders. A broker that follows no partition has "
                      "none."),
                chart("Log cleaner threads", Unit::Count,
                      {line(Name::aliveCleaners, "alive", Ink::Green), line(Name::deadCleaners, "dead", Ink::Red)},
                      "The threads that compact topics. A thread that hangs still counts as alive."),
                chart("Cleaner live-thread rate", Unit::Count,
                      {line(Name::cleanerLiveRate, "alive over configured", Ink::Green)},
                      "The share of the configured cleaner threads that are alive. It should be 1.",
                      "This needs the number of cleaner threads that the broker is configured with: give the "
                      "source its cleaner_threads."),
                sinceClean};
    if (group == kafka::ChartGroup::Replication)
        return {chart("Failed partitions", Unit::Count,
                      {line(Name::failedPartitions, "dropped by a fetcher", Ink::Amber)},
                      "Partitions that this broker has stopped copying after an error. A brief rise when a leader "
                      "changes is normal."),
                chart("Replica lag", Unit::Count, {line(Name::maxLag, "messages")},
                      "How far this broker's slowest replica is behind its leader (MaxLag). The figure stops "
                      "changing once its fetcher is dead."),
                chart("Under-replicated partitions", Unit::Count,
                      {line(Name::underReplicated, "of those that it leads", Ink::Amber)},
                      "Partitions that this broker leads and that lack a copy in sync. The cause is usually on "
                      "another broker."),
                chart("Offline partitions", Unit::Count,
                      {line(Name::offlinePartitions, "in the cluster", Ink::Red)},
                      "Partitions with no leader. They can be neither read nor written.",
                      "Only a controller reports this."),
                chart("Offline log directories", Unit::Count,
                      {line(Name::offlineLogDirectories, "directories", Ink::Red)},
                      "Directories that the broker has given up after a disk error.")};
    return {chart("Uncleanable partitions", Unit::Count,
                  {line(Name::uncleanablePartitions, "partitions", Ink::Amber)},
                  "Partitions that the cleaner skips after an error. They grow without being compacted."),
            chart("Uncleanable bytes", Unit::Bytes, {line(Name::uncleanableBytes, "bytes", Ink::Amber)},
                  "The size of what the cleaner skips."),
            chart("Dirty ratio", Unit::Percent, {line(Name::dirtyPercent, "of the dirtiest log")},
                  "The share of the dirtiest log that is not yet compacted. The figure stops changing once every "
                  "cleaner is dead."),
            sinceClean};
}

FactSheet::Facts deathFacts(const kafka::Broker& broker, Zone zone) {
    const auto text = [zone](Instant time) {
        return QString(timeText(time, zone, "d MMM HH:mm:ss ") + zoneName(zone, time));
    };
    FactSheet::Facts facts;
    for (const kafka::Death& death : broker.deaths)
        facts.emplaceFront(
            death.threadName(),
            (death.after ? "died between " + text(*death.after) + " and " : "was dead at the first poll, ") +
                text(death.before) + (death.cleared ? "; none dead since " + text(*death.cleared) : QString()));
    return facts.isEmpty()
               ? FactSheet::Facts{{"none",
                                   "No thread has been seen to die since Highwater began to watch this broker."}}
               : facts;
}

} // namespace

BrokersPage::BrokersPage(const ViewContext& context)
    : Page(context, {"brokers", "Kafka", "kafka", "Kafka",
                     "Add a cluster to see how far each consumer group has read, and a broker or one of its "
                     "threads the moment that it dies.",
                     "The source lists no brokers."}),
      m_models(context.board.models<kafka::KafkaModels>("kafka")) {}

QWidget* BrokersPage::makeContent() {
    m_tabs = new Segments("View", {"Brokers", "Consumer groups", "Topics"});
    m_consumers = new GroupsView(context(), m_models.groups);
    m_topics = makeTopicTable(context(), m_models.topics);
    m_views = new QStackedWidget;
    for (QWidget* view : std::initializer_list<QWidget*>{makeBrokers(), m_consumers, cardAround(m_topics)})
        m_views->addWidget(view);
    chooseWorstTab();
    connect(m_tabs, &Segments::chosen, this, &BrokersPage::refresh);
    QVBoxLayout* column = columnOf({m_tabs});
    column->addWidget(m_views, 1);
    return widgetAround(column);
}

void BrokersPage::chooseWorstTab() {
    const auto mostUrgent = [](const auto& model) {
        int most = urgency(Health::Ok);
        for (const PipelineRow& row : model.rows())
            most = std::min(most, urgency(row.health()));
        return most;
    };
    m_tabs->choose(mostUrgent(m_models.groups) < mostUrgent(m_models.brokers) ? Groups : Brokers);
}

QWidget* BrokersPage::makeBrokers() {
    m_grid = new BrokerGrid(context(), m_models.brokers);
    m_detail = new QWidget;
    m_finding = new FindingBanner(context(), "Copy");
    m_groups = new Segments("Charts", {"Threads", "Replication", "Cleaning", "Deaths"});
    m_charts = new ChartGrid(context());
    m_deaths = new FactSheet(context().theme);
    m_stack = new QStackedWidget;
    m_stack->addWidget(m_charts);
    m_stack->addWidget(cardAround(m_deaths, Theme::padding));
    m_detail->setLayout(columnOf({m_finding, m_groups, m_stack}));
    connect(m_grid, &BrokerGrid::picked, this, &BrokersPage::refresh);
    connect(m_groups, &Segments::chosen, this, &BrokersPage::refresh);
    return new SplitColumn(context().choices, "brokers", cardAround(m_grid), m_detail, 0.36);
}

void BrokersPage::searchContent(const QString& text) {
    m_grid->rows().setSearch(text);
    m_consumers->setSearch(text);
    m_topics->rows().setSearch(text);
    refresh();
}

void BrokersPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    if (rule == Navigator::topics) {
        m_tabs->choose(Topics);
    } else if (m_models.groups.find(source, pipeline)) {
        m_tabs->choose(Groups);
        m_consumers->reveal(source, pipeline, rule);
    } else {
        m_tabs->choose(Brokers);
    }
    m_finding->choose(pipeline, rule);
    m_grid->reveal(source, pipeline);
    using enum kafka::ChartGroup;
    const kafka::ChartGroup otherwise = rule.isEmpty() ? Threads : Replication;
    m_groups->choose(static_cast<int>(chartFor(kafka::rule::catalogue, rule, otherwise)));
    refresh();
}

void BrokersPage::refresh() {
    const bool hasCluster = !m_models.groups.rows().isEmpty() || !m_models.topics.rows().isEmpty();
    const int tab = hasCluster ? m_tabs->current() : Brokers;
    m_tabs->setVisible(hasCluster);
    m_views->setCurrentIndex(tab);
    if (tab == Brokers)
        refreshBrokers();
    else if (tab == Groups)
        m_consumers->refresh();
}

void BrokersPage::refreshBrokers() {
    const kafka::BrokerRow* row = m_grid->settleSelection();
    m_detail->setVisible(row != nullptr);
    if (!row)
        return;
    m_finding->showPipeline(*row, "Broker");
    const auto group = static_cast<kafka::ChartGroup>(m_groups->current());
    m_stack->setCurrentIndex(group == kafka::ChartGroup::Deaths ? 1 : 0);
    if (group == kafka::ChartGroup::Deaths)
        m_deaths->setFacts(deathFacts(*row->detail, context().time.zone()));
    else
        m_charts->showCharts(brokerCharts(group, *row));
}

} // namespace hw::ui
