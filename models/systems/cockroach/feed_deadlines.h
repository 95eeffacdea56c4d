#pragma once

#include "models/systems/cockroach/feed_state.h"

/// The two limits that garbage collection sets on a feed, and how to say them.
namespace hw::cockroach {

/// When the feed's lag passes its tables' `gc.ttlseconds`.
std::optional<Deadline> gcWindowOf(const FeedProgress& progress, FeedState state, const FeedList& list);
/// When its protected timestamp expires and the job is cancelled; nothing if it never does.
std::optional<Deadline> protectionOf(const FeedProgress& progress, FeedState state, const FeedList& list,
                                     Duration skew);

/// The deadline has passed, or the feed is heading for it and has used three quarters of the time.
bool isNear(const std::optional<Deadline>& deadline, const FeedProgress& progress);
/// How long the scan still needs, if that is longer than its protection lasts.
std::optional<Duration> scanOverrun(const std::optional<Deadline>& protection, const FeedProgress& progress);

/// "No data is lost yet. CockroachDB cancels the job in 3 d 23 h (…). In 3 h 32 min old row versions start to…"
QString deadlinesText(const Changefeed& row, Instant now);

} // namespace hw::cockroach
