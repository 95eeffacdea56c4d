#include "models/systems/cockroach/scan.h"

namespace hw::cockroach {

void Scan::observe(Kind seenKind, qint64 count, const QString& countedNodes, Instant now) {
    // A scan has left its restarts behind when it gets further than ever, this long after the last one.
    constexpr Duration settlesIn = 3min;
    constexpr Duration paceWindow = 6h;
    if (lastUnderWay && now < *lastUnderWay)
        *this = {};
    underWay = count > 0;
    if (!underWay)
        return;
    // Version 0.1 remembered only the count, and since when it had stood.
    if (!lastUnderWay && left > 0 && began != Instant()) {
        nodes = countedNodes;
        least = most = left;
    }
    lastUnderWay = now;

    if (left == 0 || seenKind != kind || countedNodes != nodes) {
        kind = seenKind;
        nodes = countedNodes;
        least = most = count;
        began = now;
        restarts = 0;
        restarted.reset();
        pace.clear();
    } else if (count < left) {
        fellBefore = stillSince();
        fell = now;
        // Ranges begin to lag at any time, so a catch-up's count may rise without a restart.
        const bool settled = kind == Kind::CatchUp || now - restarted.value_or(began) > settlesIn;
        if (count < least && settled)
            restarts = 0;
        least = std::min(least, count);
    } else if (count > left) {
        // Nodes report their shares one after another, so only a rise that follows a fall is a restart.
        if (fell && *fell > restarted.value_or(began)) {
            ++restarts;
            restarted = now;
        } else if (restarts == 0) {
            least = count;
        }
        most = std::max(most, count);
        pace.clear();
    }
    left = count;
    pace.add(now, static_cast<double>(count), paceWindow);
}

bool Scan::advancing(Instant now, Duration patience) const {
    if (!fell || now - *fell >= patience || looping())
        return false;
    // One range that stops lagging after a long standstill is no catch-up.
    return kind == Kind::Backfill || *fell - fellBefore < patience;
}

std::optional<Duration> Scan::timeLeft(Duration watched) const {
    constexpr double longestSeconds = 3650.0 * 86400;
    const double perSecond = -pace.rate().value_or(0);
    if (!underWay || pace.span() < watched || perSecond <= 0)
        return std::nullopt;
    const double seconds = std::min(static_cast<double>(left) / perSecond, longestSeconds);
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

} // namespace hw::cockroach
