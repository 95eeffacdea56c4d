#pragma once

#include "models/core/finding.h"

namespace hw {

/// One rule's standing with one pipeline, from the first time that the rule is true. It is waiting to open, open,
/// or over, in that order, and one that never opened leaves no trace.
///
/// It keeps two counts: how long the rule has held, and how long it has been clear. A poll at which the rule cannot
/// be judged pauses both, so that flaky polls neither hold a finding back nor end it.
class FindingCase {
public:
    struct Waits {
        Duration toOpen;
        Duration toClear;
        /// A one-off check reports what it sees, and takes it back, without waiting.
        bool oneOff = false;
    };

    /// For a rule that has just turned true.
    FindingCase(const QString& source, const Condition& condition, Instant now);
    /// For a finding that an earlier run left open.
    FindingCase(Finding open, Instant now);

    /// `afterGap` says that the time since the last poll was not watched.
    void advance(const Condition& condition, Instant now, bool afterGap, const Waits& waits);
    void end(Finding::Outcome outcome, Instant now);

    bool isOpen() const { return m_opened && !m_over; }
    bool hasOpened() const { return m_opened; }
    bool isOver() const { return m_over; }
    /// The rule was true at the last poll.
    bool holds() const { return m_lastTruth == Condition::Truth::True && !m_over; }
    /// The rule was false at the last poll.
    bool isDisproved() const { return m_lastTruth == Condition::Truth::False; }
    /// This rule was first true when the other was first false, with no poll between at which both were false.
    bool beganAsItEnded(const FindingCase& other) const;

    Finding finding;

private:
    void count(Duration elapsed);
    void takeTrue(const Condition& condition, Instant now, const Waits& waits);
    void takeFalse(Instant now, const Waits& waits);
    void settleCause(Instant now, const Waits& waits);

    bool m_opened = false;
    bool m_over = false;
    /// It has seemed over before, so another good poll is no reason to say so again.
    bool m_cameBack = false;
    /// A poll that says the opposite takes its time off the count, instead of starting the count again. The
    /// finding then follows what is true most of the time.
    bool m_byMajority = false;
    Condition::Truth m_lastTruth = Condition::Truth::Unknown;
    Instant m_lastPoll;
    Instant m_firstTrue;
    Instant m_lastTrue;
    Duration m_heldFor = 0ms;
    Duration m_clearFor = 0ms;
    std::optional<Instant> m_clearSince;
    /// Since when the diagnosis has had its present cause.
    Instant m_causeSince;
    /// The last diagnosis whose cause had lasted.
    std::optional<Diagnosis> m_settled;
};

} // namespace hw
