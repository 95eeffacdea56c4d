#include "ui/changefeeds/log_window.h"

#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/segments.h"

#include <QBuffer>
#include <QFile>

namespace hw::ui {
namespace {

Result<cockroach::LogExcerpt> readLog(const QString& path, QByteArray text, const Progress& progress) {
    QFile file(path);
    QBuffer buffer(&text);
    QIODevice& log = path.isEmpty() ? static_cast<QIODevice&>(buffer) : file;
    if (!log.open(QIODevice::ReadOnly))
        return invalid(path + ": " + log.errorString());
    return cockroach::LogExcerpt::read(log, [&progress] { return progress(0); });
}

} // namespace

Cell LogWindow::Row::cell(int column) const {
    if (column == Mark)
        return line.connectionFailure ? Cell(Health::Critical) : Cell();
    if (column == Number)
        return line.number;
    return column == Time ? line.time : line.message;
}

LogWindow::LogWindow(const ViewContext& context, const QString& path, const QString& text, QWidget* parent)
    : QDialog(parent), m_rows(new KeyedTableModel<Row>), m_summary(new Banner(context.theme)) {
    setWindowTitle(path.isEmpty() ? "Pasted CockroachDB log" : QFileInfo(path).fileName());
    setAttribute(Qt::WA_DeleteOnClose);
    auto* table = new DataTable(context, *m_rows,
                                {healthColumn(),
                                 {.title = "Line", .stretch = 0, .help = "Its number in the log."},
                                 {.title = "Time", .stretch = 0, .help = "As the log gives it."},
                                 {.title = "Message", .mono = true, .help = "Select a row to read all of it."}});
    auto* which = new Segments("Lines", {"All changefeed lines", "Connection failures"});
    auto* whole = new FactSheet(context.theme);
    whole->setFixedHeight(70);
    table->setEmptyText("No such lines.");
    setLayout(columnOf({m_summary, which, cardAround(table), cardAround(whole, Theme::padding)}));
    layout()->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    m_rows->setParent(this);
    resize(1180, 680);

    connect(which, &Segments::chosen, table, [table](int index) {
        table->rows().setFilter(
            [index](const QModelIndex& row) { return index == 0 || !row.data(StaleRole).toBool(); });
    });
    connect(table, &DataTable::selectedChanged, whole, [this, table, whole] {
        const Row* row = table->selectedIn(*m_rows);
        whole->setFacts({{"message", row ? row->line.message : QString()}});
    });
    m_summary->say(Health::Unknown, "Reading the log…");
    using Excerpt = Result<cockroach::LogExcerpt>;
    const auto read = [path, bytes = text.toUtf8()](const Progress& progress) {
        return readLog(path, bytes, progress);
    };
    m_reading.await(inBackground<Excerpt>(read), [this](const Excerpt& excerpt) { showExcerpt(excerpt); });
}

void LogWindow::showExcerpt(const Result<cockroach::LogExcerpt>& excerpt) {
    if (!excerpt) {
        m_summary->say(Health::Unknown, "The log cannot be read", sentence(excerpt.error().message));
        return;
    }
    QList<Row> rows;
    for (const auto& line : excerpt->lines)
        rows << Row{{}, line};
    m_rows->replace({}, rows);
    m_summary->say(
        excerpt->connectionFailures > 0 ? Health::Critical : Health::Unknown,
        counted(excerpt->connectionFailures, "connection failure"),
        QString("%1 of %2 mention a changefeed or its Kafka producer%3.")
            .arg(grouped(excerpt->matching), counted(excerpt->linesRead, "line"),
                 excerpt->matching > rows.size() ? "; the last " + grouped(rows.size()) + " are shown" : ""));
}

} // namespace hw::ui
