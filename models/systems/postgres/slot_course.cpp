#include "models/systems/postgres/slot_course.h"

#include "models/core/transit.h"

namespace hw::postgres {
namespace {

std::optional<Instant> passedWithMargin(const Marks& heads, const std::optional<qint64>& position) {
    const std::optional<Instant> passed = position ? heads.passedBy(*position) : std::nullopt;
    return passed ? std::optional(*passed - commitMargin) : std::nullopt;
}

} // namespace

void SlotCourse::followIdleness(const SlotReading& slot, Instant now) {
    // Over a longer time, a client may well have come and gone.
    constexpr Duration longestLook = 5min;
    const bool stayedIdle = !slot.active && m_idleAt && now - *m_idleAt <= longestLook;
    if (stayedIdle && m_confirmed && slot.confirmed > m_confirmed)
        lastIdleAdvance = IdleAdvance{.before = *m_idleAt, .after = now};
    m_idleAt = slot.active ? std::nullopt : std::optional(now);
    if (!slot.active || !clientBeganBy)
        clientBeganBy = slot.confirmed;
}

void SlotCourse::follow(const SlotReading& slot, const Marks& heads, qint64 sendable, Instant now) {
    const auto waitingAfter = [&heads](const std::optional<qint64>& position) {
        return position ? heads.waitingSince(*position) : std::nullopt;
    };
    // The marks start afresh with Highwater, but what was known of a position that has not moved still holds.
    if (slot.confirmed == m_confirmed) {
        confirmedUpTo = std::max(confirmedUpTo, passedWithMargin(heads, slot.confirmed));
        if (const auto waiting = waitingAfter(slot.confirmed);
            !waiting || !unconfirmedSince || *unconfirmedSince > now)
            unconfirmedSince = waiting;
    } else {
        if (m_confirmed && slot.confirmed > m_confirmed) {
            constexpr Duration longestStep = 30s;
            confirmedPastRestartFor += std::clamp(now - lastConfirmed.value_or(now), 0ms, longestStep);
            lastConfirmed = now;
        }
        confirmedUpTo = passedWithMargin(heads, slot.confirmed);
        unconfirmedSince = waitingAfter(slot.confirmed);
    }
    if (confirmedUpTo > now)
        confirmedUpTo.reset();

    const std::optional<qint64> reached = std::max(slot.received, slot.confirmed);
    receivedUpTo = std::max(confirmedUpTo, passedWithMargin(heads, reached));
    unreceivedSince = slot.sent ? waitingAfter(reached) : std::nullopt;
    if (receivedUpTo && slot.active)
        received.add(now, unixMs(*receivedUpTo));
    else
        received.clear();

    if (slot.sent && slot.sent == m_sent && slot.sent < sendable)
        unsentSince = std::min(now, unsentSince.value_or(now));
    else
        unsentSince.reset();
    if (slot.active && inactiveSince)
        connected = now;
    if (slot.active)
        inactiveSince.reset();
    else
        inactiveSince = std::min(now, slot.inactiveSince.value_or(inactiveSince.value_or(now)));
    followIdleness(slot, now);
    restartStandsSince = slot.restart == m_restart ? std::min(now, restartStandsSince) : now;
    if (slot.restart != m_restart)
        confirmedPastRestartFor = 0ms;
    everActive = everActive || slot.active;
    m_confirmed = slot.confirmed;
    m_restart = slot.restart;
    m_sent = slot.sent;
}

void WalPace::add(Instant time, qint64 head) {
    constexpr std::array<Duration, 3> windows{20s, 3min, 30min};
    for (size_t at = 0; at < windows.size(); ++at)
        m_trends.at(at).add(time, static_cast<double>(head), windows.at(at));
}

std::optional<double> WalPace::fastest() const {
    std::optional<double> fastest;
    for (const Trend& trend : m_trends)
        fastest = std::max(fastest, trend.rate());
    return fastest;
}

} // namespace hw::postgres
