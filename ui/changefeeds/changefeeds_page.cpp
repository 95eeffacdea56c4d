#include "ui/changefeeds/changefeeds_page.h"

#include "models/systems/cockroach/feed_sql.h"
#include "models/systems/cockroach/rule_catalogue.h"
#include "ui/changefeeds/log_window.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

#include <QFile>

namespace hw::ui {

ChangefeedsPage::ChangefeedsPage(const ViewContext& context)
    : Page(context,
           {"changefeeds", "Changefeeds", "cockroachdb", "CockroachDB",
            "Add a cluster to see how far each changefeed's high-water has got, and which ranges are lagging.",
            "The cluster answers, but lists no changefeed jobs. If there should be some, grant the user VIEWJOB."}),
      m_feeds(context.board.models<cockroach::ChangefeedTable>("cockroachdb")) {}

QWidget* ChangefeedsPage::makeContent() {
    m_table = new DataTable(context(), m_feeds, columns());
    m_finding = new FindingBanner(context(), "Copy SQL");
    m_copyHighWater = linkButton("Copy high-water");
    m_detail = new FeedDetail(context());
    m_table->setAccessibleName("Changefeeds");
    m_table->makeSortable();
    m_table->fitHeightToRows(12);
    m_table->rows().followLabel();
    offerDeeds(*m_table, [this](const QModelIndex& index) {
        const auto& row = m_feeds.rows()[m_table->rows().mapToSource(index).row()];
        return deedsFor(context(), row.source, row.key(), window(), cockroach::sqlFor(*row.detail));
    });
    m_finding->addLink(m_copyHighWater);
    QVBoxLayout* below = columnOf({m_finding});
    below->addWidget(m_detail, 1);

    connect(m_table, &DataTable::selectedChanged, this, &ChangefeedsPage::refresh);
    connect(m_copyHighWater, &QPushButton::clicked, this, [this] {
        if (const auto* row = m_table->selectedIn(m_feeds))
            copyText(row->detail->job.highWater.value_or(cockroach::Hlc{}).text());
    });
    return new SplitColumn(context().choices, "changefeeds", cardAround(m_table), widgetAround(below), 0.36);
}

QList<ColumnStyle> ChangefeedsPage::columns() const {
    const auto highWater = [this](const QModelIndex& index) -> QString {
        const auto& hlc = m_feeds.rows()[index.row()].detail->job.highWater;
        if (!hlc)
            return "none yet";
        const QString text = datedText(hlc->time(), context().time.zone(), context().board.time());
        return text.contains(' ') ? text : text + timeText(hlc->time(), Zone::Utc, ".zzz");
    };
    const auto lag = [this](const QModelIndex& index) -> QString {
        const auto& row = m_feeds.rows()[index.row()];
        if (row.stale())
            return {};
        if (row.detail->scanning)
            return "scanning " + roughly(*row.detail->scanning);
        return row.detail->lag ? spelled(std::chrono::floor<std::chrono::seconds>(*row.detail->lag)) : QString();
    };
    const auto ranges = [this](const QModelIndex& index) -> QString {
        const auto& row = m_feeds.rows()[index.row()];
        const QString text = row.detail->rangesToScan ? grouped(*row.detail->rangesToScan) + " to scan"
                                                      : cellText(row.cell(index.column()), {}, {});
        if (text.isEmpty() || row.stale())
            return {};
        return text + (m_feeds.cluster(row.source).partial ? " partial" : "") +
               (row.detail->sharedBy > 1 ? " shared" : "");
    };
    const auto headroom = [this](const QModelIndex& index) -> QString {
        const auto& row = m_feeds.rows()[index.row()];
        const auto& window = row.detail->gcWindow;
        if (!window || row.stale())
            return {};
        const QString text = window->headroom > 0ms ? roughly(window->headroom) : "passed";
        if (window->clusterDefault)
            return text + " (default)";
        return window->assumed ? text + " (assumed)" : text;
    };
    return {healthColumn(),
            {.title = "Feed", .stretch = 2, .help = "The changefeed, named after its tables."},
            {.title = "Job", .dropOrder = 1, .help = "The job id, for PAUSE JOB and the other statements."},
            {.title = "Status",
             .help = "What Highwater sees the feed doing. CockroachDB says running for a stalled feed too."},
            {.title = "High-water",
             .text = highWater,
             .namesZone = true,
             .help = "Every change made before this time has reached the sink."},
            {.title = "Lag",
             .text = lag,
             .help = "The time from the high-water to now. It includes the wait between two checkpoints."},
            trendColumn("The lag", 3, 120),
            {.title = "Lagging / total",
             .text = ranges,
             .help = "Ranges that are behind, of all that the feed watches. “Shared” means that other feeds count "
                     "too, and “partial” that a node was not read."},
            {.title = "GC headroom",
             .text = headroom,
             .help = "The time until the lag passes gc.ttlseconds. After that, old row versions pile up on disk."},
            {.title = "Sink", .dropOrder = 2, .help = "Where the feed delivers."}};
}

void ChangefeedsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_finding->choose(pipeline, rule);
    m_table->reveal(source, pipeline);
    m_detail->showGroup(chartFor(cockroach::rule::catalogue, rule, ChartGroup::Summary));
}

void ChangefeedsPage::refresh() {
    const auto* row = m_table->selectedIn(m_feeds);
    m_finding->setVisible(row != nullptr);
    m_detail->setVisible(row != nullptr);
    if (!row)
        return;
    const SourceRow* source = context().board.source(row->source);
    m_finding->showPipeline(*row, "Changefeed", cockroach::sqlFor(*row->detail));
    m_copyHighWater->setVisible(row->detail->job.highWater && !row->detail->labelOnly);
    m_detail->setLow(isLow());
    m_detail->showFeed(*row, m_feeds, source ? source->name() + ": " + source->remark : QString());
}

bool ChangefeedsPage::openFiles(const QStringList& paths) {
    constexpr int headSize = 4096;
    QFile first(paths.value(0));
    if (!QFileInfo(first).isFile() || !first.open(QIODevice::ReadOnly) ||
        !cockroach::LogExcerpt::recognises(first.read(headSize)))
        return false;
    for (const QString& path : paths)
        (new LogWindow(context(), path, {}, window()))->show();
    return true;
}

bool ChangefeedsPage::openText(const QString& text) {
    (new LogWindow(context(), {}, text, window()))->show();
    return true;
}

} // namespace hw::ui
