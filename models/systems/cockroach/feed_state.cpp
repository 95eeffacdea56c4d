#include "models/systems/cockroach/feed_state.h"

namespace hw::cockroach {
namespace {

/// A backfill or a catch-up scan gives no checkpoint until it ends, and its counts change only once a minute.
constexpr Duration longestScanSilence = 5min;

/// The high-water stands because a scan is at work.
bool isHeldByScan(const FeedProgress& progress, const Rules& rules) {
    const Scan& scan = progress.scan;
    const Duration patience = std::max(longestScanSilence, stallLimit(progress.job, rules));
    const bool backfillJustBegan =
        scan.underWay && scan.kind == Scan::Kind::Backfill && progress.lastSeen - scan.began < patience;
    return !isRetrying(progress) && (backfillJustBegan || scan.advancing(progress.lastSeen, patience));
}

bool isStalled(const FeedProgress& progress, const Rules& rules) {
    const Scan& scan = progress.scan;
    if (!progress.lag)
        return scan.underWay &&
               progress.lastSeen - scan.stillSince() > std::max(rules.stalledAfter.value_or(0ms), longestRangeScan);

    const Duration limit = stallLimit(progress.job, rules);
    if (progress.lastMoved || progress.statusSince)
        return progress.standing() >= limit;
    // Never seen to move: its lag says how long it has stood, once it has been watched for a checkpoint's time, or
    // for long enough to see its lagging ranges fall.
    const Duration look = scan.underWay ? limit : std::min(limit, normalLag(progress.job));
    return *progress.lag >= limit && progress.standing() > 0ms && (rules.oneOff || progress.standing() >= look);
}

} // namespace

Duration stallLimit(const FeedJob& job, const Rules& rules) {
    // A feed that asks for rare checkpoints is not stalled between two of them, whatever the workspace says.
    const Duration normal = normalLag(job);
    const bool ownFrequency = job.statement.options.contains("min_checkpoint_frequency");
    return std::max<Duration>(rules.stalledAfter.value_or(std::max<Duration>(3min, 2 * normal)),
                              ownFrequency ? normal : 0ms);
}

QString stateName(FeedState state) {
    static const QStringList names{"unknown",        "initial_scan", "keeping_up", "catching_up",
                                   "falling_behind", "stalled",      "retrying",   "paused",
                                   "failed",         "canceled",     "finished"};
    return names.value(static_cast<int>(state));
}

bool isRetrying(const FeedProgress& progress) {
    if (!progress.job.active() || progress.job.retryError().isEmpty())
        return false;
    // The error lingers after recovery, so movement is trusted over it. One last checkpoint is no recovery.
    const Scan& scan = progress.scan;
    if (scan.advancing(progress.lastSeen, longestScanSilence) && scan.fell > progress.retrySince)
        return false;
    if (!progress.lag)
        return true;
    const Duration normal = normalLag(progress.job);
    const bool recovered = progress.lastMoved > progress.retrySince + (progress.standing() > normal ? normal : 0ms);
    return progress.behind() && !recovered;
}

FeedState stateOf(const FeedProgress& progress, const Rules& rules) {
    using enum FeedState;
    const FeedJob& job = progress.job;
    if (job.failed())
        return Failed;
    if (job.cancelled())
        return Canceled;
    if (job.succeeded())
        return Finished;
    if (job.paused())
        return Paused;
    if (!job.active())
        return Unknown;
    const bool awaitsInitialScan = !progress.lag && job.statement.scansFirst();
    if (!awaitsInitialScan && isHeldByScan(progress, rules))
        return CatchingUp;
    if (isStalled(progress, rules))
        return Stalled;
    if (isRetrying(progress))
        return Retrying;
    if (!progress.lag)
        return InitialScan;
    if (!progress.behind())
        return KeepingUp;
    if (!progress.lastMoved || progress.lastMoved < progress.statusSince)
        return Unknown;
    return progress.gaining && progress.standing() <= normalLag(job) ? CatchingUp : FallingBehind;
}

bool isUneven(const QList<NodeRanges>& ranges, bool confined) {
    constexpr qint64 leastExcess = 50;
    const qsizetype nodes = ranges.size() - (confined ? std::ranges::count(ranges, 0, &NodeRanges::total) : 0);
    if (nodes < 2)
        return false;
    qint64 all = 0;
    qint64 most = 0;
    for (const NodeRanges& node : ranges) {
        all += node.total;
        most = std::max(most, node.total);
    }
    return most >= 3 * ((all - most) / (nodes - 1)) && most - all / nodes >= leastExcess;
}

} // namespace hw::cockroach
