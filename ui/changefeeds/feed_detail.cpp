#include "ui/changefeeds/feed_detail.h"

#include "models/systems/cockroach/feed_rules.h"
#include "models/systems/cockroach/feed_sql.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QMenu>
#include <QStackedLayout>

namespace hw::ui {
namespace {

constexpr auto ownLabel = "own";

} // namespace

FeedDetail::FeedDetail(const ViewContext& context)
    : m_context(context),
      m_groups(new Segments("Charts", chartGroupTitles() << "Job")),
      m_scopes(new QComboBox),
      m_addChart(menuLink("Choose metrics", [this](QMenu& menu) { fillCustomMenu(menu); })),
      m_hint(new TextBlock(context.theme, Theme::Face::Body, true, 2)),
      m_charts(new ChartGrid(context)),
      m_bars(new NodeBars(context)),
      m_facts(new FactSheet(context.theme)),
      m_stack(new QStackedLayout) {
    m_scopes->setAccessibleName("Whose metrics");
    m_scopes->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_scopes->setMaximumWidth(220);
    m_bars->setParent(m_charts);
    m_bars->hide();
    QVBoxLayout* column = columnOf({m_hint}, Theme::gap);
    column->insertLayout(0, rowOf({m_groups, nullptr, m_addChart, m_scopes}));
    column->addLayout(m_stack, 1);
    setLayout(column);
    m_stack->addWidget(m_charts);
    m_stack->addWidget(cardAround(m_facts, Theme::padding));

    connect(m_groups, &Segments::chosen, this, &FeedDetail::refresh);
    connect(m_scopes, &QComboBox::activated, this, &FeedDetail::refresh);
}

void FeedDetail::showFeed(const cockroach::ChangefeedRow& feed, const cockroach::ChangefeedTable& table,
                          const QString& remark) {
    const cockroach::Cluster cluster = table.cluster(feed.source);
    const bool sameScopes = m_scopes->count() > 0 && cluster.nodes == m_subject.cluster.nodes &&
                            cluster.labels == m_subject.cluster.labels;
    // While the nodes cannot be read, their past can still be looked at.
    if (!cluster.nodes.isEmpty() || feed.source != m_subject.feed.source) {
        m_subject.cluster = cluster;
        if (!sameScopes)
            showScopes();
    }
    m_subject.feed = feed;
    m_subject.rangesByNode = table.rangesByNode(feed);
    m_remark = remark;
    refresh();
}

void FeedDetail::showScopes() {
    const QVariant chosen = m_scopes->currentData();
    m_scopes->clear();
    m_scopes->addItem("This feed's metrics", ownLabel);
    m_scopes->addItem("Whole cluster", QString());
    for (const QString& node : std::as_const(m_subject.cluster.nodes))
        m_scopes->addItem("Node " + node, cockroach::nodePipeline(node));
    for (const QString& label : std::as_const(m_subject.cluster.labels))
        m_scopes->addItem("Label " + label, cockroach::labelPipeline(label));
    m_scopes->setCurrentIndex(std::max(0, m_scopes->findData(chosen)));
}

FigureScope FeedDetail::scope() const {
    const cockroach::Changefeed& feed = *m_subject.feed.detail;
    FigureScope chosen{m_scopes->currentData().toString(), m_scopes->currentText().toLower()};
    if (chosen.pipeline == ownLabel) {
        const bool labelled = !m_subject.cluster.labels.isEmpty();
        chosen = labelled ? FigureScope{cockroach::labelPipeline(feed.job.statement.scope()),
                                        "label " + feed.job.statement.scope()}
                          : FigureScope{{}, "whole cluster"};
        if (feed.sharedBy > 1)
            chosen.note += QString(", shared by %1 feeds").arg(feed.sharedBy);
    }
    if (m_subject.cluster.partial && !chosen.pipeline.startsWith(cockroach::nodePipeline({})))
        chosen.note.prepend("partial  ·  ");
    return chosen;
}

void FeedDetail::refresh() {
    const bool showsJob = m_groups->current() == chartGroupTitles().size();
    const auto group = showsJob ? ChartGroup::Summary : static_cast<ChartGroup>(m_groups->current());
    const cockroach::Cluster& cluster = m_subject.cluster;
    m_stack->setCurrentIndex(showsJob ? 1 : 0);
    m_scopes->setVisible(!showsJob);
    m_addChart->setVisible(group == ChartGroup::Custom);

    QString hint;
    if (group == ChartGroup::Custom && m_subject.custom.isEmpty())
        hint = "Any other changefeed metric can be charted here: choose up to six.";
    else if (!showsJob && !cluster.nodes.isEmpty() && cluster.labels.isEmpty())
        hint = QString("Child metrics are off, so figures cover all feeds. For each feed's own, give it a "
                       "metrics_label and run: ") +
               cockroach::enableChildMetricsSql;
    m_hint->setText(hint);
    m_hint->setVisible(!hint.isEmpty());
    if (showsJob) {
        m_facts->setFacts(facts());
        return;
    }
    m_subject.scope = scope();
    const cockroach::Changefeed& feed = *m_subject.feed.detail;
    m_bars->setRanges(m_subject.rangesByNode, feed.unevenRanges   ? "lagging / total, uneven"
                                              : feed.sharedBy > 1 ? "lagging / total, shared"
                                                                  : "lagging / total");
    const QList<ChartSpec> charts = chartsOf(group, m_subject);
    if (group != ChartGroup::Summary)
        m_charts->showCharts(charts);
    else if (m_isLow)
        m_charts->showCharts(charts.mid(0, 2));
    else
        m_charts->showCharts(charts, m_bars);
}

void FeedDetail::setLow(bool low) {
    if (std::exchange(m_isLow, low) != low && m_scopes->count() > 0)
        refresh();
}

void FeedDetail::fillCustomMenu(QMenu& menu) {
    QStringList names = m_subject.cluster.otherFigures + m_subject.custom;
    names.removeDuplicates();
    for (const QString& name : std::as_const(names)) {
        QAction* entry = menu.addAction("changefeed_" + name, this, [this, name] {
            if (!m_subject.custom.removeOne(name))
                m_subject.custom << name;
            refresh();
        });
        entry->setCheckable(true);
        entry->setChecked(m_subject.custom.contains(name));
        entry->setEnabled(entry->isChecked() || m_subject.custom.size() < ChartGrid::mostCharts);
    }
    if (names.isEmpty())
        menu.addAction("The cluster reports no other metric")->setEnabled(false);
}

FactSheet::Facts FeedDetail::facts() const {
    const cockroach::Changefeed& feed = *m_subject.feed.detail;
    const cockroach::FeedJob& job = feed.job;
    const Zone zone = m_context.time.zone();
    const auto when = [zone](const std::optional<Instant>& time) {
        return time ? timeText(*time, zone, "yyyy-MM-dd HH:mm:ss.zzz ") + zoneName(zone, *time) : QString();
    };
    const auto limit = [](const std::optional<cockroach::Deadline>& deadline) -> QString {
        if (deadline && deadline->clusterDefault)
            return spelled(deadline->limit) + " (the cluster's default)";
        return deadline ? spelled(deadline->limit) + (deadline->assumed ? " (assumed)" : " (read)") : QString();
    };
    if (feed.labelOnly)
        return {{"metrics label", job.statement.scope()},
                {"job", "Jobs cannot be read, so this row has only what the metrics say."}};
    return {{"job", job.id + (feed.forgotten ? " (no longer listed by the server)" : "")},
            {"tables", (job.fullTableNames.isEmpty() ? job.statement.tables : job.fullTableNames).join(", ")},
            {"user", job.user},
            {"status", job.status},
            {"running status", job.runningStatus},
            {"error", job.error},
            {"high-water", job.highWater ? job.highWater->text() + "  " + when(job.highWater->time()) : "none yet"},
            {"sink", job.statement.sink},
            {"topics", job.topics},
            {"format", job.statement.options.value("format", "json")},
            {"options", job.statement.optionsText()},
            {"query", job.statement.query},
            {"metrics label", job.statement.scope()},
            {"created", when(job.created)},
            {"finished", when(job.finished)},
            {"gc.ttlseconds", limit(feed.gcWindow)},
            {"protection limit", limit(feed.protection)},
            {"cluster", m_remark}};
}

} // namespace hw::ui
