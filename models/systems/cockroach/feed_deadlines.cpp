#include "models/systems/cockroach/feed_deadlines.h"

#include "models/systems/cockroach/feed_error.h"
#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

/// Seconds of lag gained per second, if the trend is steady enough to say.
std::optional<double> lagGrowth(const FeedProgress& progress, FeedState state) {
    using enum FeedState;
    const bool scanning = state == InitialScan || (state == CatchingUp && progress.scan.lastUnderWay);
    if (scanning || state == Stalled || state == Retrying || state == Paused || state == Failed ||
        state == Canceled)
        return 1;
    const double rate = progress.floors.rate().value_or(0);
    const bool steady = state == FallingBehind && progress.floors.span() >= 2min &&
                        progress.floors.floorChange() > 0 && rate > 0.05;
    return steady ? std::optional(rate) : std::nullopt;
}

Deadline deadlineAt(Duration limit, Duration age, const FeedProgress& progress, FeedState state) {
    Deadline deadline{.limit = limit, .headroom = limit - age};
    if (const auto growth = lagGrowth(progress, state))
        deadline.expected = progress.lastSeen + std::chrono::round<Duration>(deadline.headroom / *growth);
    return deadline;
}

/// Before the first high-water, a job protects the time of its cursor, or else of its statement.
std::optional<Instant> firstProtected(const FeedJob& job) {
    const QString cursor = job.statement.options.value("cursor");
    if (const auto exact = Hlc::parse(cursor))
        return exact->time();
    if (const auto typed = parseRfc3339(cursor))
        return typed;
    const Duration back = cursor.startsWith('-') ? parseInterval(cursor.mid(1)).value_or(0ms) : 0ms;
    return job.created ? std::optional(*job.created - back) : std::nullopt;
}

QString limitText(const QString& name, const Deadline& deadline) {
    if (deadline.clusterDefault)
        return QString("(the cluster's default %1 is %2; the tables' own may differ)")
            .arg(name, roughly(deadline.limit));
    return QString(deadline.assumed ? "(%1 is assumed to be %2)" : "(%1 is %2)").arg(name, roughly(deadline.limit));
}

QString windowText(const Changefeed& row, const Deadline& window, Instant now) {
    const QString limit = limitText("gc.ttlseconds", window);
    const bool historyAtRisk = row.job.ended() || row.unprotected;
    if (window.headroom <= 0ms && historyAtRisk)
        return "The history since its high-water may have been garbage-collected " + limit + '.';
    if (window.headroom <= 0ms)
        return "Old row versions are piling up on disk " + limit + '.';
    if (!window.expected)
        return "The trend gives no estimate of when, if ever, old row versions start to pile up " + limit + '.';
    const QString left = roughly(*window.expected - now);
    if (row.job.ended())
        return QString("A new feed can start from its high-water for another %1 %2.").arg(left, limit);
    if (row.unprotected)
        return QString("In %1 the history that it needs can be garbage-collected %2.").arg(left, limit);
    return QString("In %1 old row versions start to pile up on disk %2.").arg(left, limit);
}

} // namespace

std::optional<Deadline> gcWindowOf(const FeedProgress& progress, FeedState state, const FeedList& list) {
    constexpr Duration usualTtl = 4h;
    if (!progress.lag || state == FeedState::Finished)
        return std::nullopt;
    const FeedJob& job = progress.job;
    QList<Duration> ttls;
    for (const QString& table : job.fullTableNames) {
        if (list.ttls.contains(table))
            ttls << list.ttls[table];
    }
    const bool allRead =
        !ttls.isEmpty() && ttls.size() >= std::max(job.fullTableNames.size(), job.statement.tables.size());
    if (!allRead)
        ttls << list.defaultTtl.value_or(usualTtl);
    Deadline window = deadlineAt(std::ranges::min(ttls), *progress.lag, progress, state);
    window.assumed = !allRead;
    window.clusterDefault = !allRead && list.defaultTtl == window.limit;
    return window;
}

std::optional<Deadline> protectionOf(const FeedProgress& progress, FeedState state, const FeedList& list,
                                     Duration skew) {
    // The protected timestamp trails the high-water by up to this much, so it expires that much sooner.
    constexpr Duration trailing = 20min;
    const FeedJob& job = progress.job;
    auto limit = job.statement.duration("gc_protect_expires_after");
    if (!limit || *limit <= 0ms)
        limit = list.protectionLimit;
    const auto start = progress.lag ? std::nullopt : firstProtected(job);
    if (job.ended() || limit == 0ms || (!progress.lag && !start))
        return std::nullopt;
    const Duration age = start ? progress.lastSeen + skew - *start : progress.lag.value_or(0ms) + trailing;
    Deadline protection = deadlineAt(limit.value_or(4 * 24h), age, progress, state);
    protection.assumed = !limit;
    return protection;
}

bool isNear(const std::optional<Deadline>& deadline, const FeedProgress& progress) {
    if (!deadline || progress.job.ended() || (progress.lag && !progress.behind()))
        return false;
    return deadline->headroom <= 0ms || (deadline->expected && deadline->headroom < deadline->limit / 4);
}

std::optional<Duration> scanOverrun(const std::optional<Deadline>& protection, const FeedProgress& progress) {
    // Ranges differ in size, so a shorter look says little about the pace.
    const auto needed = progress.scan.timeLeft(1h);
    return protection && needed && *needed > protection->headroom ? needed : std::nullopt;
}

QString deadlinesText(const Changefeed& row, Instant now) {
    // No deadline matters to a job whose history is of no use any more.
    const Recovery recovery = explainError(row.job.terminalError()).recovery;
    if (recovery == Recovery::FromScratch || recovery == Recovery::WithoutTable)
        return {};
    QStringList parts;
    if (!row.job.ended() && !row.unprotected && (row.gcWindow || row.protection))
        parts << "No data is lost yet.";
    if (const auto& protection = row.protection; protection && protection->expected) {
        const QString when =
            protection->headroom <= 0ms ? "at any moment" : "in " + roughly(*protection->expected - now);
        parts << QString("CockroachDB cancels the job %1 %2.")
                     .arg(when, limitText("its protection limit", *protection));
    }
    if (row.gcWindow)
        parts << windowText(row, *row.gcWindow, now);
    return parts.join(' ');
}

} // namespace hw::cockroach
