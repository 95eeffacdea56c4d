#include "models/systems/debezium/delivery.h"

#include <numeric>

namespace hw::debezium {
namespace {

qint64 allQueued(const std::optional<StreamingMetrics>& metrics) {
    return metrics ? std::accumulate(metrics->queued.begin(), metrics->queued.end(), qint64{0}) : 0;
}

std::optional<qint64> allPolled(const Sighting& sighting) {
    std::optional<qint64> polled;
    for (const TaskMetrics& task : sighting.tasks)
        polled = polled.value_or(0) + task.polled.value_or(0);
    return polled;
}

/// False while a transform discards every record.
bool hasWritten(const Sighting& sighting) {
    return std::ranges::any_of(sighting.tasks, [](const TaskMetrics& task) { return task.written > 0; });
}

bool discardsSome(const Sighting& sighting) {
    return std::ranges::any_of(sighting.tasks, [](const TaskMetrics& task) {
        return task.polled > task.written + task.inFlight + task.failed;
    });
}

bool isConnected(const Sighting& sighting) {
    const auto& metrics = sighting.metrics;
    return metrics && metrics->connected.value_or(false) && metrics->streamingTasks >= sighting.tasks.size();
}

bool isSnapshotting(const Sighting& sighting) {
    return sighting.metrics && sighting.metrics->snapshotRunning;
}

/// The earlier of the two, so that a clock which has gone back leaves no start in the future.
Instant startedBy(const std::optional<Instant>& since, Instant now) {
    return std::min(since.value_or(now), now);
}

} // namespace

Duration flushAllowance(const Delivery& delivery) {
    constexpr Duration defaultFlush = 60s;
    return std::min(delivery.commitGap.value_or(defaultFlush), defaultFlush) * 5 / 4;
}

void DeliveryCourse::delivered(Instant time) {
    m_delivery.lastDelivered = std::max(time, m_delivery.lastDelivered.value_or(time));
    m_delivery.silentSince = m_delivery.everSound ? std::max(m_delivery.silentSince, time) : time;
    m_delivery.everSound = true;
}

bool DeliveryCourse::followOffsets(const Sighting& sighting, Instant now) {
    if (!sighting.offsets)
        return false;
    const CommittedOffsets& offsets = *sighting.offsets;
    const auto before = std::exchange(m_offsets, offsets);
    if (!before && offsets.changeTime && !offsets.ofSnapshot)
        delivered(std::min(*offsets.changeTime, now));
    if (!before || offsets.position.isEmpty() || offsets.position == before->position)
        return false;

    if (m_lastCommit && *m_lastCommit < now)
        m_delivery.commitGap = now - *m_lastCommit;
    m_lastCommit = now;
    // A heartbeat moves the position without the time.
    m_offsetLag.reset();
    if (offsets.changeTime && offsets.changeTime != before->changeTime && !offsets.ofSnapshot)
        m_offsetLag = std::max<Duration>(0ms, now - *offsets.changeTime - flushAllowance(m_delivery));
    // A commit can come a minute after the records that it is for, so it does not date a delivery that JMX can.
    if (!sighting.hasTaskCounts()) {
        delivered(now);
        m_log.reachedKafka(now);
    }
    return true;
}

bool DeliveryCourse::followChanges(const Sighting& sighting, Instant now) {
    if (!sighting.metrics) {
        // Debezium throws its queue away with its beans, so an empty one will not mean that the change was
        // delivered.
        m_delivery.lastChange.reset();
        return false;
    }
    const StreamingMetrics& metrics = *sighting.metrics;
    const bool counted = metrics.changes && m_metrics && m_metrics->changes;
    // Debezium's counts are not read at one instant, so a filtered change can pass for a captured one.
    const bool confirmed = !metrics.seesOtherTables || m_delivery.waiting > 0 || allPolled(sighting) != m_polled;
    const bool changed = counted && *metrics.changes > *m_metrics->changes && confirmed;
    if (counted && *metrics.changes < *m_metrics->changes)
        m_delivery.lastChange.reset();
    if (changed)
        m_delivery.lastChange = now;
    else if (!counted && metrics.sinceLastEvent && !metrics.seesOtherTables)
        m_delivery.lastChange = now - *metrics.sinceLastEvent;
    return changed;
}

void DeliveryCourse::followTask(const TaskMetrics& task, qint64 queued, bool committed, Instant now,
                                TaskCourse& course) {
    const bool comparable = course.last.polled && *task.polled >= *course.last.polled;
    if (!comparable)
        course = {.last = task, .mostAccepted = task.accepted, .lastAnswer = now};
    const bool answered = task.responses != course.last.responses;
    // Connect counts a batch only when all of it is through, which under a quota takes minutes. The producer's
    // counts move sooner, and failing those the offset does.
    const bool partTaken = task.responses ? answered && task.accepted > course.mostAccepted : committed;
    const bool taken = task.written > course.last.written || (comparable && partTaken);
    const qint64 through = *task.polled - task.inFlight;
    const bool moved = taken || through > *course.last.polled - course.last.inFlight;
    if (taken) {
        delivered(now);
        m_log.reachedKafka(m_lastPoll.value_or(now));
    }
    if (answered)
        course.lastAnswer = now;

    if (task.inFlight + queued == 0) {
        course.stuckSince.reset();
        course.intake.clear();
    } else {
        constexpr qsizetype mostMarks = 500;
        course.stuckSince = moved ? now : startedBy(course.stuckSince, now);
        // A queue is thrown away when Debezium reconnects, and its records then never come through.
        const qint64 takenIn = *task.polled + queued;
        course.intake.removeIf([&](const auto& mark) { return mark.second <= through || mark.second > takenIn; });
        if (course.intake.size() < mostMarks)
            course.intake.emplaceBack(now, takenIn);
    }
    course.last = task;
    course.mostAccepted = std::max(course.mostAccepted, task.accepted);
}

void DeliveryCourse::followTasks(const Sighting& sighting, bool committed, Instant now) {
    m_delivery.stuckSince.reset();
    for (auto task = sighting.tasks.begin(); task != sighting.tasks.end(); ++task) {
        if (!task->polled)
            continue;
        TaskCourse& course = m_tasks[task.key()];
        followTask(*task, sighting.metrics ? sighting.metrics->queued.value(task.key()) : 0, committed, now,
                   course);
        m_delivery.waiting += task->inFlight;
        m_delivery.throttled = m_delivery.throttled || task->throttled;
        if (!course.stuckSince)
            continue;
        m_delivery.stuckSince = startedBy(m_delivery.stuckSince, *course.stuckSince);
        // Answers that were on their way when Kafka stopped do not count.
        if (task->responses && *course.stuckSince < now)
            m_delivery.kafkaAnswers = *course.lastAnswer > *course.stuckSince + (now - *course.stuckSince) / 2;
    }
}

void DeliveryCourse::followQueueAlone(const Sighting& sighting, Instant now) {
    if (m_delivery.waiting == 0) {
        m_delivery.stuckSince.reset();
        return;
    }
    // A queue that takes in an event without growing has handed one on.
    const qint64 before = allQueued(m_metrics);
    const auto sinceEvent = sighting.metrics->sinceLastEvent;
    const bool tookIn = isSnapshotting(sighting)
                            ? m_metrics && m_metrics->snapshotRows != sighting.metrics->snapshotRows
                            : sinceEvent && m_lastPoll && *sinceEvent < now - *m_lastPoll;
    const bool moved =
        m_delivery.waiting < before || (m_delivery.waiting == before && tookIn) || m_lastCommit == now;
    m_delivery.stuckSince = moved ? now : startedBy(m_delivery.stuckSince, now);
}

void DeliveryCourse::followCommits(const Sighting& sighting, bool changed, bool committed, Instant now) {
    if (!sighting.offsets || !isConnected(sighting) || isSnapshotting(sighting) || !sighting.shouldRun())
        m_delivery.offsetStandsSince.reset();
    else
        m_delivery.offsetStandsSince = committed ? now : startedBy(m_delivery.offsetStandsSince, now);

    // One partition that takes nothing holds the offset back, while records for the others go on. The count in
    // flight then never falls below what it was, but for the few that were only passing through.
    const qint64 passing = std::min<qint64>(10, m_waitingWhenUncommitted / 3);
    const bool drained = sighting.hasTaskCounts() &&
                         (m_delivery.waiting == 0 || m_delivery.waiting < m_waitingWhenUncommitted - passing);
    if (committed || drained || !sighting.offsets || !isConnected(sighting) || isSnapshotting(sighting)) {
        m_delivery.uncommittedSince.reset();
        m_waitingWhenUncommitted = 0;
    } else if (changed && !m_delivery.uncommittedSince) {
        m_delivery.uncommittedSince = now;
        m_waitingWhenUncommitted = m_delivery.waiting;
    }
    qint64& growth = m_delivery.growthWhileUncommitted;
    qint64& fall = m_delivery.fallWhileUncommitted;
    const qint64 above = m_delivery.waiting - m_waitingWhenUncommitted;
    growth = m_delivery.uncommittedSince ? std::max(growth, above) : 0;
    fall = m_delivery.uncommittedSince ? std::max(fall, growth - above) : 0;
}

void DeliveryCourse::followConnection(const Sighting& sighting, bool committed, Instant now) {
    // A connector in a retry loop is connected for a moment at each try.
    constexpr Duration lasting = 4s;
    if (isConnected(sighting) || isSnapshotting(sighting)) {
        m_delivery.everConnected = m_delivery.everConnected || isConnected(sighting);
        m_connectedSince = startedBy(m_connectedSince, now);
        if (now - *m_connectedSince >= lasting) {
            m_delivery.cutOffSince.reset();
            m_log.reachedDatabase(now);
        }
        return;
    }
    m_connectedSince.reset();
    // Beans that cannot be told from another connector's are not missing.
    const bool wouldShow = sighting.jmx == Sighting::Jmx::Covered && !sighting.connector.snapshotOnly &&
                           sighting.connector.twins.isEmpty() && !sighting.connector.isSink() &&
                           !(sighting.prefixUnknown && sighting.listed) && !sighting.beansMayBeHidden;
    const bool silent = sighting.metrics && !sighting.metrics->connected;
    if (committed && sighting.jmx != Sighting::Jmx::Covered)
        m_log.reachedDatabase(now - flushAllowance(m_delivery));
    // Records that reach Kafka came from the database, whatever became of the beans.
    const bool moves = committed || m_delivery.lastDelivered == now;
    if (!moves && ((wouldShow && !silent) || sighting.jmx == Sighting::Jmx::NoTask))
        m_delivery.cutOffSince = startedBy(m_delivery.cutOffSince, now);
    else if (moves || sighting.jmx != Sighting::Jmx::Unread)
        m_delivery.cutOffSince.reset();
}

void DeliveryCourse::followPulse(const Sighting& sighting, bool changed, Instant now) {
    const auto heartbeat = sighting.connector.heartbeat;
    const auto polled = allPolled(sighting);
    const auto before = std::exchange(m_polled, polled);
    m_delivery.pulseLostSince.reset();
    if (!heartbeat || !polled || !before || *polled < *before || !isConnected(sighting)) {
        m_lastPulse.reset();
        return;
    }
    // Some versions send heartbeats only beside changes, so their absence counts once they have come without.
    const bool alone = !changed && (!m_delivery.lastChange || now - *m_delivery.lastChange > *heartbeat + 5s);
    if (*polled > *before && (alone || m_lastPulse))
        m_lastPulse = now;
    // From an idle binlog they come only with the server's own heartbeats, which are most of a minute apart.
    const Duration apart = std::max<Duration>(*heartbeat, sighting.metrics->readsBinlog ? 1min : 0min);
    if (m_lastPulse && now - *m_lastPulse > 3 * apart)
        m_delivery.pulseLostSince = m_lastPulse;
}

void DeliveryCourse::followLag(const Sighting& sighting, Instant now) {
    constexpr Duration window = 5min;
    std::optional<Duration> behind;
    if (const auto& metrics = sighting.metrics) {
        // The lag is the last event's, so it is of the present only while changes come.
        constexpr Duration justNow = 5s;
        const bool changesCome = metrics->readsBinlog
                                     ? metrics->sinceLastEvent.value_or(1h) <= justNow
                                     : m_delivery.lastChange && now - *m_delivery.lastChange <= justNow;
        const bool backlog = metrics->queueUsed.value_or(0) >= 50;
        if (changesCome || (backlog && !isSnapshotting(sighting)))
            behind = metrics->lag;
    } else if (m_lastCommit && now - *m_lastCommit <= 2 * flushAllowance(m_delivery)) {
        behind = m_offsetLag;
    }
    // Debezium measures its lag before the queue, where records can wait far longer.
    for (auto task = sighting.tasks.begin(); task != sighting.tasks.end(); ++task) {
        if (const TaskCourse course = m_tasks.value(task.key()); !course.intake.isEmpty())
            behind = std::max(behind.value_or(0ms), now - course.intake.first().first);
    }
    m_delivery.behind = behind;
    if (behind)
        m_behind.add(now, toSeconds(*behind), window);
    else
        m_behind.clear();
    m_delivery.catchesUpIn = m_behind.timeToZero(30s);
}

void DeliveryCourse::followWorker(const Sighting& sighting, Instant now) {
    m_delivery.wentDarkWithWorker = false;
    if (sighting.jmx != Sighting::Jmx::Unread) {
        m_workerUnreadSince.reset();
        return;
    }
    m_workerUnreadSince = startedBy(m_workerUnreadSince, now);
    const Duration margin = flushAllowance(m_delivery) + 10s;
    m_delivery.wentDarkWithWorker =
        sighting.offsets && m_lastCommit && std::chrono::abs(*m_lastCommit - *m_workerUnreadSince) <= margin;
}

Delivery DeliveryCourse::hold(const Sighting& sighting, Instant now) {
    if (!m_lastPoll || !sighting.shouldRun())
        return follow(sighting, now);
    for (const LogClue& clue : sighting.clues)
        m_log.add(clue, now);
    Delivery held = m_delivery;
    held.unseen = now - *m_lastPoll;
    held.silentSince += held.unseen;
    for (std::optional<Instant>* since : {&held.stuckSince, &held.uncommittedSince, &held.offsetStandsSince,
                                          &held.cutOffSince, &held.pulseLostSince}) {
        if (*since)
            **since += held.unseen;
    }
    return held;
}

const Delivery& DeliveryCourse::follow(const Sighting& sighting, Instant now) {
    Delivery& delivery = m_delivery;
    delivery.silentSince = m_lastPoll ? std::min(delivery.silentSince, now) : now;
    if (delivery.lastDelivered && *delivery.lastDelivered > now)
        delivery.lastDelivered = now;
    delivery.waiting = allQueued(sighting.metrics);
    delivery.throttled = false;
    delivery.kafkaAnswers.reset();
    for (const LogClue& clue : sighting.clues)
        m_log.add(clue, now);
    if (m_log.lastCommit() && !sighting.hasTaskCounts())
        delivered(std::min(*m_log.lastCommit(), now));

    const bool committed = followOffsets(sighting, now);
    const bool changed = followChanges(sighting, now);
    if (sighting.hasTaskCounts())
        followTasks(sighting, committed, now);
    else
        followQueueAlone(sighting, now);
    followCommits(sighting, changed, committed, now);
    followConnection(sighting, committed, now);
    followPulse(sighting, changed, now);
    followLag(sighting, now);
    followWorker(sighting, now);

    // Without Connect's counts, only a commit shows that the last change has left the worker.
    const bool nothingInFlight =
        sighting.hasTaskCounts() || (sighting.offsets && !delivery.uncommittedSince && sighting.metrics &&
                                     sighting.metrics->changes && !sighting.metrics->seesOtherTables);
    delivery.empty = sighting.jmx == Sighting::Jmx::Covered && isConnected(sighting) && delivery.waiting == 0 &&
                     nothingInFlight && !delivery.cutOffSince;
    if (delivery.empty) {
        // Past the first poll, Connect's counts show whether a change got through the transforms.
        const bool gotThrough = hasWritten(sighting) && (!m_metrics || !discardsSome(sighting));
        if (delivery.lastChange && sighting.hasTaskCounts() && gotThrough)
            delivered(std::min(*delivery.lastChange, now));
        delivery.silentSince = now;
        delivery.everSound = true;
    }
    if (!sighting.shouldRun()) {
        delivery.stuckSince = delivery.uncommittedSince = delivery.cutOffSince = std::nullopt;
        m_tasks.clear();
        m_lastPulse.reset();
    }
    m_metrics = sighting.metrics;
    m_lastPoll = now;
    return delivery;
}

} // namespace hw::debezium
