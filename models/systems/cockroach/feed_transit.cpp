#include "models/systems/cockroach/feed_transit.h"

namespace hw::cockroach {
namespace {

/// Passing the GC window loses nothing while the job protects its history.
std::optional<Expiry> expiryOf(const FeedView& view) {
    const Changefeed& row = view.row;
    const bool atRisk = row.unprotected || (row.job.ended() && row.replacedBy.isEmpty());
    const std::optional<Deadline>& deadline = atRisk ? row.gcWindow : row.protection;
    if (!deadline || !deadline->expected)
        return std::nullopt;
    if (atRisk)
        return Expiry{*deadline->expected, "CockroachDB may collect the history that " + row.job.name() + " needs",
                      "history gone"};
    return Expiry{*deadline->expected, "CockroachDB cancels the changefeed " + row.job.name(), "cancelled"};
}

} // namespace

Transit transitOf(const FeedView& view) {
    const Changefeed& row = view.row;
    Transit transit{.isStage = true, .writes = view.progress.names.topics, .deadline = expiryOf(view)};
    // A stalled feed may send the same changes again and again.
    if (view.figures && row.sharedBy == 1 && !row.job.ended() && view.state != FeedState::Stalled)
        transit.rate = figure(*view.figures, "emitted_messages");
    if (view.state == FeedState::Paused || view.state == FeedState::Failed || view.state == FeedState::Canceled)
        transit.hold = Transit::Hold::Stopped;
    transit.firstCopy = view.state == FeedState::InitialScan;
    if (transit.firstCopy)
        transit.caveat = "Nothing is complete until its initial scan has ended.";
    else if (row.job.highWater)
        transit.passedUpTo = std::min(row.job.highWater->time(), view.progress.lastSeen);
    else
        transit.caveat = "It has no high-water.";
    return transit;
}

} // namespace hw::cockroach
