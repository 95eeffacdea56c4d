#include "ui/shell/strips.h"

#include "models/board/labelled.h"
#include "models/board/wide_silences.h"
#include "ui/widgets/parts.h"

namespace hw::ui {
namespace {

QWidget* stripOf(const char* name, std::initializer_list<QWidget*> widgets) {
    auto* strip = new QFrame;
    strip->setObjectName(name);
    strip->setLayout(rowOf(widgets));
    strip->layout()->setContentsMargins(Theme::pageMargin, 2, Theme::pageMargin, 2);
    return strip;
}

} // namespace

Strips::Strips(const ViewContext& context)
    : m_context(context),
      m_pastTitle(plainLabel({}, Theme::Face::Strong)),
      m_pastText(new TextBlock(context.theme, Theme::Face::Body, false, 1)),
      m_back(linkButton({})),
      m_noDataCause(plainLabel()),
      m_silences(new TextBlock(context.theme, Theme::Face::Body, false, 1)),
      m_hidden(new TextBlock(context.theme, Theme::Face::Body, false, 1)) {
    QPushButton* add = linkButton("Add source");
    QPushButton* earlier = linkButton("‹ Previous event");
    QPushButton* later = linkButton("Next event ›");
    QPushButton* goTo = linkButton("Go to time");
    m_demo = stripOf(
        "demoStrip",
        {plainLabel("Simulated data", Theme::Face::Strong),
         plainLabel("Stand-in servers are acting out an incident. Nothing here is real, and nothing is saved."),
         add, nullptr});
    m_past = stripOf("pastStrip", {m_pastTitle, m_pastText, earlier, later, goTo, m_back});
    qobject_cast<QBoxLayout*>(m_past->layout())->setStretch(1, 1);
    m_noDataCause->setWordWrap(true);
    m_noData = stripOf("noDataStrip", {plainLabel("NO DATA", Theme::Face::Title), m_noDataCause});
    m_noData->layout()->setContentsMargins(Theme::pageMargin, Theme::gap, Theme::pageMargin, Theme::gap);
    qobject_cast<QBoxLayout*>(m_noData->layout())->setStretch(1, 1);
    m_silenced = stripOf("silencedStrip", {plainLabel("Alerts are silenced", Theme::Face::Strong), m_silences});
    qobject_cast<QBoxLayout*>(m_silenced->layout())->setStretch(1, 1);
    QPushButton* all = linkButton("Show all");
    m_filtered = stripOf("filteredStrip", {plainLabel("Filtered", Theme::Face::Strong), m_hidden, all});
    qobject_cast<QBoxLayout*>(m_filtered->layout())->setStretch(1, 1);
    connect(all, &QPushButton::clicked, this, [this] { m_context.choices.setLabel({}); });
    connect(&context.choices, &ViewChoices::labelChanged, this, &Strips::refresh);
    setLayout(columnOf({m_noData, m_silenced, m_filtered, m_demo, m_past}, 0));
    add->setVisible(context.feed.about().isLocal());

    Replay& replay = context.replay;
    connect(add, &QPushButton::clicked, this, &Strips::addSourceWanted);
    connect(goTo, &QPushButton::clicked, this, &Strips::goToTimeWanted);
    connect(earlier, &QPushButton::clicked, this, [&replay] { replay.step(false); });
    connect(later, &QPushButton::clicked, this, [&replay] { replay.step(true); });
    connect(m_back, &QPushButton::clicked, this, [&replay] { replay.goTo(std::nullopt); });
    connect(&context.board, &Board::timeChanged, this, &Strips::refresh);
    connect(&context.feed, &Feed::annotated, this, &Strips::refresh);
    connect(&context.time, &TimeView::changed, this, &Strips::refresh);
    connect(&context.feed, &Feed::aboutChanged, this, &Strips::refresh);
    connect(&context.feed.notices(), &Notices::changed, this, &Strips::refresh);
    refresh();
}

void Strips::showFilter() {
    const Board& board = m_context.board;
    const QString label = m_context.choices.label();
    m_filtered->setVisible(!label.isEmpty());
    if (label.isEmpty())
        return;
    const qsizetype critical = std::ranges::count_if(board.findings().rows(), [&](const FindingRow& finding) {
        return !finding.ended && finding.health() == Health::Critical && !hasLabel(board, finding, label);
    });
    QString text = "Only what has the label " + label + " is shown.";
    if (critical > 0)
        text += " Elsewhere there " + QString(critical == 1 ? "is " : "are ") +
                counted(critical, "critical finding") + '.';
    m_hidden->setText(text);
}

void Strips::refresh() {
    showFilter();
    const Notices::Notice lost = m_context.feed.notices().standing().value(Notices::Topic::NoData);
    m_noData->setVisible(!lost.headline.isEmpty());
    m_noDataCause->setText(plainLine(lost.detail) + " Highwater keeps trying.");

    const Board& board = m_context.board;
    const Replay& replay = m_context.replay;
    const Zone zone = m_context.time.zone();
    const QString silenced = board.showsPast() ? QString() : wideSilencesText(board, zone);
    m_silenced->setVisible(!silenced.isEmpty());
    m_silences->setText(sentence(silenced));
    // One takes the other's place, so that the page does not move under a drag.
    m_demo->setVisible(m_context.feed.about().simulated && m_context.feed.about().file.isEmpty() &&
                       !board.showsPast());
    m_past->setVisible(board.showsPast());
    if (!board.showsPast())
        return;
    const QString simulated = m_context.feed.about().simulated ? ", simulated" : "";
    if (replay.confined()) {
        m_pastTitle->setText("Incident file" + simulated);
        m_pastText->setText(typedTime(replay.reach().from, zone) + " to " +
                            datedText(replay.reach().to, zone, replay.reach().from));
    } else {
        m_pastTitle->setText("The past" + simulated);
        m_pastText->setText("What was known " + roughly(board.present() - board.time()) +
                            " ago. Polling and alerts go on.");
    }
    m_back->setText(replay.confined() ? "To the end (Esc)" : "Back to live (Esc)");
    m_back->setEnabled(replay.away());
}

NoticeBanners::NoticeBanners(const ViewContext& context) {
    using enum Notices::Topic;
    setLayout(columnOf({}, 6));
    hide();
    const Notices& notices = context.feed.notices();
    for (const Notices::Topic topic : {Workspace, Instance, History, Alerts, Users, Asking}) {
        auto* banner = new Banner(context.theme, true, 3);
        QPushButton* dismiss = linkButton("Dismiss");
        banner->setObjectName("standingNotice");
        banner->addLink(dismiss);
        layout()->addWidget(banner);
        banner->hide();
        const auto setShown = [this, banner](bool shown) {
            banner->setVisible(shown);
            setVisible(!std::ranges::all_of(findChildren<Banner*>(), &QWidget::isHidden));
        };
        connect(dismiss, &QPushButton::clicked, this, [setShown] { setShown(false); });
        connect(&notices, &Notices::changed, this, [&notices, topic, banner, setShown](Notices::Topic changed) {
            const Notices::Notice notice = notices.standing().value(topic);
            if (changed != topic)
                return;
            banner->say(Health::Warning, notice.headline, notice.detail);
            setShown(!notice.headline.isEmpty());
        });
    }
}

} // namespace hw::ui
