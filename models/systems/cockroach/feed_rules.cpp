#include "models/systems/cockroach/feed_rules.h"

#include "models/systems/cockroach/feed_deadlines.h"
#include "models/systems/cockroach/feed_sql.h"
#include "models/systems/cockroach/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

using Found = std::optional<Diagnosis>;

/// What one rule makes of a feed, before the feed's instruction is chosen.
struct FeedJudgement {
    Rule rule;
    Found found;
    std::optional<Instant> since;
};

Diagnosis about(const FeedView& view, Health severity, const QString& predicate, QStringList evidence,
                const QString& nextStep, const QString& cause = {}) {
    evidence.removeAll(QString());
    const QString subject =
        view.row.labelOnly ? "A changefeed labelled " + view.row.figuresLabel : "Changefeed " + view.row.job.name();
    return {.severity = severity,
            .summary = subject + ' ' + predicate,
            .evidence = evidence.join(' '),
            .nextStep = nextStep,
            .commands = sqlFor(view.row),
            .cause = cause,
            .role = cause == "kafka" || cause == "network" ? Role::OutputFails : Role::Aside};
}

QString lagText(const FeedView& view) {
    return roughly(view.row.lag.value_or(0ms));
}
QString deadlines(const FeedView& view) {
    return deadlinesText(view.row, view.progress.lastSeen);
}

QString sharing(const FeedView& view) {
    return view.row.sharedBy > 1 ? QString("These metrics are shared by %1 feeds.").arg(view.row.sharedBy)
                                 : QString();
}

/// "Do this. Then do that."
QString inTurn(const QString& first, const QString& second) {
    if (first.isEmpty() || second.isEmpty())
        return first + second;
    return first + " Then " + second.front().toLower() + second.mid(1);
}

FeedError retryErrorOf(const FeedJob& job) {
    FeedError error = explainError(job.retryError(), job.statement.sink);
    if (error.remedy.isEmpty())
        error.remedy = lookBeforeRestarting;
    return error;
}

/// The error that the job retries on, in the server's words, unless the finding already says just that.
QString retryDetails(const FeedJob& job, const FeedError& error) {
    const QString said = job.retryError();
    return said == error.what ? QString() : said;
}

Found stalled(const FeedView& view) {
    if (view.state != FeedState::Stalled)
        return std::nullopt;
    const FeedProgress& progress = view.progress;
    QString predicate = "is " + lagText(view) + " behind and has not been seen to move";
    if (!progress.lag)
        predicate = "has scanned no further range for " + roughly(progress.lastSeen - progress.scan.stillSince());
    else if (progress.lastMoved)
        predicate = "has not advanced for " + roughly(progress.lastSeen - *progress.lastMoved);

    if (isRetrying(progress)) {
        const FeedError error = retryErrorOf(view.row.job);
        Diagnosis diagnosis =
            about(view, rule::stalled.severity, predicate,
                  {"The job keeps retrying: " + error.what + '.', deadlines(view)}, error.remedy, error.cause);
        diagnosis.details = retryDetails(view.row.job, error);
        return diagnosis;
    }
    const bool backfilling = view.figures && figure(*view.figures, "backfill_count") > 0;
    const QString backfill = "A backfill is running, but nothing shows that this feed is advancing.";
    return about(view, rule::stalled.severity, predicate, {backfilling ? backfill : QString(), deadlines(view)},
                 lookBeforeRestarting, "no_error");
}

Found retrying(const FeedView& view) {
    if (!isRetrying(view.progress))
        return std::nullopt;
    const FeedError error = retryErrorOf(view.row.job);
    const QString how = view.progress.scan.looping()
                            ? "Its status says running, but its scan keeps starting again on a retryable error."
                            : "Its status says running, but it restarts on a retryable error and gets no further.";
    Diagnosis diagnosis =
        about(view, rule::retrying.severity, "keeps retrying: " + error.what, {how}, error.remedy, error.cause);
    diagnosis.details = retryDetails(view.row.job, error);
    return diagnosis;
}

Found fallingBehind(const FeedView& view) {
    if (view.state != FeedState::FallingBehind)
        return std::nullopt;
    return about(view, rule::fallingBehind.severity, "is " + lagText(view) + " behind and not catching up",
                 {"This feed's lag is normally under " + roughly(normalLag(view.row.job)) + '.', deadlines(view)},
                 "Compare commit latency with admit latency. If commit latency is much higher, the sink is slow. "
                 "If they are close, the cluster is busy.");
}

