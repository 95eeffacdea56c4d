#include "ui/flows/flows_page.h"

#include "models/flows/flow_words.h"
#include "models/text/wording.h"
#include "ui/flows/flow_columns.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

namespace hw::ui {
namespace {

ChartSpec completenessChart(const Flow& flow, const FlowMap& map) {
    static constexpr std::array inks{Ink::Blue, Ink::Green, Ink::Violet, Ink::Amber};
    ChartSpec spec{.title = "Complete up to",
                   .unit = Unit::Timestamp,
                   .lines = {{.label = "now", .ink = Ink::Grey, .dashed = true}},
                   .whenEmpty = "No time could be proved in this range.",
                   .fromZero = false,
                   .source = flow.heldUpBy.value_or(flow.origin).source,
                   .pipeline = flow.heldUpBy.value_or(flow.origin).id,
                   .labelsEvents = true,
                   .help = "For each stage, the time before which every change has passed it. A healthy stage "
                           "follows the present, and a stopped one goes flat."};
    if (flow.stages.size() == 1) {
        spec.title = "Behind its origin";
        spec.help = "The time between the last change that is known to have arrived and the present.";
        spec.unit = Unit::Seconds;
        spec.fromZero = true;
        spec.lines = {{{flow.origin.source, flow.origin.id, behindOriginSeries}, flow.origin.name}};
        return spec;
    }
    QList<StageName> shown;
    for (const StageName& stage : QList{flow.origin, flow.heldUpBy.value_or(flow.origin)} + flow.stages) {
        const Stage* found = map.find(stage.source, stage.id);
        if (found && !map.readerOf(*found) && !shown.contains(stage) && shown.size() < std::ssize(inks))
            shown << stage;
    }
    for (qsizetype at = 0; at < shown.size(); ++at)
        spec.lines << ChartLine{{shown[at].source, shown[at].id, completeUpToSeries}, shown[at].name, inks.at(at)};
    return spec;
}

ChartSpec stageChart(const QString& source, const PipelineSummary& summary) {
    const Glance& glance = summary.glance;
    // The axis shows the unit.
    ChartSpec spec{
        .title = capitalised(glance.seriesTitle.section(", seconds", 0, 0)),
        .lines = {{{source, summary.id, glance.series}, summary.name}},
        .source = source,
        .pipeline = summary.id,
        .help =
            "The main figure of the stage that is selected above, or of the slot or group that it reads through."};
    if (glance.unit != Glance::Unit::Count)
        spec.unit = glance.unit == Glance::Unit::Bytes ? Unit::Bytes : Unit::Seconds;
    if (!glance.limitSeries.isEmpty())
        spec.lines << ChartLine{{source, summary.id, glance.limitSeries}, "limit", Ink::Red, true};
    return spec;
}

} // namespace

FlowsPage::FlowsPage(const ViewContext& context)
    : Page(context,
           {.id = "flows",
            .title = "Flows",
            .invitation = "Add a database, its connectors and their Kafka cluster. Highwater links them by "
                          "what they read and write.",
            .nothingRunning =
                "No source has a pipeline that carries data. Files from version 0.1 have no flows."}) {}

QWidget* FlowsPage::makeFlowCard() {
    m_headline = new TextBlock(context().theme, Theme::Face::Heading, false, 2);
    m_outlook = new TextBlock(context().theme, Theme::Face::Body, true, 2);
    m_headline->setObjectName("flowHeadline");
    m_outlook->setObjectName("flowOutlook");
    m_diagram = new FlowDiagram(context().theme);
    m_scroll = scrollAround(m_diagram);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setMinimumHeight(FlowDiagram::roomFor(2));
    QPushButton* openStage = linkButton("Open the stage");
    QPushButton* copy = linkButton("Copy status");
    QHBoxLayout* top = rowOf({openStage, copy}, 4);
    top->insertWidget(0, m_headline, 1);
    QVBoxLayout* column = columnOf({m_outlook}, 2);
    column->insertLayout(0, top);
    column->addSpacing(Theme::gap);
    column->addWidget(m_scroll, 1);

    connect(m_diagram, &FlowDiagram::opened, this, &FlowsPage::open);
    connect(m_diagram, &FlowDiagram::pickChanged, this, &FlowsPage::showSelected);
    connect(m_diagram, &FlowDiagram::reached, m_scroll,
            [this](QWidget* box) { m_scroll->ensureWidgetVisible(box); });
    connect(openStage, &QPushButton::clicked, this, [this] {
        if (const FlowScene::Box* box = m_diagram->picked())
            open(*box);
    });
    connect(copy, &QPushButton::clicked, this, [this] {
        const QString zone = zoneName(context().time.zone(), context().board.time());
        copyText(QString("%1 (%2). %3").arg(m_headline->text(), zone, m_outlook->text()));
    });
    return cardAround(column);
}

QWidget* FlowsPage::makeContent() {
    m_table = makeFlowTable(context());
    m_table->fitHeightToRows(8);
    m_complete = new TimeChart(context());
    m_stage = new TimeChart(context());
    QHBoxLayout* charts = rowOf({});
    charts->addWidget(m_complete, 3);
    charts->addWidget(m_stage, 2);
    QVBoxLayout* below = columnOf({});
    below->addWidget(makeFlowCard(), 6);
    below->addLayout(charts, 5);
    m_detail = widgetAround(below);
    connect(m_table, &DataTable::selectedChanged, this, &FlowsPage::showSelected, Qt::QueuedConnection);
    return new SplitColumn(context().choices, "flows", cardAround(m_table), m_detail, 0.28);
}

void FlowsPage::revealInContent(const QString& source, const QString& pipeline, const QString& /*rule*/) {
    context().board.flows();
    m_table->reveal(source, pipeline);
    showSelected();
}

void FlowsPage::refresh() {
    showSelected();
}

void FlowsPage::showSelected() {
    const FlowRow* row = m_table->selectedIn(context().board.flows());
    m_detail->setVisible(row != nullptr);
    if (!row)
        return;
    const Flow flow = row->flow;
    const Instant now = context().board.time();
    m_headline->setText(flowHeadline(flow, context().time.zone(), now));
    m_outlook->setText(flowOutlook(flow, now));
    m_diagram->showScene(flow.origin.source + '\n' + flow.origin.id, FlowScene::of(context(), flow));
    showCharts(flow);
}

void FlowsPage::showCharts(const Flow& flow) {
    const FlowMap& map = context().board.flows().map();
    m_complete->setSpec(completenessChart(flow, map));
    const FlowScene::Box* box = m_diagram->picked();
    const Stage* stage = box ? map.find(box->source, box->pipeline) : nullptr;
    if (!stage)
        stage = map.find(flow.origin.source, flow.origin.id);
    // A stopped reader's own figures stand still, while those of its slot or group tell how long there is.
    if (const Stage* holder = stage ? map.holderOf(*stage) : nullptr;
        holder && (stage->transit().deadline || stage->summary->glance.series.isEmpty()))
        stage = holder;
    if (stage)
        m_stage->setSpec(stageChart(stage->source, *stage->summary));
}

void FlowsPage::open(const FlowScene::Box& box) {
    if (box.kind != FlowScene::Box::Kind::Gap) {
        const QString shown = box.kind == FlowScene::Box::Kind::Topics ? Navigator::topics : "";
        emit context().navigator.pipelineWanted(box.source, box.pipeline, shown);
        return;
    }
    QJsonObject keys;
    for (const System& system : context().board.systems()) {
        if (const auto draft = system.draftFor && box.endpoint ? system.draftFor(*box.endpoint) : std::nullopt) {
            keys = *draft;
            keys[key::type] = system.type;
        } else if (!box.endpoint && system.writes == Endpoint::Kind::Topic) {
            keys[key::type] = system.type;
        }
    }
    emit context().navigator.sourceWanted(keys);
}

} // namespace hw::ui
