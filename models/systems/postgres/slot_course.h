#pragma once

#include "models/core/marks.h"
#include "models/core/slot_trail.h"
#include "models/core/trend.h"
#include "models/systems/postgres/slot_reading.h"

#include <array>

namespace hw::postgres {

/// What one slot's positions show when they are compared with the server's head from poll to poll.
class SlotCourse {
public:
    /// `heads` has this poll's head already. `sendable` is as in a Reading.
    void follow(const SlotReading& slot, const Marks& heads, qint64 sendable, Instant now);

    /// Every change made before these times has been confirmed by its client, and received by it.
    std::optional<Instant> confirmedUpTo;
    std::optional<Instant> receivedUpTo;
    /// `receivedUpTo` in milliseconds, as it was at each poll.
    Marks received;
    /// Since when WAL has waited to be confirmed, to be received, and to be sent while nothing at all was.
    std::optional<Instant> unconfirmedSince;
    std::optional<Instant> unreceivedSince;
    std::optional<Instant> unsentSince;
    std::optional<Instant> inactiveSince;
    /// When a client was seen to connect, after there had been none.
    std::optional<Instant> connected;
    /// Since when it has kept the same oldest WAL, and when its client last confirmed more.
    Instant restartStandsSince;
    /// For how much of that time its client has been confirming. It is not stored.
    Duration confirmedPastRestartFor{};
    std::optional<Instant> lastConfirmed;
    bool everActive = false;
    /// What was confirmed when it last had no client, or else when it was first seen.
    std::optional<qint64> clientBeganBy;
    std::optional<IdleAdvance> lastIdleAdvance;

    void fields(auto& field) {
        field("confirmed", m_confirmed)("restart", m_restart)("confirmed_up_to", confirmedUpTo);
        field("unconfirmed", unconfirmedSince)("inactive", inactiveSince)("restart_stands", restartStandsSince);
        field("ever_active", everActive)("client_began_by", clientBeganBy)("idle_advance", lastIdleAdvance);
    }

private:
    void followIdleness(const SlotReading& slot, Instant now);

    /// The last poll, if it had no client then.
    std::optional<Instant> m_idleAt;
    std::optional<qint64> m_confirmed;
    std::optional<qint64> m_restart;
    std::optional<qint64> m_sent;
};

/// How fast a server writes WAL.
class WalPace {
public:
    void add(Instant time, qint64 head);
    /// In bytes a second: over the last few minutes, and over whichever recent stretch was fastest.
    std::optional<double> usual() const { return m_trends[1].rate(); }
    std::optional<double> fastest() const;
    /// The same, without what is more than a few minutes past.
    std::optional<double> lately() const { return std::max(m_trends[0].rate(), usual()); }

private:
    std::array<Trend, 3> m_trends;
};

} // namespace hw::postgres
