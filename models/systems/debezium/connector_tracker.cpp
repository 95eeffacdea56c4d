#include "models/systems/debezium/connector_tracker.h"

#include "models/source/connection_keys.h"
#include "models/systems/debezium/connector_links.h"
#include "models/text/wording.h"

#include <QDataStream>

namespace hw::debezium {
namespace {

QString channelRemark(const Reading& reading, const Timeline& timeline) {
    if (!reading.channels.isEmpty())
        return reading.channels.join(", ") + ", " + grouped(timeline.size()) +
               (timeline.forgotSome() ? " newest kept" : " read");
    QStringList topics;
    for (const ConnectStatus& status : reading.connect.value_or(ConnectStatuses()))
        topics << status.notificationTopic;
    topics.removeAll(QString());
    topics.removeDuplicates();
    return topics.isEmpty()
               ? "no notifications are read"
               : "no notifications are read; the connectors send them to the topic " + topics.join(" and ");
}

void addMetricSamples(const QString& name, const StreamingMetrics& metrics, Update& update) {
    if (metrics.lag)
        update.samples << Sample{name, metrics.lagFrozen() ? "frozen_lag" : "lag", toSeconds(*metrics.lag)};
    update.sample(name, "queue_used", metrics.queueUsed);
}

QMap<QString, Instant> lastNotified(const SnapshotTracker& snapshots) {
    QMap<QString, Instant> times;
    for (const QString& connector : snapshots.connectors())
        times.insert(connector, {});
    for (const Operation& operation : snapshots.operations())
        times[operation.connector] = std::max(times[operation.connector], operation.latest);
    return times;
}

QString haltOf(const ConnectStatus& connector) {
    for (const char* state : {"FAILED", "STOPPED", "PAUSED"}) {
        if (connector.any(state))
            return state;
    }
    return connector.tasksRun() ? QString() : "not running";
}

Connector recordOf(const Sighting& sighting, const Reading& reading) {
    Connector connector{.metrics = sighting.metrics, .topics = reading.topics, .connectUrl = reading.connectUrl};
    connector.topics.connectorClass = sighting.connector.connectorClass;
    if (sighting.listed)
        connector.status = sighting.connector;
    if (connector.topics.signalTopic.isEmpty())
        connector.topics.signalTopic = sighting.connector.signalTopic;
    return connector;
}

/// Only where JMX is the one channel for them: a source with no such channel does not ask for snapshots.
bool lacksNotifications(const Sighting& sighting, const Reading& reading) {
    return sighting.metrics && !reading.readsTopicOrLog && !reading.notificationsCurrent &&
           reading.unreadWorkers.isEmpty();
}

/// JMX is the one channel for its notifications, and it runs on a worker that is not listed.
bool notifiesOutOfSight(const Sighting& sighting, const Reading& reading) {
    return !reading.readsTopicOrLog && sighting.jmx == Sighting::Jmx::Elsewhere && !sighting.metrics;
}

bool awaitsChanges(const ConnectorView& view) {
    const auto& metrics = view.seen.metrics;
    const bool isConnectedEngine = view.seen.connector.inEngine && metrics && metrics->connected.value_or(false);
    return view.delivery.empty || (isConnectedEngine && !metrics->snapshotRunning && view.delivery.waiting == 0);
}

QString notificationsSpot(const Reading& reading) {
    if (reading.jmxIsExported)
        return "Its snapshots are not checked, because the JMX exporter carries no notifications. Give the source "
               "its kafka.topic or its log_file.";
    return "Its snapshots are not checked, because JMX has no notifications. Add jmx to the connector's "
           "notification.enabled.channels.";
}

} // namespace

QByteArray Tracker::save() const {
    // The snapshots' memory is a run of such blocks too, and each reader passes over the fields of the other's.
    QByteArray memory;
    QDataStream out(&memory, QIODevice::WriteOnly);
    out << qCompress(codec::encode(Memory{m_roster, m_courses}), 1);
    return memory + m_snapshots.save();
}

void Tracker::restore(const QByteArray& memory) {
    m_snapshots.restore(memory);
    QByteArray packed;
    QDataStream in(memory);
    in >> packed;
    if (const auto remembered = packed.isEmpty() ? std::nullopt : codec::decode<Memory>(qUncompress(packed))) {
        m_roster = remembered->roster;
        m_courses = remembered->courses;
    }
}

void Tracker::Course::followSight(bool inSight, Instant now) {
    // A poll that fails now and then is no absence.
    constexpr Duration shortestAbsence = 30s;
    backInSightAt = std::min(backInSightAt, now);
    if (!inSight)
        outOfSightSince = outOfSightSince.value_or(now);
    else if (now - std::exchange(outOfSightSince, std::nullopt).value_or(now) >= shortestAbsence)
        backInSightAt = now;
}

ConnectorView Tracker::viewOf(const Sighting& sighting, const Reading& reading, Instant now) {
    Course& course = m_courses[sighting.id];
    if (!sighting.connector.units.isEmpty()) {
        const QString halt = haltOf(sighting.connector);
        course.haltedSince = halt == course.halt ? std::min(course.haltedSince, now) : now;
        course.halt = halt;
    }
    if (sighting.listed) {
        if (course.lists && course.lists != sighting.connector.filters)
            course.listsChanged = now;
        course.lists = sighting.connector.filters;
    }
    course.dropped.follow(sighting, reading.log.has_value(), now);
    const Delivery delivery =
        reading.metricsRepeat ? course.delivery.hold(sighting, now) : course.delivery.follow(sighting, now);
    return {.seen = sighting,
            .delivery = delivery,
            .log = course.delivery.log(),
            .dropped = course.dropped,
            .rules = m_rules.of(sighting.id),
            .now = now,
            .haltedSince = course.haltedSince,
            .blindness = reading.blindness,
            .connectUrl = reading.connectUrl,
            .connectRead = reading.connect.has_value(),
            .logRead = reading.log.has_value(),
            .kafkaSilent = reading.kafkaSilent};
}

void Tracker::addUnreadParts(const Reading& reading, const QList<Sighting>& sightings, const QStringList& hidden,
                             Update& update) {
    // In a rolling restart each worker is away for a while, and Connect runs its tasks on the others.
    const bool othersRunAll =
        reading.connect && reading.metrics && std::ranges::none_of(sightings, [](const Sighting& each) {
            return each.jmx == Sighting::Jmx::Unread && each.shouldRun();
        });
    const Duration patience = othersRunAll && !m_rules.oneOff ? std::max<Duration>(5min, m_rules.openAfter) : 0ms;
    QList<UnreadPart> parts = reading.unread;
    const QMap<QString, Instant> wereAway = std::exchange(m_workersAway, {});
    for (const UnreadPart& worker : reading.unreadWorkers) {
        const Instant since = std::min(wereAway.value(worker.id, update.time), update.time);
        m_workersAway.insert(worker.id, since);
        if (update.time - since >= patience)
            parts << worker;
        else
            update.remark += "; " + worker.summary;
    }
    const bool hasEngineLog = reading.log && reading.log->engineConnector;
    if (parts.isEmpty() && sightings.isEmpty() && !m_roster.hasEverSeenOne() &&
        (reading.metrics || hasEngineLog || !m_snapshots.connectors().isEmpty())) {
        const QString channel = hasEngineLog && !reading.metrics ? "The log" : "JMX";
        const QString server = reading.connect ? "Kafka Connect" : channel;
        parts << UnreadPart{.id = "connectors",
                            .summary = server + " shows no Debezium connector",
                            .hides = "Nothing is being watched.",
                            .nextStep = "Check that the source names the worker that runs the connectors."};
    }
    for (UnreadPart& part : parts) {
        part.pipelines = hidden;
        update.addUnread(part);
    }
}

Update Tracker::track(const Reading& reading, Instant now) {
    if (reading.nothingRead) {
        for (Course& course : m_courses)
            course.followSight(false, now);
        Update unreadable = Update::unreadable(now, reading.blindness);
        unreadable.unread = reading.unread + reading.unreadWorkers;
        return unreadable;
    }
    m_snapshots.takeIn(reading, now);
    Update update{.time = now,
                  .remark = channelRemark(reading, m_snapshots.timeline()),
                  .listsAll = reading.connect || (reading.unread.isEmpty() && reading.unreadWorkers.isEmpty())};
    const QList<Sighting> sightings = m_roster.sight(reading, lastNotified(m_snapshots), now);
    update.ended = m_roster.ended();
    QStringList ids;
    QStringList prefixes;
    for (const Sighting& sighting : sightings) {
        ids << sighting.id;
        if (!sighting.connector.isSink())
            prefixes << sighting.id;
    }

    QHash<QString, Connector> records;
    QStringList hidden;
    QHash<QString, FirstLook> looks;
    const Endpoint kafka{.identity = reading.connectTopics.kafkaClusterId,
                         .addresses = serversIn(reading.topics.bootstrap)};
    for (const Sighting& sighting : sightings) {
        const Connector record = recordOf(sighting, reading);
        ConnectorView view = viewOf(sighting, reading, now);
        if (!sighting.connector.isSink())
            view.snapshots = m_snapshots.viewOf(sighting.id, record, reading, prefixes, now);
        if (notifiesOutOfSight(sighting, reading))
            view.snapshots.notificationsCurrent = false;
        Assessment assessment = assess(view);
        if (lacksNotifications(sighting, reading))
            assessment.summary.blindSpots << notificationsSpot(reading);
        // A one-off check cannot wait to give its advice.
        if (m_rules.oneOff)
            assessment.summary.patience.reset();
        update.provisional = update.provisional || view.mayHoldRecordsBack();
        judgeConnector(view, assessment, m_courses[sighting.id].raised, update);
        const QStringList topics = reading.connectTopics.byConnector.value(sighting.connector.name);
        m_courses[sighting.id].gaps.follow(sighting, assessment.fault, topics, now);

        m_courses[sighting.id].followSight(!assessment.hidden && !view.connectUnread(), now);

        Completion& completion = m_courses[sighting.id].completion;
        completion.follow(sighting, view.delivery, reading.began.value_or(now));
        assessment.summary.transit = transitOf(view, assessment, completion, topics, kafka);
        looks.insert(sighting.id, {.connector = sighting.connector,
                                   .connectUrl = view.connectUrl,
                                   .topics = topics,
                                   .clearedAt = completion.clearedAt,
                                   .listsChanged = m_courses[sighting.id].listsChanged,
                                   .now = now,
                                   .runsSince = view.haltedSince,
                                   .backInSightAt = m_courses[sighting.id].backInSightAt,
                                   .stallLimit = view.stallLimit(),
                                   .runs = !assessment.fault && !assessment.hidden && sighting.shouldRun(),
                                   .empty = view.delivery.empty,
                                   .awaitsChanges = awaitsChanges(view),
                                   .phaseKnown = sighting.offsets || sighting.metrics,
                                   .copiesAll = assessment.inPlaceOfStreaming,
                                   .hasNoOffsets = sighting.offsets && sighting.offsets->position.isEmpty(),
                                   .offsetsDigest = sighting.offsets ? sighting.offsets->digest() : std::nullopt,
                                   .offsetsUnread = sighting.offsetsFailed || !sighting.listed,
                                   .openAfter = view.rules.openAfter,
                                   .fault = assessment.fault,
                                   .operations = view.snapshots.operations,
                                   .gaps = m_courses[sighting.id].gaps});
        update.pipelines << assessment.summary;
        if (assessment.hidden)
            hidden << sighting.id;
        if (sighting.metrics)
            addMetricSamples(sighting.id, *sighting.metrics, update);

        if (view.delivery.behind || view.delivery.empty)
            update.samples << Sample{sighting.id, "behind", toSeconds(view.delivery.behind.value_or(0ms))};
        records.insert(sighting.id, record);
    }
    m_courses.removeIf([&](QMap<QString, Course>::iterator course) {
        return !ids.contains(course.key()) && !m_roster.knows(course.key());
    });

    update.sharpen = [looks](PipelineSummary& summary, const Neighbours& neighbours, Update& sharpened) {
        sharpenConnector(looks.value(summary.id), summary, neighbours, sharpened);
    };
    addUnreadParts(reading, sightings, hidden, update);
    update.provisional = update.provisional || (reading.metricsRepeat && m_rules.oneOff);
    m_snapshots.report(update);
    m_connectorSender.send(records, update.records);
    return update;
}

} // namespace hw::debezium
