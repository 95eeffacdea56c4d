#include "models/systems/cockroach/cluster_tracker.h"

#include "models/systems/cockroach/cluster_sight.h"
#include "models/systems/cockroach/feed_deadlines.h"
#include "models/systems/cockroach/feed_sql.h"
#include "models/systems/cockroach/feed_summary.h"
#include "models/systems/cockroach/rule_catalogue.h"

#include <QSet>

namespace hw::cockroach {

/// What every feed of one poll is judged against.
struct Tracker::Round {
    FeedList list;
    Figures figures;
    Duration skew;
    bool labelsOnly = false;
    bool partial = false;
    QSet<QString> listed;
    /// By label, the ids of the unfinished feeds that share its figures.
    QHash<QString, QStringList> sharers;
    /// The labels of the running feeds that `execution_locality` keeps off some nodes.
    QSet<QString> confined;
    /// By label, the feeds that the findings from its figures go to.
    QHash<QString, QSet<QString>> answering;

    QString labelOf(const FeedJob& job) const {
        return figures.labels.isEmpty() ? QString() : job.statement.scope();
    }
    const FigureSet* figuresOf(const QString& label) const {
        const auto found = figures.labels.constFind(label);
        if (found != figures.labels.cend())
            return &*found;
        return label.isEmpty() && !figures.nodes.isEmpty() ? &figures.cluster : nullptr;
    }
    QHash<QString, LabelRanges> rangesOfLabelsInUse() const {
        QHash<QString, LabelRanges> ranges;
        for (auto label = sharers.begin(); label != sharers.end(); ++label)
            ranges.insert(label.key(), {figures.rangesByNode.value(label.key())});
        return ranges;
    }
};

namespace {

std::optional<qint64> wholeFigure(const FigureSet* figures, const QString& name) {
    const auto value = figures ? figure(*figures, name) : std::nullopt;
    return value ? std::optional(qRound64(std::clamp(*value, 0.0, 1e15))) : std::nullopt;
}

void addFigureSamples(const Figures& figures, Update& update) {
    const auto add = [&](const QString& pipeline, const FigureSet& set, const QSet<QString>& leftOut) {
        for (auto each = set.begin(); each != set.end(); ++each) {
            if (leftOut.isEmpty() || !leftOut.contains(each.key().section('.', 0, 0)))
                update.samples << Sample{pipeline, each.key(), each.value()};
        }
    };
    // With many labels or nodes, metrics without a chart of their own are kept for the cluster only.
    constexpr int mostInDetail = 32;
    QSet<QString> others;
    for (const QString& name : figures.others)
        others << name.section('.', 0, 0);
    add({}, figures.cluster, {});
    for (auto label = figures.labels.begin(); label != figures.labels.end(); ++label)
        add(labelPipeline(label.key()), *label, figures.labels.size() > mostInDetail ? others : QSet<QString>());
    for (auto node = figures.nodes.begin(); node != figures.nodes.end(); ++node)
        add(nodePipeline(node.key()), *node, figures.nodes.size() > mostInDetail ? others : QSet<QString>());
}

std::optional<Hlc> checkpointIn(const FigureSet& figures) {
    const double milliseconds = figure(figures, "checkpoint_progress").value_or(0);
    return milliseconds > 0 && milliseconds < 9e12 ? std::optional(Hlc{qRound64(milliseconds) * 1'000'000})
                                                   : std::nullopt;
}

bool isLabelRow(const QString& id) {
    return id.startsWith(labelPipeline({}));
}

/// A node goes on reporting a label after its last feed has ended, and `default` even if it never had one.
bool isIdle(const FigureSet& label) {
    return figure(label, "running") == 0 && !checkpointIn(label) && figure(label, "error_retries").value_or(0) == 0;
}

QString replacementOf(const FeedJob& job, const FeedList& list) {
    for (const FeedJob& other : list.jobs) {
        if (other.replaces(job))
            return other.id;
    }
    return {};
}

} // namespace

FeedList Tracker::listFromLabels(const Figures& figures, Instant now) const {
    // A label whose feed has stopped is shown for this long, since the feed may have failed.
    constexpr Duration missedFor = 24h;
    FeedList list{.readAt = now};
    const auto sets =
        figures.labels.isEmpty() ? QMap<QString, FigureSet>{{"default", figures.cluster}} : figures.labels;
    for (auto set = sets.begin(); set != sets.end(); ++set) {
        FeedJob job{.id = labelPipeline(set.key()), .status = "running"};
        job.statement.options["metrics_label"] = set.key();
        job.highWater = checkpointIn(*set);
        const auto known = m_memory.feeds.constFind(job.id);
        const bool missed =
            known != m_memory.feeds.cend() && now - known->lastMoved.value_or(known->firstSeen) < missedFor;
        if (!isIdle(*set) || missed)
            list.jobs << job;
    }
    return list;
}

void Tracker::observe(Round& round, Update& update) {
    for (const FeedJob& job : std::as_const(round.list.jobs)) {
        m_memory.feeds[job.id].observe(job, round.list.readAt, round.skew, update.events);
        round.listed << job.id;
        if (!job.ended())
            round.sharers[round.labelOf(job)] << job.id;
        if (job.active() && job.statement.options.contains("execution_locality"))
            round.confined << round.labelOf(job);
    }
    forgetUnlisted(round, update);
    const QString nodes = round.figures.nodes.keys().join(' ');
    for (auto label = round.sharers.begin(); label != round.sharers.end(); ++label) {
        label->sort();
        const FigureSet* figures = round.figuresOf(label.key());
        if (figures && figure(*figures, "schema_registry_retry_count") > 0)
            m_memory.registryRetried[label.key()] = update.time;
        observeScans(*label, figures, nodes);
        round.answering.insert(label.key(), answeringFor(*label));
    }
    m_memory.registryRetried.removeIf([&](const auto& label) { return update.time - label.value() > 2min; });
}

void Tracker::forgetUnlisted(const Round& round, Update& update) {
    constexpr Duration rememberedFor = 14 * 24h;
    m_memory.feeds.removeIf([&](const auto& feed) {
        const QString& id = feed.key();
        const FeedJob& job = feed.value().job;
        if (round.listed.contains(id))
            return false;
        // A label's row only stands in for jobs, so nothing is lost with it, unless its metrics have vanished.
        const bool unneededLabel =
            isLabelRow(id) && (!round.labelsOnly || round.figures.labels.contains(job.statement.scope()) ||
                               job.statement.scope() == "default");
        const bool unresolved = job.failed() && m_rows.value(id).replacedBy.isEmpty();
        const bool purged = job.ended() && !unresolved && !round.labelsOnly;
        if (unneededLabel || purged || update.time - feed.value().lastSeen > rememberedFor) {
            update.ended << id;
            return true;
        }
        return update.listsAll && !unresolved;
    });
    m_rows.removeIf([&](const auto& row) { return !m_memory.feeds.contains(row.key()); });
}

// Feeds that share a label share its counts. So that one feed's scan does not excuse another's stall, a count is
// given only to the feeds that explain it best.
void Tracker::observeScans(const QStringList& sharers, const FigureSet* figures, const QString& nodes) {
    const qint64 pending = wholeFigure(figures, "backfill_pending_ranges").value_or(0);
    const qint64 lagging = wholeFigure(figures, "lagging_ranges").value_or(0);
    QList<FeedProgress*> initial;
    QList<FeedProgress*> held;
    for (const QString& id : sharers) {
        FeedProgress& feed = m_memory.feeds[id];
        if (feed.job.active() && !feed.lag && feed.job.statement.scansFirst())
            initial << &feed;
        else if (feed.job.active() && (!feed.lag || feed.standsBehind()))
            held << &feed;
    }
    for (FeedProgress* feed : std::as_const(initial))
        feed->scan.observe(Scan::Kind::Backfill, pending, nodes, feed->lastSeen);

    const auto hasError = [](const FeedProgress* feed) { return !feed->job.retryError().isEmpty(); };
    const bool allHaveErrors = std::ranges::all_of(held, hasError);
    for (FeedProgress* feed : std::as_const(held)) {
        // A feed stops when its backfill begins, so one that begins much later is another feed's.
        const bool backfilling = feed->scan.lastUnderWay && feed->scan.kind == Scan::Kind::Backfill;
        const bool fitsBackfill =
            backfilling || sharers.size() == 1 || feed->standing() <= 2 * normalLag(feed->job);
        if (hasError(feed) && !allHaveErrors)
            feed->scan = {};
        else if (pending > 0 && initial.isEmpty() && fitsBackfill)
            feed->scan.observe(Scan::Kind::Backfill, pending, nodes, feed->lastSeen);
        else
            feed->scan.observe(Scan::Kind::CatchUp, lagging, nodes, feed->lastSeen);
    }
}

// A shared figure's findings go to the feeds that are behind, or if none is, to the first.
QSet<QString> Tracker::answeringFor(const QStringList& sharers) const {
    QSet<QString> behind;
    QSet<QString> first;
    for (const QString& id : sharers) {
        const FeedProgress& feed = *m_memory.feeds.constFind(id);
        if (!feed.job.active() || !feed.lag)
            continue;
        if (feed.behind())
            behind << id;
        if (first.isEmpty())
            first << id;
    }
    return behind.isEmpty() ? first : behind;
}

Changefeed Tracker::rowOf(const FeedProgress& progress, FeedState state, const Round& round) const {
    const FeedJob& job = progress.job;
    Changefeed row{.job = job,
                   .labelOnly = round.labelsOnly,
                   .forgotten = !round.listed.contains(job.id),
                   .gcWindow = gcWindowOf(progress, state, round.list),
                   .protection = protectionOf(progress, state, round.list, round.skew),
                   .figuresLabel = round.labelOf(job)};
    if (job.ended() || !job.pauseError().isEmpty())
        row.replacedBy = m_rows.value(job.id).replacedBy;
    if (row.replacedBy.isEmpty() && (job.failed() || job.cancelled() || !job.pauseError().isEmpty()))
        row.replacedBy = replacementOf(job, round.list);
    if (job.ended())
        return row;

    const FigureSet* figures = round.figuresOf(row.figuresLabel);
    row.lag = progress.lag;
    if (job.active() && !job.highWater && job.created)
        row.scanning = progress.lastSeen + round.skew - *job.created;
    row.sharedBy = round.labelsOnly ? wholeFigure(figures, "running").value_or(0)
                                    : round.sharers.value(row.figuresLabel).size();
    row.laggingRanges = wholeFigure(figures, "lagging_ranges");
    row.totalRanges = wholeFigure(figures, "total_ranges");
    // Without its job, nothing says whether a feed is confined.
    const bool confined = round.labelsOnly || round.confined.contains(row.figuresLabel);
    row.unevenRanges = !round.partial && isUneven(round.figures.rangesByNode.value(row.figuresLabel), confined);
    row.scanUnderWay =
        state == FeedState::InitialScan || (state == FeedState::CatchingUp && progress.scan.lastUnderWay);
    if (!job.highWater || (row.scanUnderWay && progress.scan.kind == Scan::Kind::Backfill))
        row.rangesToScan = wholeFigure(figures, "backfill_pending_ranges");
    row.unprotected = job.paused() && round.list.pauseEndsProtection &&
                      !job.statement.options.contains("protect_data_from_gc_on_pause");
    row.protectionEnding = (isNear(row.protection, progress) || scanOverrun(row.protection, progress)) &&
                           row.replacedBy.isEmpty() && recoveryOf(row) == Recovery::Resume;
    return row;
}

void Tracker::report(const FeedProgress& known, const Round& round, Update& update) {
    const FeedJob& job = known.job;
    // A job that the server has forgotten goes on ageing towards the end of its cursor.
    std::optional<FeedProgress> aged;
    if (!round.listed.contains(job.id))
        aged.emplace(known).observe(job, update.time, round.skew, update.events);
    const FeedProgress& progress = aged ? *aged : known;

    const QString label = round.labelOf(job);
    const FigureSet* figures = round.figuresOf(label);
    const bool scanningLabel = figures && figure(*figures, "backfill_count") > 0;
    const Rules rules = m_rules.of(job.id, progress.names.own);
    const FeedState state =
        round.labelsOnly && !job.highWater && !scanningLabel ? FeedState::Unknown : stateOf(progress, rules);
    const Changefeed row = rowOf(progress, state, round);
    const FeedView view{.row = row,
                        .progress = progress,
                        .state = state,
                        .rules = rules,
                        .latencyTarget = m_latencyTarget,
                        .skew = round.skew,
                        .figures = figures,
                        .figuresPartial = round.partial,
                        .answersForFigures = round.answering.value(label).contains(job.id),
                        .registryRetrying = m_memory.registryRetried.contains(label),
                        .rangesByNode = round.figures.rangesByNode.value(label)};
    update.pipelines << summaryOf(view, judgeFeed(view, update));
    if (row.lag && job.highWater) {
        // On this workstation's clock, so that it can be drawn against the present.
        update.samples << Sample{job.id, "high_water", qint64{unixMs(job.highWater->time() - round.skew)}};
        update.samples << Sample{job.id, "lag", toSeconds(*row.lag)};
    }
    m_rows.insert(job.id, row);
}

std::function<QList<Sample>(const Reading&, Instant)> Tracker::recall() const {
    return [rows = m_rows, reducer = FigureReducer()](const Reading& reading, Instant time) mutable {
        Update update;
        const Round round{.figures = reducer.reduce(reading.scrapes.nodes, reading.scrapes.earlier)};
        addFigureSamples(round.figures, update);
        QHash<QString, QStringList> alive;
        for (const Changefeed& row : std::as_const(rows)) {
            const FeedJob& job = row.job;
            if (job.created <= time + reading.skew && (!job.finished || *job.finished >= time + reading.skew))
                alive[round.labelOf(job)] << job.id;
        }
        // Prometheus has no job's high-water, but a label's checkpoint is that of a feed that has it to itself.
        for (auto label = alive.cbegin(); label != alive.cend(); ++label) {
            const FigureSet* figures = round.figuresOf(label.key());
            const auto checkpoint = figures && label->size() == 1 ? checkpointIn(*figures) : std::nullopt;
            if (!checkpoint)
                continue;
            const Instant highWater = checkpoint->time() - reading.skew;
            update.samples << Sample{label->first(), "high_water", qint64{unixMs(highWater)}}
                           << Sample{label->first(), "lag",
                                     toSeconds(std::max(0ms, reading.scrapes.asOf.value_or(time) - highWater))};
        }
        return update.samples;
    };
}

Update Tracker::track(const Reading& reading, Instant now) {
    Round round{.figures = m_reducer.reduce(reading.scrapes.nodes, reading.scrapes.earlier),
                .skew = reading.skew,
                .partial = reading.scrapes.partial()};
    const QString hidden = hiddenJobs(reading, round.figures, m_memory.feeds);
    round.labelsOnly = !reading.feeds || (reading.feeds->jobs.isEmpty() && !hidden.isEmpty());
    // A checkpoint that Prometheus scraped a while ago is not behind by that while.
    round.list =
        round.labelsOnly ? listFromLabels(round.figures, reading.scrapes.asOf.value_or(now)) : *reading.feeds;
    const bool allJobsListed = !round.labelsOnly && hidden.isEmpty() && round.list.problem.isEmpty();
    const bool allLabelsListed = !reading.hasUrl && !round.partial;
    Update update{.time = now, .remark = clusterRemark(reading), .listsAll = allJobsListed || allLabelsListed};
    update.expect(m_memory.feeds.size(), rule::catalogue);

    observe(round, update);
    QStringList ids = m_memory.feeds.keys();
    ids.sort();
    QStringList unknownRows;
    for (const QString& id : std::as_const(ids)) {
        const FeedProgress& known = m_memory.feeds[id];
        const bool reported = round.listed.contains(id) || allJobsListed;
        if (reported)
            report(known, round, update);
        if (!reported || (round.labelsOnly && !known.job.highWater))
            unknownRows << id;
    }
    describeSight(reading, hidden, unknownRows, update);
    addFigureSamples(round.figures, update);
    m_rowSender.send(m_rows, update.records);
    m_rangesSender.send(round.rangesOfLabelsInUse(), update.records);
    m_clusterSender.send({{QString(), Cluster{inNodeOrder(round.figures.nodes.keys()), round.figures.labels.keys(),
                                              round.figures.others, round.partial}}},
                         update.records);
    return update;
}

} // namespace hw::cockroach
