#include "models/systems/cockroach/cluster_sight.h"

#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

constexpr auto partialTotals = "Totals of ranges, rates and latencies are partial.";

void addUnreadJobs(const Reading& reading, const QString& hidden, const QStringList& unknownRows, Update& update) {
    const QString hides = "A feed that is paused, retrying or failed may not show.";
    if (!reading.hasUrl) {
        update.blindSpots << "Jobs are not read, so a feed that is retrying or has failed may not show. Give the "
                             "source the cluster's url or sql_url.";
        if (!hidden.isEmpty())
            update.addUnread({.id = "paused jobs",
                              .summary = "The metrics count " + hidden,
                              .cause = "the metrics count " + hidden + ", and the source has no url",
                              .hides = "Highwater cannot see which feeds those are, or how far behind they are.",
                              .nextStep = "Run SHOW CHANGEFEED JOBS, and resume or cancel the paused ones.",
                              .pipelines = unknownRows});
    } else if (!reading.feeds) {
        const Failure::Kind kind = reading.feeds.error().kind;
        const bool login = kind == Failure::Kind::Refused || kind == Failure::Kind::Forbidden;
        update.addUnread({.id = "jobs",
                          .summary = "The list of changefeed jobs cannot be read",
                          .cause = "jobs cannot be read: " + reading.feeds.error().message,
                          .hides = hides,
                          .nextStep = login ? "Correct the source's login, and grant that user VIEWJOB."
                                            : "Check that the cluster answers at the source's address.",
                          .pipelines = unknownRows});
    } else if (!hidden.isEmpty()) {
        update.addUnread(
            {.id = "hidden jobs",
             .summary = "Some changefeed jobs are hidden from Highwater's user",
             .cause = "the metrics count " + hidden + " that the list of jobs lacks: grant the user VIEWJOB",
             .hides = hides,
             .nextStep = "Run GRANT SYSTEM VIEWJOB for the source's user.",
             .pipelines = unknownRows});
    } else if (!reading.feeds->problem.isEmpty()) {
        update.addUnread({.id = "some jobs",
                          .summary = "The list of changefeed jobs is incomplete",
                          .cause = reading.feeds->problem,
                          .hides = "Feeds that are missing from the list are not checked.",
                          .nextStep = "Run SHOW CHANGEFEED JOBS as the source's user, and check its result.",
                          .pipelines = unknownRows});
    }
}

void addUnreadMetrics(const Scrapes& scrapes, Update& update) {
    constexpr qsizetype mostNamed = 3;
    if (!scrapes.problems.isEmpty())
        update.addUnread({.id = "metrics",
                          .summary = "The nodes' metrics may be incomplete",
                          .cause = scrapes.problems.mid(0, mostNamed).join("; "),
                          .hides = partialTotals,
                          .nextStep = "Check the source's addresses for metrics, and the server that gives them."});
    const QStringList nodes = scrapes.missing.keys();
    for (const QString& node : nodes.mid(0, mostNamed))
        update.addUnread(
            {.id = node,
             .summary = "The metrics of " + node + " cannot be read",
             .cause = "no metrics from " + node + ": " + scrapes.missing[node],
             .hides = partialTotals,
             .nextStep = "Check that " + node + " is running, or decommission it if it is gone for good."});
    if (nodes.size() > mostNamed) {
        const QString more = counted(nodes.size() - mostNamed, "more node");
        update.addUnread({.id = "more nodes",
                          .summary = "The metrics of " + more + " cannot be read",
                          .cause = "and " + more,
                          .hides = partialTotals,
                          .nextStep = "Check the network between Highwater and the nodes."});
    }
    if (!scrapes.blindSpot.isEmpty())
        update.blindSpots << scrapes.blindSpot;
}

} // namespace

QString hiddenJobs(const Reading& reading, const Figures& figures, const QHash<QString, FeedProgress>& known) {
    // The counts are refreshed every 10 s, and Prometheus's copy is older still.
    constexpr Duration countsTrailBy = 3min;
    const QList<FeedJob> jobs = reading.feeds ? reading.feeds->jobs : QList<FeedJob>();
    const bool severalTenants = std::ranges::any_of(reading.scrapes.nodes, [](const Scrape& scrape) {
        return scrape.families.value("jobs_changefeed_currently_paused").series.size() > 1;
    });
    // The system tenant's metrics count the other tenants' jobs too.
    if (!jobs.isEmpty() && (severalTenants || !reading.feeds->problem.isEmpty()))
        return {};

    double paused = figure(figures.cluster, "jobs_changefeed_currently_paused").value_or(0);
    double running = figure(figures.cluster, "jobs_changefeed_currently_running").value_or(0);
    // This count includes feeds without a job, so it only says something when there is a checkpoint too.
    if (jobs.isEmpty() && figure(figures.cluster, "checkpoint_progress"))
        running = std::max(running, figure(figures.cluster, "running").value_or(0));
    for (const FeedJob& job : jobs) {
        const auto before = known.constFind(job.id);
        const bool justChanged =
            before != known.cend() &&
            (before->job.status != job.status || before->statusSince > reading.feeds->readAt - countsTrailBy);
        if (job.paused() || justChanged)
            --paused;
        if (job.active() || justChanged || (job.status != "paused" && !job.finished))
            --running;
    }

    QStringList parts;
    if (paused >= 1)
        parts << counted(qRound64(std::min(paused, 1e15)), "paused changefeed");
    // Without a list, running feeds have their labels' rows.
    if (running >= 1 && reading.feeds)
        parts << counted(qRound64(std::min(running, 1e15)), "running changefeed");
    return parts.join(" and ");
}

void describeSight(const Reading& reading, const QString& hidden, const QStringList& unknownRows, Update& update) {
    addUnreadJobs(reading, hidden, unknownRows, update);
    addUnreadMetrics(reading.scrapes, update);
    if (reading.feeds && !reading.feeds->blindSpot.isEmpty())
        update.blindSpots << reading.feeds->blindSpot;
}

QString clusterRemark(const Reading& reading) {
    QStringList parts{counted(reading.scrapes.nodes.size(), "node") +
                      (reading.scrapes.asOf ? " read through " + reading.scrapes.through : " read")};
    if (reading.feeds && reading.feeds->throughSql)
        parts << "jobs through SQL";
    if (reading.feeds && reading.feeds->jobs.isEmpty())
        parts << "no jobs listed (the user needs VIEWJOB to see other users' jobs)";
    if (reading.skew != 0ms)
        parts << "its clock is " + roughly(std::chrono::abs(reading.skew)) +
                     (reading.skew > 0ms ? " ahead" : " behind");
    return parts.join(", ");
}

} // namespace hw::cockroach
