#pragma once

#include "models/alerts/alert.h"
#include "models/core/update.h"

#include <QMap>

#include <functional>
#include <utility>

namespace hw {

/// Decides what is announced, and when. It does no I/O.
///
/// - A finding is announced when it opens and when it ends, and in between if it turns critical or changes its
/// cause.
/// - A finding that joins an incident which people have heard of is covered by that alert, unless it is worse or
///   loses data. If it outlasts that cover by `uncoveredFor`, it is announced after all. A server that is
///   still down is announced at once.
/// - A silenced finding waits for its silence to end.
/// - Findings of one rule and pipeline that keep coming back are announced once, as flapping. From then on they
///   count as one finding, which ends when the rule has stayed clear for `calmAfter`.
class Announcer {
public:
    static constexpr Duration burst = 5s;
    static constexpr Duration calmAfter = 5min;
    static constexpr Duration uncoveredFor = 2min;
    /// A burst goes out as one message, or each of its alerts is a page. In the second case one alert of a burst
    /// covers the others of its incident.
    enum class Delivery : std::uint8_t { Together, OneByOne };
    using Silenced = std::function<bool(const Finding&)>;

    void observe(const Verdict& verdict, Instant now, const Silenced& silenced);
    /// To be called on one that was read from its memory. It withdraws what was announced of any source but these,
    /// since no Verdict will come for that.
    void resume(const QStringList& sources, Instant now);
    /// For a memory that may lack the last alerts, such as an end. What is still open is announced once more, and
    /// no id is used again.
    void doubt(Instant now);
    /// Carries on what an earlier run announced, of the rules and pipelines that this one has said nothing about.
    void adopt(const Announcer& earlier);
    bool hasSpokenOf(const Finding& finding) const { return m_topics.contains(topicOf(finding)); }
    /// Whether an alert has begun to wait since this was last asked.
    bool takeChanged() { return std::exchange(m_changed, false); }
    /// The alerts of a burst that has waited long enough, or with `hurry` all that are waiting.
    QList<Alert> takeDue(Instant now, bool hurry = false, Delivery delivery = Delivery::Together);
    /// The open findings whose alerts have been taken, as they are now but with the severity and the cause that
    /// were announced.
    QList<Finding> firing() const;
    /// The same as alerts, for a receiver that has not heard of them. Each has the id of its finding's last alert.
    QList<Alert> restate() const;

    void fields(auto& field) {
        field("told", m_toldByEarlierRelease)("topics", m_topics)("burst", m_burst)("burst_began", m_burstBegan);
    }

private:
    /// What people have been told about one rule and pipeline.
    struct Topic {
        /// While it fires, this keeps the start, severity and cause that were announced.
        Finding finding;
        bool firing = false;
        bool flapping = false;
        /// False if an earlier release, which knew no causes, announced it.
        bool causeKnown = true;
        /// People may have been told since that it ended.
        bool inDoubt = false;
        int alerts = 0;
        /// When it opened, within the last `calmAfter` twice over.
        QList<Instant> openings;
        /// A flapping topic's: since when it has had no open finding.
        std::optional<Instant> clearSince;
        /// When each cause was announced, within the same time.
        QMap<QString, Instant> causes;
        /// Its alerts are `covered`, and when it last had something to cover it.
        bool covered = false;
        Instant lastCovered;
        /// It is silenced at present. This is not remembered.
        bool silenced = false;

        /// See `toldOfIncidents`.
        void addTo(QHash<QString, Health>& told) const;

        void fields(auto& field) {
            field("finding", finding)("firing", firing)("flapping", flapping)("cause_known", causeKnown);
            field("alerts", alerts)("openings", openings)("clear_since", clearSince)("causes", causes);
            field("in_doubt", inDoubt)("covered", covered)("last_covered", lastCovered);
        }
    };

    void noteOpen(const Finding& finding, Instant now, bool silenced);
    void noteOpening(Topic& topic, const Finding& finding, Instant now);
    void noteChange(Topic& topic, const Finding& finding, Instant now, bool silenced);
    void noteEnd(Topic& topic, const Finding& finding, Instant now);
    void noteAbsence(Topic& topic, const Verdict& verdict, Instant now);
    void end(Topic& topic, Instant ended, Finding::Outcome outcome, Instant now);
    void add(Topic& topic, Alert alert, Instant now);
    /// By incident, the worst that people have been told of it and that is still open.
    QHash<QString, Health> toldOfIncidents() const;
    void cover(QList<Alert>& due, Instant now, Delivery delivery);
    void uncover(Instant now, Delivery delivery);
    bool isWaiting(const Finding& finding, Alert::Change change) const;

    QMap<QString, Topic> m_topics;
    QMap<QString, Finding> m_toldByEarlierRelease;
    QList<Alert> m_burst;
    Instant m_burstBegan;
    bool m_changed = false;
};

} // namespace hw
