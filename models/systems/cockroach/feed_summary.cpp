#include "models/systems/cockroach/feed_summary.h"

#include "models/systems/cockroach/feed_deadlines.h"
#include "models/systems/cockroach/feed_glance.h"
#include "models/systems/cockroach/feed_transit.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

QJsonObject valuesOf(const FeedView& view) {
    const Changefeed& row = view.row;
    const FigureSet figures = view.figures && !row.job.ended() ? *view.figures : FigureSet();
    return {
        {"high_water", row.job.highWater && !row.labelOnly ? QJsonValue(row.job.highWater->text()) : QJsonValue()},
        {"lag_seconds", row.lag ? QJsonValue(toSeconds(*row.lag)) : QJsonValue()},
        {"scope", row.job.statement.scope()},
        {"lagging_ranges", orNull(row.laggingRanges)},
        {"total_ranges", orNull(row.totalRanges)},
        {"emitted_messages_per_second", orNull(figure(figures, "emitted_messages"))},
        {"commit_latency_p99_seconds", orNull(figure(figures, "commit_latency.p99"))},
        {"metrics_shared_by", view.figures ? QJsonValue(row.sharedBy) : QJsonValue()},
        {"metrics_partial", view.figuresPartial}};
}

void describeUnknown(const FeedView& view, PipelineSummary& summary) {
    const Changefeed& row = view.row;
    summary.health = Health::Unknown;
    summary.nextStep = "Run SHOW CHANGEFEED JOBS, and look at the job's status and high-water.";
    if (!row.job.active()) {
        summary.note = QString("its status, \"%1\", is not one that Highwater knows").arg(row.job.status);
    } else if (row.lag) {
        summary.note = "it is " + roughly(*row.lag) + " behind, and has not been seen to move yet";
        // By then it has moved or is stalled.
        summary.patience = stallLimit(row.job, view.rules) + view.rules.openAfter;
    } else {
        summary.note = "its metrics give no checkpoint, so the feed may be paused, retrying, scanning or gone";
        // A feed has no checkpoint in its metrics from a restart until its next checkpoint.
        summary.patience = normalLag(row.job) + view.rules.openAfter;
    }
}

void describeInitialScan(const FeedView& view, PipelineSummary& summary) {
    const Changefeed& row = view.row;
    const FeedProgress& progress = view.progress;
    const auto backfills = view.figures ? figure(*view.figures, "backfill_count") : std::nullopt;
    summary.note = "It has been copying the existing rows";
    if (row.scanning)
        summary.note += " for " + roughly(*row.scanning);
    if (row.rangesToScan)
        summary.note += ", with " + counted(*row.rangesToScan, "range") + " to go";
    summary.note += ", and has no high-water until it has them all.";

    // A first checkpoint takes a while to follow the job's start, or the scan's end.
    Duration idle = row.scanning.value_or(0ms);
    for (const auto& busy : {progress.statusSince, progress.scan.lastUnderWay}) {
        if (busy)
            idle = std::min(idle, progress.lastSeen - *busy);
    }
    const bool scans = row.job.statement.scansFirst();
    if (scans && progress.scan.advancing(progress.lastSeen, longestRangeScan)) {
        summary.evidence = "Its initial scan is finishing ranges.";
    } else if (scans && (progress.scan.underWay || backfills > 0)) {
        summary.evidence = "The nodes report a scan under way.";
        if (!row.rangesToScan)
            summary.blindSpots << "Nothing shows whether its initial scan advances. Keep the metric "
                                  "changefeed_backfill_pending_ranges.";
    } else if (idle <= std::max<Duration>(3min, 2 * normalLag(row.job))) {
        summary.evidence = "Its first checkpoint is not due yet.";
    } else if (scans && (!backfills || view.figuresPartial)) {
        summary.blindSpots << "Nothing shows whether its initial scan advances. Let Highwater read the "
                              "changefeed_backfill metrics of every node.";
    } else {
        summary.health = Health::Warning;
        const QString silent = roughly(row.scanning.value_or(idle));
        summary.note = scans ? "It has had no checkpoint in " + silent +
                                   ", and no node reports a backfill, so it may be stuck."
                             : "It runs no initial scan, but has had no checkpoint in " + silent +
                                   ". It may be catching up from its cursor, or stuck.";
        if (summary.nextStep.isEmpty())
            summary.nextStep = lookBeforeRestarting;
    }
}

void describeEnded(const FeedView& view, PipelineSummary& summary) {
    summary.finished = true;
    if (!view.row.replacedBy.isEmpty())
        summary.evidence = "Job " + view.row.replacedBy + " has taken over its tables and sink.";
    else if (view.state == FeedState::Finished)
        summary.evidence = "The job has delivered all that it was asked to.";
    else
        // A job that ended badly has a finding, which decides its health until a person dismisses it.
        summary.evidence = "The job has ended, and nothing more is expected of it.";
    if (view.state != FeedState::Failed || !view.row.replacedBy.isEmpty())
        summary.note = summary.evidence;
}

} // namespace

PipelineSummary summaryOf(const FeedView& view, const QString& instruction) {
    using enum FeedState;
    const Changefeed& row = view.row;
    PipelineSummary summary{.id = row.job.id,
                            .name = row.labelOnly ? "label " + row.job.statement.scope() : view.progress.names.own,
                            .state = stateName(view.state),
                            .health = Health::Ok,
                            .values = valuesOf(view),
                            .glance = glanceAt(view),
                            .reliesOn = view.progress.names.brokers,
                            .nextStep = instruction,
                            .transit = transitOf(view)};
    if (row.job.tablesHidden && !row.job.ended())
        summary.blindSpots << "Its tables' full names and their own gc.ttlseconds cannot be read, so the cluster's "
                              "default is assumed. Grant the user a privilege on the tables, such as SELECT.";

    switch (view.state) {
    case Unknown: describeUnknown(view, summary); break;
    case InitialScan: describeInitialScan(view, summary); break;
    case KeepingUp:
        summary.evidence = "Its high-water is less than " + roughly(normalLag(row.job)) + " old.";
        summary.note = "Its lag rises and falls with each checkpoint, which is normal while it stays under " +
                       roughly(normalLag(row.job)) + '.';
        break;
    case Stalled: summary.health = Health::Critical; break;
    case Paused:
        summary.health = Health::Warning;
        summary.note = deadlinesText(row, view.progress.lastSeen);
        summary.patience = view.rules.pausedAfter + view.rules.openAfter;
        break;
    case CatchingUp:
    case FallingBehind:
    case Retrying:
        summary.health = Health::Warning;
        summary.note = deadlinesText(row, view.progress.lastSeen);
        // Each has a rule of its own, which starts its wait again when the feed passes from one to another.
        summary.patience = 2 * view.rules.openAfter;
        break;
    case Failed:
    case Canceled:
    case Finished: describeEnded(view, summary); break;
    }
    return summary;
}

} // namespace hw::cockroach
