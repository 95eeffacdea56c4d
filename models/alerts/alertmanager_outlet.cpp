#include "models/alerts/alertmanager_outlet.h"

#include "models/alerts/payloads.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw {

void AlertmanagerOutlet::configure(const Receiver& receiver, const QString& workspace) {
    Outlet::configure(receiver, workspace);
    m_refreshed.reset();
}

void AlertmanagerOutlet::restore(const QList<Finding>& ended) {
    m_ended << ended;
    m_refreshed.reset();
}

void AlertmanagerOutlet::enqueue(const QList<Alert>& alerts, Instant now) {
    for (const Alert& alert : alerts) {
        // The severity and the cause are labels, so a finding that changes either is a new alert there, and the old
        // one must end. An alert that is not ended here ends with its lease.
        const bool wasFiring = alert.before != Health::Ok;
        const bool goesOn = alert.change != Alert::Change::Ended &&
                            alert.before == alert.finding.diagnosis.severity &&
                            alert.causeBefore == alert.finding.settledCause;
        if (!wasFiring || goesOn || m_ended.size() >= mostQueued)
            continue;
        Finding& ended = m_ended.emplaceBack(alert.finding);
        ended.diagnosis.severity = alert.before;
        ended.settledCause = alert.causeBefore;
        if (!ended.ended) {
            ended.ended = now;
            ended.abandoned = true;
        }
    }
    m_refreshed.reset();
}

/// What has ended goes first, since an alert with the same labels may have begun since.
QJsonObject AlertmanagerOutlet::alertAt(qsizetype place, Instant now) const {
    // Whichever clock is right, an open finding's end is then in the future, and every other time in the past.
    const Instant leaseEnd = now + std::max(0ms, m_clockAhead) + lease;
    const Instant surelyPast = now + std::min(0ms, m_clockAhead);
    if (place < m_ended.size()) {
        const Finding& finding = m_ended.at(place);
        return alertmanagerPayload(finding, std::min(surelyPast, finding.ended.value_or(now)), workspace());
    }
    const Finding& finding = m_toRefresh.at(place - m_ended.size());
    QJsonObject alert = alertmanagerPayload(finding, leaseEnd, workspace());
    alert["startsAt"] = rfc3339(std::min(surelyPast, finding.since));
    return alert;
}

std::optional<Outlet::Post> AlertmanagerOutlet::compose(Instant now) {
    // A round that is under way is finished first, unless there is news, so that every finding gets its turn.
    const bool roundIsDue =
        !m_refreshed || (m_toRefresh.isEmpty() && std::chrono::abs(now - *m_refreshed) >= refreshEvery);
    if (roundIsDue) {
        m_toRefresh = m_announcer.firing();
        std::ranges::stable_sort(m_toRefresh, std::greater(), &Finding::opened);
        m_refreshed = now;
    }
    const qsizetype waiting = m_ended.size() + m_toRefresh.size();
    if (waiting == 0)
        return std::nullopt;

    const qsizetype batch =
        line().batchSize(waiting, [&](qsizetype place) { return compactJson(alertAt(place, now)).size(); });
    QJsonArray alerts;
    for (qsizetype place = 0; place < batch; ++place)
        alerts << alertAt(place, now);
    m_endedSent = std::min(batch, m_ended.size());
    return Post{.body = alerts, .alerts = batch};
}

bool AlertmanagerOutlet::release(qsizetype alerts) {
    // What is refused here is no loss for long: an open finding is posted again, and a lease runs out.
    if (!line().failure().isEmpty())
        line().countLost(m_endedSent);
    m_ended.remove(0, m_endedSent);
    m_toRefresh.remove(0, alerts - m_endedSent);
    return m_endedSent > 0;
}

/// Alertmanager ends an alert by its own clock, so a lease that a slow clock wrote can be over on arrival.
void AlertmanagerOutlet::noteClock(Duration ahead) {
    if (std::chrono::abs(ahead - m_clockAhead) < 1min)
        return;
    m_clockAhead = ahead;
    m_refreshed.reset();
}

} // namespace hw
