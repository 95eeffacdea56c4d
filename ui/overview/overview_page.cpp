#include "ui/overview/overview_page.h"

#include "models/board/labelled.h"
#include "ui/flows/flow_columns.h"
#include "ui/widgets/parts.h"

namespace hw::ui {
namespace {

constexpr int mostCards = 8;

QList<ColumnStyle> pipelineColumns(const Board& board) {
    const auto calmBelow = [&board](const QModelIndex& index) {
        return board.pipelines().rows()[index.row()].summary->glance.calmBelow;
    };
    return {healthColumn(),
            {.title = "Pipeline", .stretch = 2, .help = "Press Enter or double-click to open its page."},
            {.title = "Kind", .dropOrder = 2, .help = "What kind of pipeline it is."},
            {.title = "Source", .dropOrder = 1, .help = "The source that it is read from."},
            {.title = "State", .help = "What Highwater sees it doing."},
            {.title = "Behind", .help = "Its own lag, in time or in changes."},
            {.title = "Trend",
             .stretch = 0,
             .width = 130,
             .scaleOf = calmBelow,
             .help = "Its main figure, over the chosen time range."},
            {.title = "Outlook",
             .stretch = 2,
             .help = "What happens if nothing is done, or why its state is not known."}};
}

QString invitationToAdd(const Systems& systems) {
    QString sources;
    for (qsizetype at = 0; at < systems.size(); ++at) {
        if (at > 0)
            sources += at + 1 == systems.size() ? " or " : ", ";
        sources += systems[at].sourceInWords;
    }
    return "Add " + sources + " to see how far their data has safely got.";
}

} // namespace

OverviewPage::OverviewPage(const ViewContext& context, LaneTitles lanes)
    : Page(context, {"overview",
                     "Overview",
                     {},
                     {},
                     invitationToAdd(context.board.systems()),
                     "The sources answer, but none of them runs a pipeline."}),
      m_lanes(std::move(lanes)),
      m_tableChoice(new Segments("List", {"Flows", "Pipelines"})) {}

QWidget* OverviewPage::makeContent() {
    m_verdict = new VerdictLine(context());
    m_blindSpots = new BlindSpotLine(context());
    m_more = linkButton({});
    m_timeline = new LaneTimeline(context(), m_lanes);
    m_tiles = new FlowTiles(context());
    QWidget* cards = widgetAround(columnOf({}, 8));
    for (int card = 0; card < mostCards; ++card)
        cards->layout()->addWidget(m_cards.emplaceBack(new FindingCard(context(), 2)));
    qobject_cast<QBoxLayout*>(cards->layout())->addWidget(m_more, 0, Qt::AlignRight);
    cards->layout()->setAlignment(Qt::AlignTop);
    QVBoxLayout* column = columnOf({m_tiles, m_verdict, m_blindSpots, cards, m_timeline}, 8);
    // Findings come and go during a drag, and must not move the timeline from under the pointer.
    connect(m_timeline, &LaneTimeline::draggingChanged, cards, [cards](bool dragging) {
        const int height = cards->height();
        cards->setMinimumHeight(dragging ? height : 0);
        cards->setMaximumHeight(dragging ? height : QWIDGETSIZE_MAX);
    });
    column->addWidget(makeTables(), 1);
    connect(m_more, &QPushButton::clicked, this, [this] { emit context().navigator.pageWanted("findings"); });
    return scrollAround(widgetAround(column));
}

QWidget* OverviewPage::makeTables() {
    m_flows = makeFlowTable(context());
    m_tables = columnOf({m_flows});
    connect(m_flows, &DataTable::activated, this, [this](const QModelIndex& row) {
        emit context().navigator.flowWanted(row.data(SourceRole).toString(), row.data(KeyRole).toString());
    });
    connect(m_tableChoice, &Segments::chosen, this, &OverviewPage::showTable);
    QWidget* card = cardAround(widgetAround(m_tables));
    // Scrolling keeps a tall stack of findings from making the window grow.
    card->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    card->setMinimumHeight(170);
    return card;
}

void OverviewPage::showTable() {
    const bool hasFlows = !context().board.flows().rows().isEmpty();
    const bool showsFlows = hasFlows && m_tableChoice->current() == 0;
    if (!showsFlows && !m_pipelines) {
        m_pipelines = new DataTable(context(), context().board.pipelines(), pipelineColumns(context().board));
        m_pipelines->setAccessibleName("Pipelines");
        m_pipelines->makeSortable();
        m_pipelines->rows().followLabel();
        offerDeeds(context(), *m_pipelines);
        m_pipelines->rows().setSearch(m_search);
        m_tables->addWidget(m_pipelines);
        connect(m_pipelines, &DataTable::activated, this, [this](const QModelIndex& row) {
            emit context().navigator.pipelineWanted(row.data(SourceRole).toString(), row.data(KeyRole).toString(),
                                                    {});
        });
    }
    m_tableChoice->setEnabled(hasFlows);
    m_flows->setVisible(showsFlows);
    if (m_pipelines)
        m_pipelines->setVisible(!showsFlows);
}

void OverviewPage::searchContent(const QString& text) {
    m_search = text;
    for (const DataTable* table : {m_flows, m_pipelines}) {
        if (table)
            table->rows().setSearch(text);
    }
}

void OverviewPage::resizeEvent(QResizeEvent* /*event*/) {
    if (!m_cards.isEmpty())
        showCards();
}

void OverviewPage::showCards() {
    // By the window's height, so that a banner coming or going moves nothing.
    constexpr int cardHeight = 100;
    constexpr int briefHeight = 48;
    constexpr int lineHeight = 22;
    QList<Incident> incidents = context().board.openIncidents();
    incidents.removeIf(
        [this](const Incident& each) { return !hasLabel(context().board, each, context().choices.label()); });
    // Each incident has at least a line. What room is left goes to the worst, whose cards are then shown in full.
    const qsizetype shown = std::min(incidents.size(), m_cards.size());
    qsizetype room = window()->height() - 560 - briefHeight * shown;
    for (qsizetype at = 0; at < shown; ++at) {
        const Incident& incident = incidents.at(at);
        room -= cardHeight - briefHeight + lineHeight * std::min<qsizetype>(incident.others.size(), 4);
        if (at == 0 || room >= 0)
            m_cards[at]->showIncident(incident);
        else
            m_cards[at]->showBriefly(incident);
    }
    for (qsizetype card = 0; card < m_cards.size(); ++card)
        m_cards[card]->setVisible(card < shown);
    const QList<Incident> left = incidents.sliced(shown);
    const qsizetype critical = std::ranges::count(left, Health::Critical, &Incident::health);
    m_more->setVisible(!left.isEmpty());
    m_more->setText(counted(left.size(), "more incident") +
                    (critical > 0 ? ", " + grouped(critical) + " critical" : "") + "  ›");
}

void OverviewPage::refresh() {
    m_tiles->refresh();
    // Without flows, as in a file from before there were any, the counts lead.
    m_verdict->setVisible(m_tiles->isHidden());
    if (m_tiles->isHidden())
        m_verdict->showFindings(context().board.openFindings());
    m_blindSpots->refresh();
    showCards();
    m_timeline->refresh();
    showTable();
}

} // namespace hw::ui
