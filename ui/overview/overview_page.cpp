#include "ui/overview/overview_page.h"

#include "ui/widgets/parts.h"

#include <QSet>

namespace hw::ui {
namespace {

constexpr int mostCards = 5;

QList<ColumnStyle> pipelineColumns(const Board& board) {
    const auto calmBelow = [&board](const QModelIndex& index) {
        return board.pipelines().rows()[index.row()].summary->glance.calmBelow;
    };
    return {{.stretch = 0, .width = 28},
            {"Pipeline", 2},
            {.title = "Kind", .dropOrder = 2},
            {.title = "Source", .dropOrder = 1},
            {"State"},
            {"Behind"},
            {.title = "Trend", .stretch = 0, .width = 130, .scaleOf = calmBelow},
            {"Outlook", 2}};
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
      m_lanes(std::move(lanes)) {}

QWidget* OverviewPage::makeContent() {
    m_verdict = new VerdictLine(context());
    m_blindSpots = new BlindSpotLine(context());
    m_more = linkButton({});
    m_timeline = new LaneTimeline(context(), m_lanes);
    m_table = new DataTable(context(), context().board.pipelines(), pipelineColumns(context().board));
    m_table->setAccessibleName("Pipelines");
    m_table->makeSortable();
    QWidget* cards = widgetAround(columnOf({}, 8));
    for (int card = 0; card < mostCards; ++card)
        cards->layout()->addWidget(m_cards.emplaceBack(new FindingCard(context(), 2)));
    qobject_cast<QBoxLayout*>(cards->layout())->addWidget(m_more, 0, Qt::AlignRight);
    cards->layout()->setAlignment(Qt::AlignTop);
    QVBoxLayout* column = columnOf({m_verdict, m_blindSpots, cards, m_timeline}, 8);
    // Findings come and go during a drag, and must not move the timeline from under the pointer.
    connect(m_timeline, &LaneTimeline::draggingChanged, cards, [cards](bool dragging) {
        const int height = cards->height();
        cards->setMinimumHeight(dragging ? height : 0);
        cards->setMaximumHeight(dragging ? height : QWIDGETSIZE_MAX);
    });
    column->addWidget(cardAround(m_table), 1);
    // Scrolling keeps a tall stack of findings from making the window grow.
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_table->setMinimumHeight(100);

    connect(m_more, &QPushButton::clicked, this, [this] { emit context().navigator.pageWanted("findings"); });
    connect(m_table, &DataTable::activated, this, [this](const QModelIndex& row) {
        emit context().navigator.pipelineWanted(row.data(SourceRole).toString(), row.data(KeyRole).toString(), {});
    });
    return scrollAround(widgetAround(column));
}

void OverviewPage::resizeEvent(QResizeEvent* /*event*/) {
    if (!m_cards.isEmpty())
        showCards(context().board.openFindings());
}

void OverviewPage::showCards(const QList<FindingRow>& open) {
    // By the window's height, so that a banner coming or going moves nothing.
    const qsizetype room = std::clamp((window()->height() - 520) / 115, 1, mostCards);
    // One pipeline's many findings must not crowd out another's only one.
    QList<const FindingRow*> chosen;
    QSet<std::pair<QString, QString>> pipelines;
    for (const FindingRow& finding : open) {
        if (chosen.size() < room && !pipelines.contains({finding.source, finding.pipeline}))
            chosen << &finding;
        pipelines.insert({finding.source, finding.pipeline});
        if (chosen.size() == room)
            break;
    }
    for (qsizetype card = 0; card < m_cards.size(); ++card) {
        m_cards[card]->setVisible(card < chosen.size());
        if (card < chosen.size())
            m_cards[card]->showFinding(*chosen[card]);
    }
    m_more->setVisible(open.size() > chosen.size());
    m_more->setText(counted(open.size() - chosen.size(), "more open finding") + "  ›");
}

void OverviewPage::refresh() {
    const QList<FindingRow> open = context().board.openFindings();
    m_verdict->showFindings(open);
    m_blindSpots->refresh();
    showCards(open);
    m_timeline->refresh();
}

} // namespace hw::ui
