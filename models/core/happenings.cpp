#include "models/core/happenings.h"

namespace hw {

void Happenings::add(const QList<Finding>& findings, const QList<Event>& events) {
    constexpr qsizetype mostFindings = 10'000;
    constexpr qsizetype mostEventsPerSource = 10'000;
    for (const Finding& finding : findings)
        m_findings.insert(finding.key(), finding);
    const qsizetype findingsAllowed = mostFindings + m_borrowedFindings.size();
    for (auto oldest = m_findings.begin(); m_findings.size() > findingsAllowed && oldest != m_findings.end();) {
        if (oldest->ended) {
            oldest = m_findings.erase(oldest);
            m_partial = true;
        } else {
            ++oldest;
        }
    }

    for (Event event : events) {
        QMap<QString, Event>& known = m_events[event.source];
        event.learned = known.value(event.key(), event).learned;
        known.insert(event.key(), event);
        if (known.size() > mostEventsPerSource + m_borrowedEvents.size()) {
            known.erase(known.begin());
            m_partial = true;
        }
    }
}

void Happenings::absorb(const Happenings& newer) {
    add(newer.m_findings.values(), newer.events());
    for (const Annotation& annotation : newer.m_annotations.all()) {
        if (!m_annotations.all().contains(annotation.key()))
            m_annotations.add(annotation);
    }
    m_partial = m_partial || newer.m_partial;
}

void Happenings::forgetOpen() {
    m_findings.removeIf([](const auto& each) { return !each.value().ended; });
}

void Happenings::borrow(const QList<Finding>& findings, const QList<Event>& events) {
    for (const QString& key : std::exchange(m_borrowedFindings, {}))
        m_findings.remove(key);
    for (const auto& [source, key] : std::exchange(m_borrowedEvents, {}))
        m_events[source].remove(key);

    for (const Finding& finding : findings) {
        if (!finding.ended || m_findings.contains(finding.key()))
            continue;
        m_findings.insert(finding.key(), finding);
        m_borrowedFindings << finding.key();
    }
    for (const Event& event : events) {
        if (m_events[event.source].contains(event.key()))
            continue;
        m_events[event.source].insert(event.key(), event);
        m_borrowedEvents.emplaceBack(event.source, event.key());
    }
}

QList<Event> Happenings::events() const {
    QList<Event> all;
    for (const QMap<QString, Event>& events : m_events)
        all << events.values();
    std::ranges::stable_sort(all, {}, &Event::time);
    return all;
}

std::optional<Instant> Happenings::nextMoment(Instant time, bool forwards, TimeRange range) const {
    std::optional<Instant> nearest;
    const auto consider = [&](Instant moment) {
        const bool liesThatWay = forwards ? moment > time : moment < time;
        const bool isNearer = !nearest || std::chrono::abs(moment - time) < std::chrono::abs(*nearest - time);
        if (range.contains(moment) && liesThatWay && isNearer)
            nearest = moment;
    };
    for (const Finding& finding : m_findings) {
        consider(finding.opened);
        consider(finding.closed.value_or(finding.opened));
    }
    for (const Event& event : events())
        consider(event.learned);
    for (const Annotation& annotation : m_annotations.all())
        consider(annotation.time);
    return nearest;
}

} // namespace hw
