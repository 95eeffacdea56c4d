#pragma once

#include <atomic>
#include <chrono>

namespace hw {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;
using namespace std::chrono_literals;

constexpr Instant fromUnixMs(Duration::rep milliseconds) {
    return Instant(Duration(milliseconds));
}
constexpr Duration::rep unixMs(Instant time) {
    return time.time_since_epoch().count();
}
constexpr double toSeconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

/// Later than any time that a clock gives.
constexpr Instant endOfTime = fromUnixMs(Duration::rep{1} << 46);

/// A stretch of time, both ends included.
struct TimeRange {
    Instant from;
    Instant to;

    Duration length() const { return to - from; }
    bool contains(Instant time) const { return time >= from && time <= to; }
    bool operator==(const TimeRange&) const = default;
};

/// The time as every part sees it: the system's, unless a test or the demo holds it. Safe on any thread.
class Clock {
public:
    Instant now() const {
        const Duration::rep held = m_held;
        return held != 0 ? fromUnixMs(held) : std::chrono::floor<Duration>(std::chrono::system_clock::now());
    }
    void hold(Instant time) { m_held = unixMs(time); }
    void advance(Duration step) { hold(now() + step); }
    void release() { m_held = 0; }

private:
    std::atomic<Duration::rep> m_held = 0;
};

} // namespace hw
