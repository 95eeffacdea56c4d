#include "models/systems/cockroach/feed_glance.h"

#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

void addOutlook(const FeedView& view, Glance& glance) {
    const Changefeed& row = view.row;
    const Instant now = view.progress.lastSeen;
    if (view.state == FeedState::InitialScan && !row.protectionEnding)
        return;
    if (view.state == FeedState::CatchingUp && !row.protectionEnding) {
        const auto left = timeToCatchUp(view);
        glance.outlook = left ? "caught up in " + roughly(*left) : QString();
        return;
    }
    if (!row.replacedBy.isEmpty() || (row.job.ended() && view.state != FeedState::Failed))
        return;
    const bool windowPassed = row.gcWindow && row.gcWindow->headroom <= 0ms;
    const auto window = row.gcWindow && !windowPassed ? row.gcWindow->expected : std::nullopt;
    const auto cancelled = row.protection ? row.protection->expected : std::nullopt;
    if (cancelled && (!window || cancelled < window)) {
        glance.deadline = cancelled;
        glance.outlook =
            *cancelled > now ? "cancelled in " + roughly(*cancelled - now) : QString("cancelled at any moment");
    } else if (window) {
        glance.deadline = window;
        glance.outlook = "GC window in " + roughly(*window - now);
    } else if (windowPassed) {
        glance.outlook = "past its GC window";
    }
}

} // namespace

Glance glanceAt(const FeedView& view) {
    const Changefeed& row = view.row;
    Glance glance{.series = "lag", .seriesTitle = "lag, seconds", .calmBelow = 120, .unit = Glance::Unit::Seconds};
    addOutlook(view, glance);
    if (row.lag) {
        glance.behind = spelled(std::chrono::floor<std::chrono::seconds>(*row.lag));
        if (view.progress.behind())
            glance.headline = roughly(*row.lag) + " behind";
    } else if (row.rangesToScan) {
        glance.behind = counted(*row.rangesToScan, "range") + " to scan";
    }
    return glance;
}

} // namespace hw::cockroach
