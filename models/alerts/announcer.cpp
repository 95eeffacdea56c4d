#include "models/alerts/announcer.h"

#include <QSet>

namespace hw {
namespace {

constexpr Duration rememberedFor = 2 * Announcer::calmAfter;
constexpr qsizetype openingsThatFlap = 3;
/// A finding that is over before it is announced waits this long, in case it is about to come back.
constexpr Duration blipHeldFor = 15s;

bool isRecent(Instant time, Instant now) {
    return std::chrono::abs(now - time) < rememberedFor;
}

/// The worst speaks for its incident, and of those the cause.
bool speaksBefore(const Finding& a, const Finding& b) {
    return std::pair(a.diagnosis.severity, !a.follows) > std::pair(b.diagnosis.severity, !b.follows);
}

/// What follows from a fault takes a while to end with it. A second server that is down does not end that way.
bool isOutageUnderWay(const Finding& finding) {
    return finding.diagnosis.role == Role::Outage && !finding.clearing && !finding.outOfSight;
}

} // namespace

void Announcer::observe(const Verdict& verdict, Instant now, const Silenced& silenced) {
    QSet<QString> present;
    for (const Finding& finding : verdict.findings) {
        const QString key = topicOf(finding);
        present << key;
        if (!finding.ended)
            noteOpen(finding, now, silenced(finding));
        else if (const auto topic = m_topics.find(key); topic != m_topics.end() && topic->firing)
            noteEnd(*topic, finding, now);
    }

    auto topic = m_topics.lowerBound(verdict.source + '\n');
    while (topic != m_topics.end() && topic.key().startsWith(verdict.source + '\n')) {
        if (topic->firing && topic->finding.source == verdict.source && !present.contains(topic.key()))
            noteAbsence(*topic, verdict, now);
        ++topic;
    }
}

void Announcer::noteOpen(const Finding& finding, Instant now, bool silenced) {
    const QString key = topicOf(finding);
    const auto topic = m_topics.find(key);
    // What was announced ended while another instance, or none, was alerting.
    if (topic != m_topics.end() && topic->firing && !topic->flapping && topic->finding.since != finding.since)
        end(*topic, now, Finding::Outcome::Withdrawn, now);

    if (topic != m_topics.end() && topic->firing)
        noteChange(*topic, finding, now, silenced);
    else if (!silenced)
        noteOpening(m_topics[key], finding, now);
}

void Announcer::noteOpening(Topic& topic, const Finding& finding, Instant now) {
    topic.openings.removeIf([now](Instant time) { return !isRecent(time, now); });
    topic.openings << now;
    topic.firing = true;
    topic.causeKnown = true;
    topic.inDoubt = false;
    topic.covered = false;
    topic.clearSince.reset();
    topic.causes = {{finding.settledCause, now}};

    const bool wasResolved = topic.finding.outcome() == Finding::Outcome::Resolved;
    const bool endIsUntold = wasResolved && isWaiting(finding, Alert::Change::Ended);
    topic.flapping = endIsUntold || (wasResolved && topic.openings.size() >= openingsThatFlap);
    if (!endIsUntold) {
        // A rule that dates its trouble can open the same finding again, whose alerts need new ids.
        if (topic.finding.key() != finding.key())
            topic.alerts = 0;
        topic.finding = finding;
        add(topic, {.change = topic.flapping ? Alert::Change::Flapping : Alert::Change::Opened, .finding = finding},
            now);
        return;
    }

    // Nobody has heard that it ended, so the earlier finding goes on, and one alert replaces all that are waiting.
    const auto isSameFinding = [key = topic.finding.key()](const Alert& each) { return each.finding.key() == key; };
    const Alert firstWaiting = *std::ranges::find_if(m_burst, isSameFinding);
    m_burst.removeIf(isSameFinding);
    const Instant since = topic.finding.since;
    topic.finding = finding;
    topic.finding.since = since;
    add(topic,
        {.change = Alert::Change::Flapping,
         .finding = topic.finding,
         .before = firstWaiting.before,
         .causeBefore = firstWaiting.causeBefore},
        now);
}

void Announcer::noteChange(Topic& topic, const Finding& finding, Instant now, bool silenced) {
    topic.clearSince.reset();
    topic.silenced = silenced;
    if (!topic.causeKnown && !finding.settledCause.isEmpty()) {
        topic.finding.settledCause = finding.settledCause;
        topic.causeKnown = true;
    }
    const Finding told = std::exchange(topic.finding, finding);
    topic.finding.since = told.since;

    topic.causes.removeIf([now](const auto& each) { return !isRecent(each.value(), now); });
    const bool worsened =
        finding.diagnosis.severity == Health::Critical && told.diagnosis.severity != Health::Critical;
    const bool hasNewCause =
        finding.settledCause != told.settledCause && !topic.causes.contains(finding.settledCause);
    const bool isToBeRepeated = topic.inDoubt && !finding.clearing && !finding.outOfSight;
    if (silenced || (!worsened && !hasNewCause && !isToBeRepeated)) {
        topic.finding.diagnosis.severity = told.diagnosis.severity;
        topic.finding.settledCause = told.settledCause;
        return;
    }
    topic.causes.insert(finding.settledCause, now);
    topic.inDoubt = false;
    const Alert::Change milderChange = hasNewCause ? Alert::Change::NewCause : Alert::Change::Opened;
    add(topic,
        {.change = worsened ? Alert::Change::Worsened : milderChange,
         .finding = topic.finding,
         .before = told.diagnosis.severity,
         .causeBefore = told.settledCause},
        now);
}

void Announcer::noteEnd(Topic& topic, const Finding& finding, Instant now) {
    if (topic.flapping && finding.outcome() == Finding::Outcome::Resolved)
        topic.clearSince = now;
    else
        end(topic, *finding.ended, *finding.outcome(), now);
}

void Announcer::noteAbsence(Topic& topic, const Verdict& verdict, Instant now) {
    // A finding that ended just before a crash is missing from the next run, and must not fire for ever.
    if (!topic.clearSince || verdict.retired) {
        end(topic, now, Finding::Outcome::Withdrawn, now);
        return;
    }
    // Time in which it cannot be seen is no calm.
    const auto pipeline = std::ranges::find(verdict.update.pipelines, topic.finding.pipeline, &PipelineSummary::id);
    const bool isListed = pipeline != verdict.update.pipelines.end();
    const bool standsStill = isListed && pipeline->transit.standsStill() && stopsData(topic.finding.diagnosis.role);
    if ((isListed && pipeline->outOfSight) || now < *topic.clearSince)
        topic.clearSince = now;
    else if (now - *topic.clearSince >= calmAfter)
        end(topic, *topic.clearSince, standsStill ? Finding::Outcome::Withdrawn : Finding::Outcome::Resolved, now);
}

void Announcer::end(Topic& topic, Instant ended, Finding::Outcome outcome, Instant now) {
    Finding& finding = topic.finding;
    finding.ended = std::max(ended, finding.since);
    finding.closed = now;
    finding.abandoned = outcome == Finding::Outcome::Withdrawn;
    finding.dismissed = outcome == Finding::Outcome::Dismissed;
    topic.firing = false;
    topic.flapping = false;
    add(topic,
        {.change = Alert::Change::Ended,
         .finding = finding,
         .before = finding.diagnosis.severity,
         .causeBefore = finding.settledCause,
         .covered = topic.covered},
        now);
}

void Announcer::add(Topic& topic, Alert alert, Instant now) {
    if (m_burst.isEmpty())
        m_burstBegan = now;
    alert.number = ++topic.alerts;
    m_burst << alert;
    m_changed = true;
}

bool Announcer::isWaiting(const Finding& finding, Alert::Change change) const {
    return std::ranges::any_of(m_burst, [&](const Alert& alert) {
        return alert.change == change && alert.finding.rule == finding.rule &&
               alert.finding.pipeline == finding.pipeline && alert.finding.source == finding.source;
    });
}

void Announcer::resume(const QStringList& sources, Instant now) {
    for (const Finding& finding : std::exchange(m_toldByEarlierRelease, {}))
        m_topics.insert(topicOf(finding), {.finding = finding, .firing = true, .causeKnown = false});
    for (Topic& topic : m_topics) {
        // Findings about Highwater itself have no source.
        const QString& source = topic.finding.source;
        if (topic.firing && !source.isEmpty() && !sources.contains(source))
            end(topic, now, Finding::Outcome::Withdrawn, now);
    }
}

void Announcer::doubt(Instant now) {
    for (Topic& topic : m_topics) {
        if (!topic.firing)
            continue;
        topic.inDoubt = true;
        // No finding has had an alert for each second of its life.
        const auto age = std::chrono::floor<std::chrono::seconds>(now - topic.finding.since).count();
        constexpr qint64 highest = 1'000'000'000;
        topic.alerts = static_cast<int>(std::min(highest, std::max<qint64>(age, topic.alerts)));
    }
}

void Announcer::adopt(const Announcer& earlier) {
    for (const Alert& alert : earlier.m_burst) {
        if (!hasSpokenOf(alert.finding))
            m_burst << alert;
    }
    for (auto topic = earlier.m_topics.begin(); topic != earlier.m_topics.end(); ++topic) {
        if (!m_topics.contains(topic.key()))
            m_topics.insert(topic.key(), *topic);
    }
}

QList<Alert> Announcer::takeDue(Instant now, bool hurry, Delivery delivery) {
    m_topics.removeIf([now](const auto& each) {
        const Topic& topic = each.value();
        return !topic.firing && !isRecent(topic.finding.closed.value_or(now), now);
    });
    uncover(now, delivery);
    if (hurry) {
        QList<Alert> all = std::exchange(m_burst, {});
        cover(all, now, delivery);
        return all;
    }
    if (std::chrono::abs(now - m_burstBegan) < burst)
        return {};

    QSet<QString> opened;
    QSet<QString> blips;
    for (const Alert& alert : std::as_const(m_burst)) {
        const Finding& finding = alert.finding;
        if (alert.change == Alert::Change::Opened)
            opened << finding.key();
        else if (finding.outcome() == Finding::Outcome::Resolved && opened.contains(finding.key()) &&
                 std::chrono::abs(now - finding.closed.value_or(now)) < blipHeldFor)
            blips << finding.key();
    }
    QList<Alert> due;
    for (const Alert& alert : std::exchange(m_burst, {})) {
        if (blips.contains(alert.finding.key()))
            m_burst << alert;
        else
            due << alert;
    }
    m_burstBegan = now;
    cover(due, now, delivery);
    return due;
}

void Announcer::Topic::addTo(QHash<QString, Health>& told) const {
    if (firing && !covered && !clearSince && !finding.incident.isEmpty())
        told[finding.incident] = worst(told.value(finding.incident), finding.diagnosis.severity);
}

QHash<QString, Health> Announcer::toldOfIncidents() const {
    QHash<QString, Health> told;
    for (const Topic& topic : m_topics)
        topic.addTo(told);
    return told;
}

void Announcer::cover(QList<Alert>& due, Instant now, Delivery delivery) {
    // Nobody has heard of these yet, so they cover nothing.
    for (const Alert& alert : std::as_const(due)) {
        const auto topic = m_topics.find(topicOf(alert.finding));
        if (topic != m_topics.end() && alert.change == Alert::Change::Opened && alert.before == Health::Ok)
            topic->covered = true;
    }
    if (due.isEmpty())
        return;
    QList<std::pair<Alert*, Topic*>> known;
    for (Alert& alert : due) {
        if (const auto topic = m_topics.find(topicOf(alert.finding)); topic != m_topics.end())
            known.emplaceBack(&alert, &*topic);
    }
    if (delivery == Delivery::OneByOne)
        std::ranges::stable_sort(known, speaksBefore,
                                 [](const auto& each) -> const Finding& { return each.second->finding; });

    QHash<QString, Health> told = toldOfIncidents();
    for (const auto& [waiting, topic] : known) {
        Alert& alert = *waiting;
        if (alert.change == Alert::Change::Ended) {
            alert.covered = alert.covered && topic->covered;
            continue;
        }
        // Its cause may have come to light while the alert waited.
        alert.finding.incident = topic->finding.incident;
        alert.finding.follows = topic->finding.follows;
        const Diagnosis& diagnosis = alert.finding.diagnosis;
        const bool isNewHarm =
            diagnosis.losesData || (diagnosis.role == Role::Backlog && diagnosis.severity == Health::Critical);
        const bool wasTold = told.value(alert.finding.incident, Health::Ok) >= diagnosis.severity;
        alert.covered = topic->covered = topic->covered && wasTold && !isNewHarm && !topic->flapping;
        topic->lastCovered = now;
        if (delivery == Delivery::OneByOne)
            topic->addTo(told);
    }
}

void Announcer::uncover(Instant now, Delivery delivery) {
    const auto isCovered = [](const Topic& topic) { return topic.firing && topic.covered; };
    if (std::ranges::none_of(std::as_const(m_topics), isCovered))
        return;
    QList<Topic*> covered;
    for (Topic& topic : m_topics) {
        if (isCovered(topic))
            covered << &topic;
    }
    if (delivery == Delivery::OneByOne)
        std::ranges::stable_sort(covered, speaksBefore, &Topic::finding);

    QHash<QString, Health> told = toldOfIncidents();
    for (Topic* topic : std::as_const(covered)) {
        const Finding& finding = topic->finding;
        if (topic->silenced || told.value(finding.incident, Health::Ok) >= finding.diagnosis.severity) {
            topic->lastCovered = now;
        } else if (isOutageUnderWay(finding) || std::chrono::abs(now - topic->lastCovered) >= uncoveredFor) {
            topic->covered = false;
            if (delivery == Delivery::OneByOne)
                topic->addTo(told);
            add(*topic,
                {.finding = finding, .before = finding.diagnosis.severity, .causeBefore = finding.settledCause},
                now);
        }
    }
}

QList<Finding> Announcer::firing() const {
    QSet<QString> untold;
    for (const Alert& alert : m_burst) {
        if (alert.change != Alert::Change::Ended)
            untold << topicOf(alert.finding);
    }
    QList<Finding> findings;
    for (auto topic = m_topics.begin(); topic != m_topics.end(); ++topic) {
        if (!topic->firing || untold.contains(topic.key()))
            continue;
        Finding& finding = findings.emplaceBack(topic->finding);
        if (topic->flapping)
            finding.diagnosis.summary += " (it is flapping)";
    }
    return findings;
}

QList<Alert> Announcer::restate() const {
    QList<Alert> alerts;
    for (const Finding& finding : firing()) {
        if (const Topic topic = m_topics.value(topicOf(finding)); !topic.covered)
            alerts << Alert{.finding = finding, .number = topic.alerts};
    }
    return alerts;
}

} // namespace hw
