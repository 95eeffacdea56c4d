#include "models/systems/debezium/snapshot_tracker.h"

#include "models/systems/debezium/snapshot_memory.h"
#include "models/text/wording.h"

#include <QSet>

#include <algorithm>

namespace hw::debezium {
namespace {

/// An event for each operation that has changed.
void announceSnapshots(Update& update) {
    for (const Record& record : std::as_const(update.records)) {
        const auto* operation = record.as<Operation>();
        if (operation && update.time - operation->latest < 7 * 24h)
            update.events << Event{.time = operation->first,
                                   .pipeline = operation->connector,
                                   .label = "snapshot",
                                   .detail = counted(operation->tableCount(), "table") + ", " +
                                             inWords(operation->stateName()).toLower(),
                                   .until = operation->latest};
    }
}

UnreadPart partFor(Notification::Channel channel, const Unreadable& record) {
    UnreadPart part{.id = "notifications in the log",
                    .summary = "The newest notification in the worker's log cannot be read",
                    .nextStep = "Make the worker log each message whole, on one line."};
    if (channel == Notification::Sink)
        part = {.id = "notifications in the topic",
                .summary = "The newest record in the notification topic cannot be read",
                .nextStep =
                    "Have the connector write notifications as JSON or Avro. If its converter cannot, add "
                    "log or jmx to notification.enabled.channels and read that channel instead of the topic."};
    else if (channel == Notification::Jmx)
        part = {.id = "notifications in JMX",
                .summary = "The newest notification in JMX cannot be read",
                .nextStep = "Raise Jolokia's maxDepth and maxObjects, or read another notification channel."};
    part.cause = QString("the newest notification cannot be read (%1: %2)").arg(record.place, record.reason);
    return part;
}

template <class T>
void keepLast(QList<T>& list, qsizetype most) {
    list.remove(0, std::max<qsizetype>(0, list.size() - most));
}

} // namespace

QByteArray SnapshotTracker::save() const {
    QByteArray bytes = SnapshotMemory{.sentSignals = m_intake.sentSignals, .shortfalls = m_shortfalls}.toBytes();
    // One list of them all would be a copy of every notification.
    for (const QString& connector : m_timeline.connectors())
        bytes += SnapshotMemory{.notifications = m_timeline.notificationsOf(connector)}.toBytes();
    return bytes;
}

void SnapshotTracker::restore(const QByteArray& memory) {
    const SnapshotMemory remembered = SnapshotMemory::fromBytes(memory);
    m_timeline.add(remembered.notifications, remembered.notifications.value(0).order);
    m_intake = {remembered.sentSignals, m_timeline.others()};
    keepLast(m_intake.otherNotifications, Harvest::mostListed);
    m_shortfalls = remembered.shortfalls;
    m_unannounced = remembered.sentSignals;
}

void SnapshotTracker::takeInHarvest(const Harvest& harvest, Instant now) {
    m_timeline.add(harvest.notifications, now);
    bool anyOther = false;
    for (const Notification& notification : harvest.notifications) {
        m_unreadableEnds.remove(static_cast<Notification::Channel>(notification.channels));
        anyOther = anyOther || notification.snapshot() == Notification::Snapshot::Other;
    }
    m_unreadableEnds.insert(harvest.unreadableEnds);
    for (const Notification::Channel channel : harvest.unreadableEnds.keys())
        m_timeline.noteGap(channel);
    if (anyOther) {
        m_intake.otherNotifications = m_timeline.others();
        keepLast(m_intake.otherNotifications, Harvest::mostListed);
    }
    m_intake.unreadableCount += harvest.unreadableCount;
    m_intake.unreadable << harvest.unreadable;
    keepLast(m_intake.unreadable, Harvest::mostListed);
}

void SnapshotTracker::takeInSignals(const QList<Signal>& newSignals) {
    QList<Signal>& sent = m_intake.sentSignals;
    for (const Signal& signal : newSignals) {
        const auto same = [&](const Signal& each) {
            return each.time == signal.time && each.id == signal.id && each.connector == signal.connector;
        };
        if (const auto known = std::ranges::find_if(sent, same); known != sent.end()) {
            // A memory that an older version saved lacks this.
            known->needsTaskRestart = signal.needsTaskRestart;
        } else {
            sent << signal;
            m_unannounced << signal;
        }
    }
    std::ranges::stable_sort(sent, {}, &Signal::time);
    keepLast(sent, mostSignals);
    keepLast(m_unannounced, mostSignals);
}

void SnapshotTracker::tieSignals(Instant now) {
    Instant readFrom = m_watchingSince.value_or(now);
    for (const QList<Operation>& each : std::as_const(m_operations))
        readFrom = std::min(readFrom, each.first().first - 1min);
    for (Signal& signal : m_intake.sentSignals) {
        const Instant knownFrom = std::max(readFrom, m_timeline.forgottenUpTo(signal.connector).value_or(readFrom));
        signal.tieTo(m_operations.value(signal.connector), knownFrom, now,
                     m_rules.of(signal.connector).stalledAfter.value_or(2min));
    }
}

void SnapshotTracker::takeIn(const Reading& reading, Instant now) {
    m_watchingSince = m_watchingSince.value_or(now);
    takeInHarvest(reading.harvest, now);
    takeInSignals(reading.newSignals);
    m_blind = !m_unreadableEnds.isEmpty() && m_unreadableEnds.size() >= reading.channels.size();

    m_timeline.keepNewestOperations(mostOperationsEach);
    m_timeline.keepNewestConnectors(mostConnectors);
    m_operations.clear();
    for (const Operation& operation : m_timeline.operations())
        m_operations[operation.connector] << operation;
    if (reading.notificationsCurrent && !m_blind)
        tieSignals(now);
    for (const Signal& signal : std::as_const(m_intake.sentSignals)) {
        if (const auto operations = m_operations.find(signal.connector); operations != m_operations.end())
            signal.markTables(*operations);
    }

    QMap<QString, QList<Shortfall>> shortfalls;
    for (const QString& name : m_timeline.connectors())
        shortfalls[name] = shortfallsOf(m_operations.value(name), m_intake.sentSignals, m_shortfalls.value(name));
    m_shortfalls = shortfalls;
}

QList<Operation> SnapshotTracker::operations() const {
    QList<Operation> all;
    for (const QList<Operation>& each : m_operations)
        all << each;
    return all;
}

SnapshotView SnapshotTracker::viewOf(const QString& name, const Connector& connector, const Reading& reading,
                                     const QStringList& names, Instant now) {
    SnapshotView view{.name = name,
                      .operations = m_operations.value(name),
                      .shortfalls = m_shortfalls.value(name),
                      .topics = connector.topics,
                      .rules = m_rules.of(name),
                      .now = now,
                      .watchingSince = m_watchingSince.value_or(now),
                      .notificationsCurrent = reading.notificationsCurrent,
                      .newestUnreadable = m_blind,
                      .signalsRead = reading.signalsRead};
    if (const auto& status = connector.status) {
        view.tasksRunning = status->tasksRun();
        // A setting that a provider fills in cannot be judged.
        view.deafToKafka = !status->signalChannels.isEmpty() && !status->signalChannels.contains("kafka") &&
                           !status->signalChannels.contains("${");
    }
    if (connector.metrics) {
        RowCount& count = m_rowCounts[name];
        if (count.rows && count.rows != connector.metrics->snapshotRows)
            count.moved = now;
        count.rows = connector.metrics->snapshotRows;
        count.seen = now;
        view.rowsMoved = count.moved;
    }
    // A signal with a mistyped key was meant for someone, and the first connector answers for it.
    std::ranges::copy_if(
        std::as_const(m_intake.sentSignals), std::back_inserter(view.sentSignals), [&](const Signal& each) {
            return each.connector == name || (name == names.first() && !names.contains(each.connector));
        });
    return view;
}

void SnapshotTracker::reportUnreadable(Update& update) const {
    const QString hidden = "Highwater cannot tell whether a snapshot has started, ended or failed since then.";
    QStringList blinded;
    for (PipelineSummary& pipeline : update.pipelines) {
        if (!m_blind || pipeline.health != Health::Ok || pipeline.values.value("kind") == "sink")
            continue;
        pipeline.health = Health::Unknown;
        pipeline.note = "The newest notification cannot be read. " + hidden;
        if (pipeline.state == "idle" || pipeline.state == "snapshotting")
            pipeline.state = "unknown";
        blinded << pipeline.id;
    }
    for (auto end = m_unreadableEnds.cbegin(); end != m_unreadableEnds.cend(); ++end) {
        UnreadPart part = partFor(end.key(), *end);
        part.hides = m_blind ? hidden : "Snapshots are known only from the source's other channels.";
        part.pipelines = blinded;
        update.addUnread(part);
    }
}

void SnapshotTracker::report(Update& update) {
    reportUnreadable(update);
    for (const Signal& signal : std::as_const(m_unannounced))
        update.events << Event{signal.time, signal.connector, signal.type, "Signal " + signal.id};
    m_unannounced.clear();
    m_rowCounts.removeIf([&](const auto& count) { return update.time - count.value().seen > 1h; });

    QHash<QString, Operation> byKey;
    for (const Operation& operation : operations())
        byKey.insert(operation.key, operation);
    m_operationSender.send(byKey, update.records);
    announceSnapshots(update);
    m_intakeSender.send({{QString(), m_intake}}, update.records);
}

} // namespace hw::debezium
