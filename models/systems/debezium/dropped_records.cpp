#include "models/systems/debezium/dropped_records.h"

namespace hw::debezium {

void DroppedRecords::add(qint64 records, Instant time, Instant now) {
    constexpr Duration lull = 10min;
    count = count.value_or(0) + records;
    if (now - time < 24h && (bouts == 0 || !last || time - *last > lull))
        ++bouts;
    last = time;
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

void DroppedRecords::follow(const Sighting& sighting, bool logRead, Instant now) {
    // Without that tolerance the record fails its task instead, and is read again after a restart.
    const bool tolerated = !sighting.settingsKnown || sighting.connector.dropsRecords;
    const bool isSink = sighting.connector.isSink();
    const bool byLog = logRead && sighting.settingsKnown && sighting.jmx == Sighting::Jmx::NotConfigured && !isSink;
    if (!tolerated || byLog || sighting.hasTaskCounts() || (isSink && !sighting.tasks.isEmpty()))
        count = count.value_or(0);
    followEvents(sighting, now);

    for (auto task = sighting.tasks.begin(); task != sighting.tasks.end(); ++task) {
        if (!task->polled && !isSink)
            continue;
        const qint64 lost = sighting.connector.keepsDeadLetters ? task->deadLetterFailures : task->failed;
        const qint64 before = std::exchange(counted[task.key()], lost);
        const bool newer =
            task->lastFailure && last && *task->lastFailure > *last + 1s && !sighting.connector.keepsDeadLetters;
        const bool restarted = lost < before || (lost == before && newer);
        const qint64 more = restarted ? lost : lost - before;
        if (more > 0 && tolerated && (sighting.settingsKnown || task->state != "FAILED"))
            add(more, task->lastFailure.value_or(now), now);
    }

    // The log is read from its start each time that Highwater starts, and its times are exact to a second or so.
    const std::optional<Instant> countedUpTo = last;
    for (const LogClue& clue : sighting.clues) {
        if (clue.kind != LogClue::Kind::Refused || !tolerated)
            continue;
        topic = clue.trouble.topic;
        if (byLog && (!countedUpTo || now - clue.age > *countedUpTo + 2s))
            add(1, now - clue.age, now);
    }
}

} // namespace hw::debezium
