#pragma once

#include "models/alerts/announcer.h"
#include "models/alerts/outlet.h"

namespace hw {

/// One Alertmanager, which is told again and again of all that is firing, and once of what has stopped.
class AlertmanagerOutlet : public Outlet {
public:
    /// It resolves an alert by itself when it has not been told of it for `lease`.
    static constexpr Duration refreshEvery = 30s;
    static constexpr Duration lease = 10min;

    explicit AlertmanagerOutlet(const Announcer& announcer) : m_announcer(announcer) {}

    void configure(const Receiver& receiver, const QString& workspace) override;
    void enqueue(const QList<Alert>& alerts, Instant now);
    /// What it has yet to hear has stopped firing.
    const QList<Finding>& ended() const { return m_ended; }
    /// Adds those that an earlier run left.
    void restore(const QList<Finding>& ended);
    /// By how much its clock, or that of a proxy in front of it, is ahead of ours.
    void noteClock(Duration ahead);

protected:
    std::optional<Post> compose(Instant now) override;
    bool release(qsizetype alerts) override;

private:
    QJsonObject alertAt(qsizetype place, Instant now) const;

    const Announcer& m_announcer;
    QList<Finding> m_ended;
    /// How many of those the post under way holds.
    qsizetype m_endedSent = 0;
    /// The open findings that it has yet to get in this round, and when the round began.
    QList<Finding> m_toRefresh;
    std::optional<Instant> m_refreshed;
    Duration m_clockAhead = 0ms;
};

} // namespace hw
