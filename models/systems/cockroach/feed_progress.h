#pragma once

#include "models/core/trend.h"
#include "models/core/update.h"
#include "models/systems/cockroach/feed_names.h"
#include "models/systems/cockroach/scan.h"

namespace hw::cockroach {

/// The lag that the normal checkpoint sawtooth stays below, at this feed's `min_checkpoint_frequency`.
Duration normalLag(const FeedJob& job);

/// How one feed's high-water has been moving. Lag is compared only at the moments when it moves, which are the
/// floors of the sawtooth.
struct FeedProgress {
    /// As last listed, which is all that remains of a failed job once the server has purged it.
    FeedJob job;
    /// They are not stored, so they are empty until the job is first observed.
    FeedNames names;
    Instant firstSeen;
    Instant lastSeen;
    std::optional<Instant> lastMoved;
    /// Since when it has been in its present status, if that change was seen.
    std::optional<Instant> statusSince;
    std::optional<Duration> lag;
    Trend floors;
    bool gaining = false;
    /// When the retry error that is now in the running status first appeared.
    Instant retrySince;
    /// What has held the high-water since it last moved, or since the job's status last changed.
    Scan scan;

    /// `now` is when the job was read, by this workstation's clock.
    void observe(const FeedJob& seen, Instant now, Duration skew, QList<Event>& events);

    bool behind() const { return lag > normalLag(job); }
    /// It is behind, and has not been seen to make a checkpoint when one was due.
    bool standsBehind() const { return behind() && (!lastMoved || lastSeen - *lastMoved > normalLag(job)); }
    /// How long it has stood still while it could have run.
    Duration standing() const {
        return lastSeen - std::max(lastMoved.value_or(firstSeen), statusSince.value_or(firstSeen));
    }

    void fields(auto& field) {
        field("job", job)("first", firstSeen)("last", lastSeen)("moved", lastMoved);
        field("status_since", statusSince)("lag", lag)("floors", floors)("gaining", gaining);
        // These two are all that version 0.1 kept of a scan.
        field("to_scan", scan.left)("scan_moved", scan.began);
        field("retry_since", retrySince)("scan", scan);
    }
};

} // namespace hw::cockroach