Found catchingUp(const FeedView& view) {
    if (view.state != FeedState::CatchingUp)
        return std::nullopt;
    const Scan& scan = view.progress.scan;
    const auto left = timeToCatchUp(view);
    const QString pace = left ? "At this pace it will catch up in about " + roughly(*left) + '.'
                              : "It is too early to say when it will catch up.";
    const QString behind = view.row.lag ? "is " + lagText(view) + " behind and " : "is ";
    if (!view.row.scanUnderWay)
        return about(view, rule::catchingUp.severity, behind + "catching up", {pace},
                     "Wait. The feed is gaining by itself, and a restart would only set it back.");

    const bool backfill = scan.kind == Scan::Kind::Backfill;
    const QString work = backfill ? "the backfill that follows a schema change" : "its catch-up scan";
    const QString toGo = scan.underWay
                             ? QString(", with %1 of %2 ranges to go").arg(grouped(scan.left), grouped(scan.most))
                             : QString();
    return about(view, rule::catchingUp.severity, behind + (backfill ? "backfilling" : "catching up") + toGo,
                 {"Its high-water does not move until " + work + " ends.", pace, sharing(view), deadlines(view)},
                 "Wait. Do not restart the feed, because that would repeat its scan.");
}

QString recoveryStep(const Changefeed& row, const FeedError& error) {
    if (!row.replacedBy.isEmpty())
        return "Cancel this job: job " + row.replacedBy + " has taken over its tables and sink.";
    switch (recoveryOf(row)) {
    case Recovery::Resume: return inTurn(error.remedy, "Resume the job.");
    case Recovery::WithoutTable: return "Create a new feed without the dropped table.";
    case Recovery::FromCursor:
        return inTurn(error.remedy,
                      "Create the feed again with cursor = '" + cursorOf(row.job).value_or(Hlc()).text() + "'.");
    case Recovery::FromScratch: break;
    }
    if (error.recovery != Recovery::FromScratch && row.gcWindow && row.gcWindow->assumed)
        return inTurn(error.remedy,
                      "Create a new feed with an initial scan. If the tables' gc.ttlseconds is longer than the age "
                      "of this job's high-water, start from that high-water instead.");
    return inTurn(error.remedy, "Create a new feed with an initial scan.");
}

Found failed(const FeedView& view) {
    const Changefeed& row = view.row;
    const FeedJob& job = row.job;
    if (!job.failed() && !job.cancelled() && !job.paused())
        return std::nullopt;
    const QString said = job.terminalError();
    const FeedError error = explainError(said, job.statement.sink);
    const bool cancelledByServer = job.cancelled() && error.recovery == Recovery::FromScratch;
    const bool pausedItself = job.paused() && !said.isEmpty();
    if (!pausedItself && ((!job.failed() && !cancelledByServer) || !row.replacedBy.isEmpty()))
        return std::nullopt;

    QString predicate = "has failed: ";
    if (pausedItself)
        predicate = "paused itself on a terminal error: ";
    else if (cancelledByServer)
        predicate = "was cancelled: ";
    QStringList evidence;
    evidence << (pausedItself ? "The job sends no changes while it is paused." : "The job sends no more changes.");
    evidence << deadlines(view);
    if (row.forgotten)
        evidence << "The server no longer lists the job.";
    Diagnosis diagnosis =
        about(view, rule::failed.severity, predicate + error.what, evidence, recoveryStep(row, error), error.cause);
    // A person may have replaced it with a feed that looks different, or may no longer need it.
    diagnosis.dismissible = job.ended();
    diagnosis.details = said;
    return diagnosis;
}

constexpr auto resumeOrCancel = "Resume the job, or cancel it if it is no longer needed.";

Found pausedTooLong(const FeedView& view) {
    const FeedProgress& progress = view.progress;
    if (view.state != FeedState::Paused)
        return std::nullopt;
    // The server does not say when a job was paused, only when it last wrote its progress.
    const Instant since =
        progress.statusSince.value_or(view.row.job.modified.value_or(progress.firstSeen + view.skew) - view.skew);
    const Duration paused = progress.lastSeen - since;
    if (paused < view.rules.pausedAfter)
        return std::nullopt;
    const Health severity = paused >= 4 * view.rules.pausedAfter ? Health::Critical : rule::paused.severity;
    const QString lead = progress.statusSince ? "has been paused for " : "is paused, and has made no progress for ";
    const QString consequence = view.row.unprotected ? "On this CockroachDB version, garbage collection can delete "
                                                       "the changes that a paused job has not sent."
                                                     : "While it is paused, it holds back garbage collection.";
    return about(view, severity, lead + roughly(paused), {consequence, deadlines(view)}, resumeOrCancel);
}

