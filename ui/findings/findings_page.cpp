#include "ui/findings/findings_page.h"

#include "models/board/labelled.h"
#include "models/report/report.h"
#include "ui/findings/annotation_dialog.h"
#include "ui/findings/silence_dialog.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QStackedWidget>

namespace hw::ui {
namespace {

enum FindingsTab : std::uint8_t { OpenOnes, PastOnes, AllOnes, NotesTab };

bool leavesOutPastFindings(const Board& board) {
    const auto hasEnded = [&board](const Finding& finding) {
        return finding.closed && finding.closed <= board.time();
    };
    return board.happenings().partial() || std::ranges::count_if(board.happenings().findings(), hasEnded) >
                                               std::ranges::count_if(board.findings().rows(), hasEnded);
}

QList<ColumnStyle> findingColumns() {
    return {healthColumn(),
            {.title = "Finding",
             .stretch = 6,
             .help = "What is wrong. Select the row for the evidence and the next step."},
            {.title = "Source", .help = "The source that showed it."},
            {.title = "Rule", .dropOrder = 1, .help = "The rule's id, which alerts, silences and thresholds use."},
            {.title = "Began",
             .namesZone = true,
             .help = "When the trouble began, which may be before Highwater was sure of it."},
            {.title = "Lasted", .help = "How long it has been open, or was."},
            {.title = "Status", .help = "Whether someone has acknowledged or silenced it, or how it ended."}};
}

QList<ColumnStyle> noteColumns() {
    return {{.title = "Time", .namesZone = true, .help = "The moment that it is about."},
            {.title = "What", .help = "A note, an acknowledgement, a silence or a dismissal."},
            {.title = "About", .help = "The finding, pipeline or rule that it applies to."},
            {.title = "By", .help = "Who added it."},
            {.title = "Text", .stretch = 6, .help = "What they wrote."}};
}

} // namespace

Cell FindingsPage::NoteRow::cell(int column) const {
    switch (column) {
    case Time: return annotation.time;
    case About: return annotation.subject;
    case Author: return annotation.author;
    case Text: return annotation.text;
    default: break;
    }
    if (annotation.type == Annotation::Type::Dismissal)
        return "Dismissed";
    if (annotation.type != Annotation::Type::Silence)
        return annotation.type == Annotation::Type::Note ? "Note" : "Acknowledged";
    if (annotation.isLifting())
        return "Silence lifted";
    const QString from = annotation.from ? " from " + timeText(*annotation.from, zone, "d MMM HH:mm") : QString();
    return "Silenced for " + roughly(annotation.until - annotation.begins()) + from + (inForce ? "" : ", over");
}

FindingsPage::FindingsPage(const ViewContext& context) : Page(context, {"findings", "Findings"}) {}

QWidget* FindingsPage::makeContent() {
    m_tabs = new Segments("Which findings", {"Open", "Past", "All", "Notes and silences"});
    m_severity = new QComboBox;
    m_system = new QComboBox;
    m_table = new DataTable(context(), context().board.findings(), findingColumns());
    m_notes = new DataTable(context(), m_noteRows, noteColumns());
    m_stack = new QStackedWidget;
    m_card = new FindingCard(context(), 6);
    m_lift = linkButton("Lift this silence");
    m_older = plainLabel("Older findings may not be listed. To see them, go back in time or save a report.",
                         Theme::Face::Body, true);
    m_severity->setAccessibleName("Severity");
    m_severity->addItem("Any severity");
    for (const Health health : {Health::Critical, Health::Warning, Health::Unknown})
        m_severity->addItem(inWords(healthName(health)), static_cast<int>(health));
    m_system->setAccessibleName("System");
    m_system->addItem("Any system");
    for (const System& system : context().board.systems())
        m_system->addItem(system.title, system.type);
    m_table->setAccessibleName("Findings");
    m_table->rows().setOrder(
        [&board = context().board](const QModelIndex& a, const QModelIndex& b) {
            return ranksBefore(board.findings().rows()[a.row()], board.findings().rows()[b.row()]);
        },
        FindingRow::Mark);
    m_table->makeSortable();
    m_table->rows().followLabel([&board = context().board](const QModelIndex& row, const QString& label) {
        return hasLabel(board, board.findings().rows()[row.row()], label);
    });
    offerDeeds(*m_table, [this](const QModelIndex& row) {
        return deedsFor(context(), context().board.findings().rows()[m_table->rows().mapToSource(row).row()],
                        window());
    });
    m_notes->setAccessibleName("Notes and silences");
    m_notes->setEmptyText("Nobody has added a note, an acknowledgement or a silence.");
    m_notes->rows().sort(NoteRow::Time, Qt::DescendingOrder);
    m_stack->addWidget(cardAround(m_table));
    m_stack->addWidget(cardAround(m_notes));

    m_note = linkButton("Add note");
    m_plan = linkButton("Plan a silence");
    QPushButton* status = linkButton("Copy status update");
    m_card->addLink(menuLink("More", [this](QMenu& menu) {
        const Finding finding = m_card->finding();
        addCopyEntries(menu, findingCommands(finding, {}));
        menu.addSeparator();
        menu.addAction("Thresholds and labels…", this, [this, finding] {
            emit context().navigator.thresholdsWanted(finding.source, finding.pipeline);
        });
    }));
    QVBoxLayout* column = columnOf({m_stack, m_older, m_card});
    column->insertLayout(0, rowOf({m_tabs, m_severity, m_system, m_lift, nullptr, m_plan, m_note, status}));
    column->setStretch(1, 1);
    QWidget* content = widgetAround(column);

    connect(m_tabs, &Segments::chosen, this, &FindingsPage::applyFilter);
    connect(m_severity, &QComboBox::currentIndexChanged, this, &FindingsPage::applyFilter);
    connect(m_system, &QComboBox::currentIndexChanged, this, &FindingsPage::applyFilter);
    connect(m_table, &DataTable::selectedChanged, this, &FindingsPage::refresh);
    connect(m_notes, &DataTable::selectedChanged, this, &FindingsPage::refresh);
    connect(m_plan, &QPushButton::clicked, this, [this] { (new SilenceDialog(context(), window()))->open(); });
    connect(m_note, &QPushButton::clicked, this,
            [this] { (new AnnotationDialog(context(), Annotation::Type::Note, {}, window()))->open(); });
    connect(status, &QPushButton::clicked, this, [this] { copyStatusUpdate(context()); });
    connect(m_lift, &QPushButton::clicked, this, [this] {
        if (const NoteRow* row = m_notes->selectedIn(m_noteRows))
            liftSilences(context(), {row->annotation});
    });
    applyFilter();
    return content;
}

void FindingsPage::searchContent(const QString& text) {
    m_table->rows().setSearch(text);
    m_notes->rows().setSearch(text);
}

void FindingsPage::applyFilter() {
    const int tab = m_tabs->current();
    const QVariant severity = m_severity->currentData();
    const QVariant system = m_system->currentData();
    m_table->rows().setFilter([=, &board = context().board](const QModelIndex& index) {
        const FindingRow& row = board.findings().rows()[index.row()];
        return (tab == AllOnes || (tab == PastOnes) == row.ended.has_value()) &&
               (!system.isValid() || system == row.system) &&
               (!severity.isValid() || severity == static_cast<int>(row.health()));
    });
    m_table->setEmptyText(tab == OpenOnes ? "No open finding matches." : "No finding matches.");
    m_stack->setCurrentIndex(tab == NotesTab ? 1 : 0);
    m_severity->setVisible(tab != NotesTab);
    m_system->setVisible(tab != NotesTab);
    refresh();
}

void FindingsPage::showNotes() {
    const Board& board = context().board;
    const QList<Annotation> silences = board.happenings().annotations().silences(board.time());
    QList<NoteRow> rows;
    for (const Annotation& annotation : board.happenings().annotations().all()) {
        if (annotation.time <= board.time())
            rows << NoteRow{{}, annotation, silences.contains(annotation), context().time.zone()};
    }
    m_noteRows.replace({}, rows);
}

void FindingsPage::refresh() {
    const bool notes = m_tabs->current() == NotesTab;
    if (notes)
        showNotes();
    const bool mayAct = context().feed.about().mayAct;
    m_note->setVisible(mayAct);
    m_plan->setVisible(mayAct && notes);
    m_older->setVisible(!notes && m_tabs->current() != OpenOnes && leavesOutPastFindings(context().board));
    const NoteRow* note = notes ? m_notes->selectedIn(m_noteRows) : nullptr;
    m_lift->setVisible(mayAct && note && note->inForce && !context().board.showsPast());
    const FindingRow* finding = notes ? nullptr : m_table->selectedIn(context().board.findings());
    m_card->setVisible(finding != nullptr);
    if (finding)
        m_card->showFinding(*finding);
}

void copyStatusUpdate(const ViewContext& context) {
    copyText(statusUpdate(context.board, context.feed.about().name, context.feed.about().simulated));
}

} // namespace hw::ui
