#include "ui/replications/replications_page.h"

#include "ui/replications/compare_window.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

#include <QAction>
#include <QFile>

namespace hw::ui {
namespace {

QList<ColumnStyle> replicationColumns() {
    return {
        healthColumn(),
        {.title = "Replication", .help = "The job's document id, or else its replication id."},
        {.title = "Source → target",
         .stretch = 2,
         .help = "The database that it copies from, and the one that it copies to."},
        {.title = "State",
         .help = "What Highwater sees the job doing. CouchDB says running for a stalled job too."},
        {.title = "Through",
         .help = "The job has handled every change up to this sequence of the source (through_seq)."},
        {.title = "Checkpointed",
         .help = "The sequence that the job last saved. After a restart it should resume from here."},
        {.title = "Pending", .help = "Changes on the source that the job has not yet read."},
        trendColumn("Pending changes", 3, 200),
        {.title = "Checked / written",
         .dropOrder = 1,
         .help =
             "Revisions checked and documents written in this session. Many checked and few written is a re-scan."},
        {.title = "Failed",
         .dropOrder = 1,
         .help = "Documents that the target refused. CouchDB does not try them again."},
        {.title = "Catch-up", .dropOrder = 2, .help = "How long it needs to catch up, at its present speed."},
        {.title = "Read", .help = "How long ago Highwater last read this job."}};
}

bool isCheckpointFile(const QString& path) {
    constexpr int headSize = 4096;
    QFile file(path);
    // Dropping the zeros lets this see into UTF-16 as well.
    const QByteArray head = QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly)
                                ? file.read(headSize).replace('\0', QByteArrayView())
                                : QByteArray();
    return head.contains("\"session_id\"") || head.contains("\"not_found\"");
}

} // namespace

ReplicationsPage::ReplicationsPage(const ViewContext& context)
    : Page(
          context,
          {"replications", "Replications", "couchdb", "CouchDB",
           "Add a server to see how far each replication has safely got, and where a restart would resume.",
           "The server answers, but runs no replications. Add the one whose _replicator database holds the jobs."}),
      m_jobs(context.board.models<couchdb::ReplicationTable>("couchdb")),
      m_filter(new Segments("Which jobs", {"All", "Not ok"})) {}

QWidget* ReplicationsPage::makeContent() {
    m_table = new DataTable(context(), m_jobs, replicationColumns());
    m_detail = new QWidget;
    m_finding = new FindingBanner(context(), "Copy command");
    m_chart = new TimeChart(context());
    m_checkpoints = new CheckpointPanel(context());
    m_verify = linkButton("Verify");
    m_table->setAccessibleName("Replications");
    m_table->makeSortable();
    m_table->fitHeightToRows(12);
    QPushButton* refreshLink = linkButton("Refresh");
    m_verify->setToolTip(
        "Count, without writing anything, the revisions that the job has passed and the target lacks");
    m_checkpoints->addLink(m_verify);
    m_checkpoints->addLink(refreshLink);
    m_table->rows().followLabel();
    offerDeeds(context(), *m_table);
    m_views = new Segments("View", {"Sequence", "Checkpoints and Verify"});
    m_checkpoints->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_checkpoints->setMinimumHeight(150);
    auto* both = new SplitColumn(context().choices, "sequence", m_chart, m_checkpoints, 0.45);
    both->keepToShare();
    QVBoxLayout* below = columnOf({m_finding, m_views});
    below->addWidget(both, 1);
    m_detail->setLayout(below);

    connect(m_views, &Segments::chosen, this, &ReplicationsPage::refresh);
    connect(m_table, &DataTable::selectedChanged, this, &ReplicationsPage::refresh);
    connect(m_filter, &Segments::chosen, this, &ReplicationsPage::applyFilter);
    connect(refreshLink, &QPushButton::clicked, this, [this] { ask(Request::Kind::Refresh); });
    connect(m_verify, &QPushButton::clicked, this,
            [this] { ask(m_verifying ? Request::Kind::CancelVerify : Request::Kind::Verify); });
    applyFilter();
    return new SplitColumn(context().choices, "replications", cardAround(m_table), m_detail, 0.3);
}

void ReplicationsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_filter->choose(0);
    m_finding->choose(pipeline, rule);
    m_table->reveal(source, pipeline);
}

void ReplicationsPage::applyFilter() {
    m_table->rows().setFilter([all = m_filter->current() == 0](const QModelIndex& row) {
        return all || row.data(HealthRole).toInt() != static_cast<int>(Health::Ok);
    });
}

void ReplicationsPage::arrange() {
    // In a low window the chart and the history take turns, so that each has room.
    m_views->setVisible(isLow());
    m_chart->setVisible(!isLow() || m_views->current() == 0);
    m_checkpoints->setVisible(!isLow() || m_views->current() == 1);
}

void ReplicationsPage::focusOn(const QString& source, const QString& key) {
    if (source == m_focusSource && key == m_focusKey)
        return;
    context().feed.request(m_focusSource, {Request::Kind::Focus});
    m_focusSource = source;
    m_focusKey = key;
    ask(Request::Kind::Focus);
}

void ReplicationsPage::refresh() {
    const auto* row = m_table->selectedIn(m_jobs);
    m_detail->setVisible(row != nullptr);
    if (!row)
        return;
    arrange();
    focusOn(row->source, row->summary->id);
    m_finding->showPipeline(*row, "Replication");

    const auto key = [row](const char* name) { return SeriesKey{row->source, row->summary->id, name}; };
    const SourceRow* source = context().board.source(row->source);
    m_chart->setSpec(
        {.title = "Checkpointed and through sequence",
         .lines = {{key("head"), "source head", Ink::Grey, true},
                   {key("through"), "through"},
                   {key("checkpointed"), "checkpointed", Ink::Green}},
         .note = source && !source->remark.isEmpty() ? source->name() + ": " + source->remark : QString(),
         .whenEmpty = "The job has reported no sequence in this range.",
         .fromZero = false,
         .source = row->source,
         .pipeline = row->summary->id,
         .labelsEvents = true,
         .help = "How far the source has got, how far the job has got, and what it has saved. A line that drops is "
                 "a rewind. On a cluster, sequence numbers are only a guide."});

    const couchdb::CheckpointLog log = m_jobs.checkpoints(row->source, row->summary->id);
    m_verifying = log.verification && log.verification->stage == couchdb::Verification::Stage::Running;
    m_verify->setText(m_verifying ? "Cancel verify" : "Verify");
    m_verify->setVisible(context().feed.about().mayAct);
    m_checkpoints->setStale(row->stale());
    m_checkpoints->showLog(
        row->source + '/' + row->summary->id, log,
        row->detail->probed
            ? "The scheduler gives this job no replication id, so its checkpoint cannot be looked up."
            : "They have not been read yet; the selected job is read first.");
}

QList<QAction*> ReplicationsPage::fileActions() {
    auto* compare = new QAction("&Compare CouchDB checkpoints…", this);
    compare->setShortcut(Qt::CTRL | Qt::Key_D);
    connect(compare, &QAction::triggered, this, [this] { (new CompareWindow(context(), {}, window()))->show(); });
    return {compare};
}

bool ReplicationsPage::openFiles(const QStringList& paths) {
    if (paths.size() > 2 || !std::ranges::all_of(paths, isCheckpointFile))
        return false;
    QStringList files{paths.value(0), paths.value(1)};
    // Files come in no particular order, so their names are the only hint at which is which.
    if (QFileInfo(files[0]).fileName().contains("target", Qt::CaseInsensitive))
        files.swapItemsAt(0, 1);
    (new CompareWindow(context(), files, window()))->show();
    return true;
}

} // namespace hw::ui