Found gcWindow(const FeedView& view) {
    const auto& window = view.row.gcWindow;
    if (!window || !isNear(window, view.progress))
        return std::nullopt;
    const QString predicate =
        window->headroom <= 0ms ? "lags beyond its GC window" : "is about to lag beyond its GC window";
    if (view.row.unprotected)
        return about(view, Health::Critical, predicate,
                     {"On this CockroachDB version, garbage collection can delete the changes that a paused job "
                      "has not sent.",
                      deadlines(view)},
                     "Resume the job now.", "unprotected");
    return about(view, rule::gcWindow.severity, predicate,
                 {deadlines(view),
                  "If the job ends while its lag is more than gc.ttlseconds, a new feed needs an initial scan."},
                 view.state == FeedState::Paused ? resumeOrCancel : lookBeforeRestarting);
}

Found protectionExpiring(const FeedView& view) {
    const Changefeed& row = view.row;
    if (!row.protectionEnding)
        return std::nullopt;
    const auto needed = scanOverrun(row.protection, view.progress);
    QString step = "Pause the job, raise gc_protect_expires_after with ALTER CHANGEFEED, and resume it.";
    if (row.job.paused())
        step = "Raise gc_protect_expires_after with ALTER CHANGEFEED.";
    else if (row.scanUnderWay)
        step += " The pause repeats part of the scan, but a cancelled job loses all of it.";
    const Health severity =
        isNear(row.protection, view.progress) ? rule::protectionExpiring.severity : Health::Warning;
    const QString pace = needed ? "At this pace its scan needs another " + roughly(*needed) + '.' : QString();
    return about(view, severity, "will be cancelled when its protected timestamp expires", {pace, deadlines(view)},
                 step);
}

Found laggingRanges(const FeedView& view, const FigureSet& figures) {
    const Changefeed& row = view.row;
    if (row.laggingRanges.value_or(0) <= 0 || row.scanUnderWay || figure(figures, "backfill_count") > 0)
        return std::nullopt;
    QStringList nodes;
    for (const NodeRanges& node : view.rangesByNode) {
        if (node.lagging > 0)
            nodes << node.node;
    }
    const QString of = row.totalRanges ? " of " + grouped(*row.totalRanges) : QString();
    QString where;
    if (nodes.size() == 1)
        where = ", all on node " + nodes.first();
    else if (!nodes.isEmpty())
        where = ", on nodes " + nodes.join(", ");
    const Duration threshold = row.job.statement.duration("lagging_ranges_threshold").value_or(3min);
    return about(
        view, rule::laggingRanges.severity,
        QString("has %1%2 ranges lagging").arg(grouped(row.laggingRanges.value_or(0)), of),
        {QString("Those ranges are over %1 behind%2.").arg(roughly(threshold), where), sharing(view)},
        "Check the load on the nodes with lagging ranges, and look for a long-running transaction on the table.");
}

Found unevenRanges(const FeedView& view) {
    if (!view.row.unevenRanges || view.row.scanUnderWay)
        return std::nullopt;
    const NodeRanges busiest = std::ranges::max(view.rangesByNode, {}, &NodeRanges::total);
    return about(view, rule::unevenRanges.severity, "has its ranges spread unevenly",
                 {QString("Node %1 watches %2 of the %3 ranges.")
                      .arg(busiest.node, grouped(busiest.total), grouped(view.row.totalRanges.value_or(0))),
                  sharing(view)},
                 "Set changefeed.default_range_distribution_strategy to 'balanced_simple'. Then pause and resume "
                 "the feed, so that its ranges are distributed again.");
}

