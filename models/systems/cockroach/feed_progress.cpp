#include "models/systems/cockroach/feed_progress.h"

namespace hw::cockroach {

Duration normalLag(const FeedJob& job) {
    return job.statement.duration("min_checkpoint_frequency").value_or(30s) * 3 / 2 + 15s;
}

void FeedProgress::observe(const FeedJob& seen, Instant now, Duration skew, QList<Event>& events) {
    const bool first = job.id.isEmpty();
    if (first)
        firstSeen = lastSeen = now;
    // When the clock is set back, how long the feed has stood must not go back with it.
    if (const Duration back = lastSeen - now; back > 0ms) {
        firstSeen -= back;
        retrySince -= back;
        for (std::optional<Instant>* time : {&lastMoved, &statusSince})
            *time = *time ? std::optional(**time - back) : std::nullopt;
    }
    const std::optional<Duration> lagBefore = lag;
    lag = seen.highWater ? std::optional(std::max(0ms, now + skew - seen.highWater->time())) : std::nullopt;

    if (!first && seen.highWater > job.highWater && lag) {
        // After a standstill, or with nothing earlier, all that can be compared is the lag just before this move.
        if (!lastMoved || now - *lastMoved > normalLag(seen) || *lag <= normalLag(seen))
            floors.clear();
        floors.add(now, toSeconds(*lag), std::max<Duration>(5min, 4 * normalLag(seen)));
        gaining =
            floors.span() > 0ms ? floors.change() < -toSeconds(floors.span()) / 20 : !lagBefore || lag < lagBefore;
        lastMoved = now;
        scan = {};
    }
    if (seen.retryError() != job.retryError() && !seen.retryError().isEmpty()) {
        retrySince = now;
        if (!first)
            events << Event{now, seen.id, "retry", seen.retryError()};
    }
    if (!first && seen.status != job.status) {
        statusSince = now;
        scan = {};
        events << Event{now, seen.id, seen.status == "running" ? "resumed" : seen.status, seen.error};
    }
    const FeedJob before = std::exchange(job, seen);
    // SHOW CHANGEFEED JOBS drops a job 12 hours after its end, and its tables' names with it.
    if (job.ended() && job.fullTableNames.isEmpty())
        job.fullTableNames = before.fullTableNames;
    // The id is compared many times at each poll, and a string is quickest to compare with itself.
    if (job.id == before.id)
        job.id = before.id;
    if (names.own.isEmpty() || !FeedNames::areAlike(job, before))
        names = FeedNames::of(job);
    lastSeen = now;
}

} // namespace hw::cockroach
