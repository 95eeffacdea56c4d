#include "ui/shell/command_palette.h"

#include "ui/widgets/deeds.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>

namespace hw::ui {
namespace {

/// Each with its name, which says where it is if that is a submenu.
QList<std::pair<QString, QAction*>> commandsIn(const QList<QAction*>& actions, const QString& prefix = {},
                                               int depth = 0) {
    QList<std::pair<QString, QAction*>> commands;
    for (QAction* action : actions) {
        const QString name = prefix + action->text().remove('&').remove(u'…');
        if (action->menu())
            commands << commandsIn(action->menu()->actions(), depth == 0 ? QString() : name + ' ', depth + 1);
        else if (!action->isSeparator() && action->isEnabled())
            commands.emplaceBack(name, action);
    }
    return commands;
}

} // namespace

CommandPalette::CommandPalette(const ViewContext& context, const QMenuBar& menus, QWidget* parent)
    : QDialog(parent), m_input(new QLineEdit), m_list(new QTreeWidget) {
    setWindowTitle("Find");
    setAttribute(Qt::WA_DeleteOnClose);
    QList<AnyPipelineRow> pipelines = context.board.pipelines().rows();
    std::ranges::stable_sort(pipelines, {}, [](const AnyPipelineRow& row) { return urgency(row.health()); });
    for (const AnyPipelineRow& row : std::as_const(pipelines))
        m_entries << Entry{plainLine(row.title()),
                           inWords(row.summary->stateName()).toLower() + ", on " + plainLine(row.sourceName),
                           row.summary->id + ' ' + healthName(row.health()), [&context, row] {
                               emit context.navigator.pipelineWanted(row.source, row.summary->id, {});
                           }};
    for (const SourceRow& row : context.board.sources().rows())
        m_entries << Entry{"Source " + plainLine(row.name()), healthName(row.readable), row.type(),
                           [&context, id = row.source] { emit context.navigator.pipelineWanted(id, {}, {}); }};
    constexpr qsizetype mostFindings = 200;
    for (const FindingRow& finding : context.board.openFindings().mid(0, mostFindings)) {
        for (const Deed& deed : deedsFor(context, finding, parent))
            m_entries << Entry{plainLine(deed.title + " – " + finding.label()),
                               healthName(finding.health()) + ", on " + plainLine(finding.sourceName),
                               deed.kind == Deed::Kind::Command ? "command" : "", deed.run};
    }
    for (const auto& [name, action] : commandsIn(menus.actions()))
        m_entries << Entry{
            name, action->shortcut().toString(QKeySequence::NativeText), {}, [action = QPointer(action)] {
                if (action)
                    action->trigger();
            }};

    for (const AnyPipelineRow& row : std::as_const(pipelines)) {
        if (row.health() == Health::Ok && context.mayAct())
            m_entries << Entry{
                "Silence – " + plainLine(row.title()), "on " + plainLine(row.sourceName), {}, [&context, row] {
                    emit context.navigator.silenceWanted(row.source, row.summary->id);
                }};
    }

    m_input->setAccessibleName("Pipeline or command");
    m_input->setPlaceholderText("Type a pipeline, a job id or a command");
    m_list->setObjectName("palette");
    m_list->setAccessibleName("Matches");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setColumnWidth(0, 470);

    setLayout(columnOf({m_input, m_list}));
    layout()->setContentsMargins(Theme::padding, Theme::padding, Theme::padding, Theme::padding);
    resize(760, 420);
    connect(m_input, &QLineEdit::textChanged, this, &CommandPalette::filter);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
    filter({});
}

void CommandPalette::filter(const QString& typed) {
    constexpr int mostShown = 100;
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    const auto hasAll = [&words](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    m_list->clear();
    // What matches by its name comes before what matches only otherwise.
    for (const bool byName : {true, false}) {
        for (qsizetype at = 0; at < m_entries.size() && m_list->topLevelItemCount() < mostShown; ++at) {
            const Entry& entry = m_entries[at];
            if (hasAll(entry.text) != byName || !hasAll(entry.text + ' ' + entry.hint + ' ' + entry.hidden))
                continue;
            auto* item = new QTreeWidgetItem(m_list, {entry.text, entry.hint});
            item->setData(0, Qt::UserRole, at);
            item->setForeground(1, palette().placeholderText());
        }
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
}

void CommandPalette::choose() {
    if (const QTreeWidgetItem* item = m_list->currentItem()) {
        QMetaObject::invokeMethod(parent(), m_entries[item->data(0, Qt::UserRole).toInt()].run,
                                  Qt::QueuedConnection);
        accept();
    }
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
    if (QTreeWidgetItem* next = step == 0 ? nullptr : m_list->topLevelItem(m_list->currentIndex().row() + step))
        m_list->setCurrentItem(next);
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        choose();
    else
        QDialog::keyPressEvent(event);
}

void showShortcuts(const Theme& theme, const QMenuBar& menus, QWidget* parent) {
    const auto native = [](const char* keys) { return QKeySequence(keys).toString(QKeySequence::NativeText); };
    FactSheet::Facts commands;
    for (const auto& [name, action] : commandsIn(menus.actions())) {
        if (!action->shortcut().isEmpty())
            commands.emplaceBack(action->shortcut().toString(QKeySequence::NativeText), name);
    }
    commands << FactSheet::Facts{{"Tab", "Move between tables, charts and links"},
                                 {"Enter", "Open the row, or fill the page with the chart"},
                                 {"Menu", "What can be done with the row"},
                                 {native("Ctrl+C"), "Copy the selected row"},
                                 {native("Ctrl+S"), "Save the table or chart as CSV"},
                                 {native("Ctrl+Shift+S"), "Save the chart as PNG"},
                                 {"Left, Right", "Move a chart's crosshair"},
                                 {"+, -", "Zoom around the crosshair"},
                                 {"1 to 9", "Hide or show a chart's line"},
                                 {"Space", "On the wall, show the next incidents"}};
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Keyboard shortcuts");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QHBoxLayout* halves = rowOf({});
    const qsizetype half = (commands.size() + 1) / 2;
    for (const FactSheet::Facts& part : {commands.mid(0, half), commands.mid(half)}) {
        auto* sheet = new FactSheet(theme);
        sheet->setAccessibleName("Shortcuts");
        sheet->setFacts(part);
        halves->addWidget(sheet);
    }
    QVBoxLayout* column = columnOf({plainLabel(dialog->windowTitle(), Theme::Face::Title)});
    column->addLayout(halves);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    dialog->setLayout(column);
    dialog->resize(980, 540);
    dialog->open();
}

} // namespace hw::ui
