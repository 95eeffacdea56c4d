#include "models/systems/debezium/dropped_records.h"

namespace hw::debezium {
namespace {

/// Then the record was not dropped, and is read again. It was refused under an earlier, stricter setting.
bool failedItsTask(const LogClue& refusal, const QList<Duration>& failureAges) {
    return std::ranges::any_of(failureAges,
                               [&refusal](Duration age) { return age <= refusal.age && refusal.age - age < 1min; });
}

} // namespace

void DroppedRecords::add(qint64 records, Instant time, Instant now) {
    constexpr Duration lull = 10min;
    count = count.value_or(0) + records;
    if (now - time < 24h && (bouts == 0 || !last || time - *last > lull))
        ++bouts;
    last = std::max(last, std::optional(time));
    lastWasAnEvent = false;
}

void DroppedRecords::followEvents(const Sighting& sighting, Instant now) {
    if (!sighting.metrics || sighting.metrics->streamingTasks == 0)
        return;
    const qint64 events = sighting.metrics->erroneousEvents;
    const qint64 before = std::exchange(countedEvents, events);
    const qint64 more = events < before ? events : events - before;
    // Under the default mode such an event fails the task, and is read again.
    if (more == 0 || !sighting.connector.skipsEvents)
        return;
    add(more, now, now);
    lastWasAnEvent = true;
}

void DroppedRecords::followLog(const Sighting& sighting, Instant now) {
    QList<Duration> failureAges;
    for (const LogClue& clue : sighting.clues) {
        if (clue.kind == LogClue::Kind::Failed)
            failureAges << clue.age;
    }
    const std::optional<Instant> countedUpTo = last;
    for (const LogClue& clue : sighting.clues) {
        if (clue.kind != LogClue::Kind::Refused || failedItsTask(clue, failureAges))
            continue;
        topic = clue.trouble.topic;
        // The log is read from its start each time that Highwater starts, and a slow poll dates its lines late.
        const Duration sameLineWithin = clue.age > 30s ? 30s : 2s;
        if (sighting.settingsKnown && (!countedUpTo || now - clue.age > *countedUpTo + sameLineWithin)) {
            add(1, now - clue.age, now);
            ++onlyLogged;
        }
    }
}

void DroppedRecords::followTasks(const Sighting& sighting, bool tolerated, Instant now) {
    const ConnectStatus& connector = sighting.connector;
    for (auto task = sighting.tasks.begin(); task != sighting.tasks.end(); ++task) {
        if (!task->polled && !connector.isSink())
            continue;
        const qint64 lost = connector.keepsDeadLetters ? task->deadLetterFailures : task->failed;
        const qint64 before = std::exchange(counted[task.key()], lost);
        const bool newer =
            task->lastFailure && last && *task->lastFailure > *last + 1s && !connector.keepsDeadLetters;
        const bool restarted = lost < before || (lost == before && newer);
        const qint64 more = restarted ? lost : lost - before;
        if (more == 0 || !tolerated || (!sighting.settingsKnown && task->state == "FAILED"))
            continue;
        const qint64 alsoLogged = std::min(more, onlyLogged);
        onlyLogged -= alsoLogged;
        add(more - alsoLogged, task->lastFailure.value_or(now), now);
    }
    // Through Prometheus, the counts can be two scrapes behind the log.
    constexpr Duration countsCatchUp = 3min;
    if (sighting.hasTaskCounts() && last < now - countsCatchUp)
        onlyLogged = 0;
}

void DroppedRecords::follow(const Sighting& sighting, bool logRead, Instant now) {
    // Without that tolerance the record fails its task instead, and is read again after a restart.
    const bool tolerated = !sighting.settingsKnown || sighting.connector.dropsRecords;
    const bool isSink = sighting.connector.isSink();
    const bool byLog = logRead && sighting.settingsKnown && sighting.jmx == Sighting::Jmx::NotConfigured && !isSink;
    if (!tolerated || byLog || sighting.hasTaskCounts() || (isSink && !sighting.tasks.isEmpty()))
        count = count.value_or(0);
    followEvents(sighting, now);
    // A record may have been dropped just before the tolerance was taken away.
    if (tolerated || m_wasTolerated)
        followLog(sighting, now);
    m_wasTolerated = sighting.connector.dropsRecords;
    followTasks(sighting, tolerated, now);
}

} // namespace hw::debezium
