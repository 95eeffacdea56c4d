#pragma once

#include "models/core/annotations.h"
#include "models/core/update.h"

namespace hw {

/// All that has happened, whatever time a Board shows: findings, events and annotations. Past its bounds it forgets
/// the oldest, which stay in the history.
class Happenings {
public:
    void add(const QList<Finding>& findings, const QList<Event>& events);
    /// Adds all that `newer` has. Where both have a finding, that one counts.
    void absorb(const Happenings& newer);
    /// Takes out the findings that have not ended.
    void forgetOpen();

    /// The history has findings or events that this has not.
    bool partial() const { return m_partial; }
    void markPartial() { m_partial = true; }
    /// Holds these, beyond its bounds, in place of the ones that it last borrowed. They are from the history, for a
    /// time that it has forgotten.
    void borrow(const QList<Finding>& findings, const QList<Event>& events);

    /// By key, so oldest first. Each is as it last was.
    const QMap<QString, Finding>& findings() const { return m_findings; }
    QMap<QString, Event> events(const QString& source) const { return m_events.value(source); }
    QList<Event> events() const;
    Annotations& annotations() { return m_annotations; }
    const Annotations& annotations() const { return m_annotations; }

    /// The nearest time after or before `time` at which something became known, within `range`.
    std::optional<Instant> nextMoment(Instant time, bool forwards, TimeRange range) const;

private:
    QMap<QString, Finding> m_findings;
    QMap<QString, QMap<QString, Event>> m_events;
    Annotations m_annotations;
    bool m_partial = false;
    QStringList m_borrowedFindings;
    /// Each one's source and key.
    QList<std::pair<QString, QString>> m_borrowedEvents;
};

} // namespace hw