Found slowCommits(const FeedView& view, std::optional<double> p99) {
    if (!p99 || *p99 <= toSeconds(view.latencyTarget))
        return std::nullopt;
    return about(view, rule::commitLatency.severity, "delivers slowly",
                 {QString("The p99 commit latency is %1, against a target of %2.")
                      .arg(spelled(Duration(qRound64(std::min(*p99, 1e9) * 1000))), spelled(view.latencyTarget)),
                  sharing(view)},
                 "Compare commit latency with admit latency. If commit latency is much higher, the sink is slow. "
                 "If they are close, the cluster is busy.");
}

Found registryRetries(const FeedView& view) {
    if (!view.registryRetrying)
        return std::nullopt;
    return about(view, rule::schemaRegistry.severity, "has to retry requests to its schema registry",
                 {"The registry's retry counter rose in the last two minutes.", sharing(view)},
                 "Check the registry's health and the feed's credentials for it.");
}

void judgeFigures(const FeedView& view, QList<FeedJudgement>& judgements) {
    const bool applies = view.row.job.active() && view.answersForFigures;
    if (applies && !view.figures)
        return;
    const FigureSet figures = applies ? *view.figures : FigureSet();
    // With a node missing, a figure can show that something is wrong, but not that nothing is.
    const auto judge = [&](const Rule& rule, bool known, const Found& found) {
        if (!applies || found || (known && !view.figuresPartial))
            judgements << FeedJudgement{.rule = rule, .found = applies ? found : std::nullopt};
    };
    const auto p99 = figure(figures, "commit_latency.p99");
    judge(rule::schemaRegistry, true, registryRetries(view));
    judge(rule::laggingRanges, view.row.laggingRanges.has_value(), laggingRanges(view, figures));
    judge(rule::commitLatency, p99 || view.state == FeedState::KeepingUp, slowCommits(view, p99));
    judge(rule::unevenRanges, view.row.totalRanges.has_value(), unevenRanges(view));
}

/// Those whose instruction matters most come first.
QList<FeedJudgement> judgementsOf(const FeedView& view) {
    const FeedJob& job = view.row.job;
    const auto local = [&](std::optional<Instant> serverTime) {
        return serverTime ? std::optional(*serverTime - view.skew) : std::nullopt;
    };
    QList<FeedJudgement> judgements{{rule::failed, failed(view), local(job.finished)},
                                    {rule::paused, pausedTooLong(view)}};
    // A pause does not show that a stall has cleared, so its finding stays until the pause has one of its own.
    const bool brieflyPaused = view.state == FeedState::Paused && !judgements[0].found && !judgements[1].found;
    if (view.state != FeedState::Unknown && !brieflyPaused) {
        auto stoodSince = view.progress.lastMoved;
        if (!stoodSince && job.highWater)
            stoodSince = local(job.highWater->time());
        judgements << QList<FeedJudgement>{{rule::stalled.heldIf(view.rules.oneOff), stalled(view), stoodSince},
                                           {rule::retrying, retrying(view)},
                                           {rule::catchingUp, catchingUp(view)},
                                           {rule::fallingBehind, fallingBehind(view)}};
    }
    if (view.state != FeedState::Unknown)
        judgements << FeedJudgement{rule::gcWindow, gcWindow(view)};
    judgeFigures(view, judgements);
    return judgements;
}

} // namespace

std::optional<Duration> timeToCatchUp(const FeedView& view) {
    return view.row.scanUnderWay ? view.progress.scan.timeLeft(2min) : view.progress.floors.timeToZero(20s);
}

QString judgeFeed(const FeedView& view, Update& update) {
    QList<FeedJudgement> judgements = judgementsOf(view);
    QString instruction;
    for (const FeedJudgement& each : std::as_const(judgements)) {
        if (each.found && instruction.isEmpty())
            instruction = each.found->nextStep;
    }
    if (instruction.isEmpty() && view.state == FeedState::Paused)
        instruction = resumeOrCancel;

    // Saving the job comes before anything else, even at the cost of a restart.
    const Found expiring = protectionExpiring(view);
    if (expiring) {
        const bool hasKnownRemedy = view.row.job.paused() || isRetrying(view.progress);
        instruction = inTurn(expiring->nextStep, hasKnownRemedy ? instruction : QString());
    }
    if (view.state != FeedState::Unknown)
        judgements << FeedJudgement{rule::protectionExpiring, expiring};

    for (FeedJudgement& each : judgements) {
        if (each.found)
            each.found->nextStep = instruction;
        update.judge(each.rule, view.row.job.id, each.found, each.since);
    }
    return instruction;
}

} // namespace hw::cockroach
