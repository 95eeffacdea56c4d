#pragma once

#include "models/systems/cockroach/feed_state.h"

namespace hw::cockroach {

/// One feed at one poll, with all that its rules go by.
struct FeedView {
    const Changefeed& row;
    const FeedProgress& progress;
    FeedState state;
    const Rules& rules;
    Duration latencyTarget;
    Duration skew;
    /// Null if no metrics could be read for it.
    const FigureSet* figures = nullptr;
    bool figuresPartial = false;
    /// Of the feeds that share those figures, this is one that their findings go to.
    bool answersForFigures = true;
    bool registryRetrying = false;
    QList<NodeRanges> rangesByNode;
};

/// Adds the condition of each rule that can be judged for this feed. Its findings all give the instruction of the
/// one that matters most, and that is returned.
QString judgeFeed(const FeedView& view, Update& update);

/// For a feed that is catching up, if its pace is steady enough to say.
std::optional<Duration> timeToCatchUp(const FeedView& view);

inline constexpr auto lookBeforeRestarting =
    "Search the nodes' logs for the job's id, and check the sink. Do not restart the feed before you know the "
    "cause, because a restart repeats any scan that is under way.";

} // namespace hw::cockroach
