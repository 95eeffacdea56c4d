#include "models/engine/finding_case.h"

namespace hw {

FindingCase::FindingCase(const QString& source, const Condition& condition, Instant now)
    : finding{.source = source,
              .pipeline = condition.pipeline,
              .rule = condition.rule,
              .since = std::min(now, condition.since.value_or(now)),
              .timing = condition.timing},
      m_lastPoll(now),
      m_firstTrue(now),
      m_lastTrue(now),
      m_causeSince(now) {}

FindingCase::FindingCase(Finding open, Instant now)
    : finding(std::move(open)),
      m_opened(true),
      m_lastPoll(now),
      m_firstTrue(finding.since),
      m_lastTrue(now),
      m_causeSince(now) {}

bool FindingCase::beganAsItEnded(const FindingCase& other) const {
    return m_firstTrue > other.m_lastTrue && other.m_clearSince >= m_firstTrue;
}

void FindingCase::advance(const Condition& condition, Instant now, bool afterGap, const Waits& waits) {
    // One sighting long ago says nothing about when trouble that is seen later began.
    constexpr Duration forgottenAfter = 15min;

    // A rule that an Update leaves out comes with nothing but its name.
    m_byMajority = m_byMajority || condition.byMajority;
    const bool turned = condition.truth != Condition::Truth::Unknown && condition.truth != m_lastTruth;
    if (!afterGap && !turned && now > m_lastPoll)
        count(now - m_lastPoll);
    // Trouble that was not seen again for so long is not added to any that follows.
    if (condition.truth == Condition::Truth::False && now - m_lastTrue >= waits.toOpen)
        m_heldFor = 0ms;
    m_cameBack = m_cameBack || (m_opened && m_clearSince && condition.truth == Condition::Truth::True);
    m_lastPoll = now;
    m_lastTruth = condition.truth;
    finding.outOfSight = condition.truth == Condition::Truth::Unknown;
    finding.clearing = isDisproved() && !m_cameBack;

    if (condition.truth == Condition::Truth::True)
        takeTrue(condition, now, waits);
    else if (condition.truth == Condition::Truth::False)
        takeFalse(now, waits);
    else if (!m_opened && now - m_lastTrue > forgottenAfter)
        m_over = true;
}

/// What a poll saw is taken to hold until the next poll, unless that one sees the opposite.
void FindingCase::count(Duration elapsed) {
    if (m_lastTruth == Condition::Truth::Unknown)
        return;
    const bool held = m_lastTruth == Condition::Truth::True;
    Duration& growing = held ? m_heldFor : m_clearFor;
    Duration& shrinking = held ? m_clearFor : m_heldFor;
    growing += elapsed;
    shrinking = m_byMajority ? std::max<Duration>(0ms, shrinking - elapsed) : 0ms;
}

void FindingCase::takeTrue(const Condition& condition, Instant now, const Waits& waits) {
    m_lastTrue = now;
    m_clearSince.reset();
    if (!m_byMajority)
        m_clearFor = 0ms;
    if (condition.diagnosis->cause != finding.diagnosis.cause)
        m_causeSince = now;
    finding.diagnosis = *condition.diagnosis;
    finding.ruleTitle = condition.ruleTitle;
    settleCause(now, waits);

    const bool waitsToOpen = finding.timing == Condition::Timing::Held && !waits.oneOff;
    if (m_opened || (waitsToOpen && m_heldFor < waits.toOpen))
        return;
    m_opened = true;
    m_clearFor = 0ms;
    finding.opened = now;
}

void FindingCase::settleCause(Instant now, const Waits& waits) {
    if (!m_opened || now - m_causeSince >= waits.toOpen)
        finding.settledCause = finding.diagnosis.cause;
    if (finding.settledCause == finding.diagnosis.cause)
        m_settled = finding.diagnosis;
}

void FindingCase::takeFalse(Instant now, const Waits& waits) {
    if (!m_opened) {
        m_over = !m_byMajority || m_heldFor == 0ms;
        return;
    }
    m_clearSince = std::min(now, m_clearSince.value_or(now));
    const bool clearsAtOnce = finding.timing == Condition::Timing::UntilDisproved ||
                              (waits.oneOff && finding.timing == Condition::Timing::Held);
    if (!clearsAtOnce && m_clearFor < waits.toClear)
        return;
    // A recovery often passes through another cause, which is not what the finding should be remembered for.
    if (m_settled && m_settled->severity >= finding.diagnosis.severity)
        finding.diagnosis = *m_settled;
    end(Finding::Outcome::Resolved, now);
}

void FindingCase::end(Finding::Outcome outcome, Instant now) {
    m_over = true;
    finding.clearing = false;
    const Instant ended = outcome == Finding::Outcome::Resolved ? m_clearSince.value_or(now) : now;
    finding.ended = std::max(finding.since, ended);
    finding.closed = now;
    finding.abandoned = outcome == Finding::Outcome::Withdrawn;
    finding.dismissed = outcome == Finding::Outcome::Dismissed;
}

} // namespace hw
