#include "models/debezium/snapshot_tracker.h"

#include "models/core/wording.h"

#include <QDataStream>

namespace hw::debezium {
namespace {

/// An event for each operation that has changed.
void announceSnapshots(Update& update) {
    for (const Record& record : std::as_const(update.records)) {
        const auto* operation = record.as<Operation>();
        if (operation && update.time - operation->latest < 7 * 24h)
            update.events << Event{operation->first, operation->connector, "snapshot",
                                   counted(operation->tables.size(), "table") + ", " +
                                       inWords(operation->stateName()).toLower(),
                                   operation->latest};
    }
}

} // namespace

QByteArray SnapshotTracker::save() const {
    // In compressed batches, since all of them encoded at once take as much memory again.
    constexpr qsizetype batch = 2000;
    const QList<Notification> all = m_timeline.all();
    QByteArray memory;
    QDataStream out(&memory, QIODevice::WriteOnly);
    out << qCompress(codec::encode(Memory{{}, m_intake.sentSignals}), 1);
    for (qsizetype first = 0; first < all.size(); first += batch)
        out << qCompress(codec::encode(Memory{all.mid(first, batch)}), 1);
    return memory;
}

void SnapshotTracker::restore(const QByteArray& memory) {
    Memory remembered;
    QDataStream in(memory);
    for (QByteArray packed; (in >> packed).status() == QDataStream::Ok;) {
        const Memory batch = codec::decode<Memory>(qUncompress(packed)).value_or(Memory{});
        remembered.notifications << batch.notifications;
        remembered.sentSignals << batch.sentSignals;
    }
    m_timeline.add(remembered.notifications, remembered.notifications.value(0).order);
    m_intake = {remembered.sentSignals, m_timeline.others()};
}

void SnapshotTracker::takeIn(const Reading& reading, Instant now) {
    constexpr qsizetype mostSignals = 500;
    m_watchingSince = m_watchingSince.value_or(now);
    m_timeline.add(reading.harvest.notifications, now);
    if (std::ranges::any_of(reading.harvest.notifications,
                            [](const auto& each) { return each.snapshot() == Notification::Snapshot::Other; }))
        m_intake.otherNotifications = m_timeline.others();
    m_intake.unreadableCount += reading.harvest.unreadableCount;
    m_intake.unreadable << reading.harvest.unreadable;
    m_intake.unreadable.remove(0, std::max<qsizetype>(0, m_intake.unreadable.size() - Harvest::mostListed));

    QList<Signal>& sent = m_intake.sentSignals;
    for (const Signal& signal : reading.newSignals) {
        if (std::ranges::none_of(std::as_const(sent), [&](const Signal& known) {
                return known.time == signal.time && known.id == signal.id;
            }))
            sent << signal;
    }
    std::ranges::stable_sort(sent, {}, &Signal::time);
    sent.remove(0, std::max<qsizetype>(0, sent.size() - mostSignals));

    m_operations = m_timeline.operations();
    const Instant knownFrom =
        std::min(m_watchingSince.value_or(now), m_operations.isEmpty() ? now : m_operations.first().first - 1min);
    for (Signal& signal : m_intake.sentSignals) {
        if (reading.notificationsCurrent)
            signal.tieTo(m_operations, knownFrom, now, m_rules.of(signal.connector).stalledAfter.value_or(2min));
    }
}

SnapshotView SnapshotTracker::viewOf(const QString& name, const Connector& connector, const Reading& reading,
                                     const QStringList& names, Instant now) {
    SnapshotView view{.name = name,
                      .topics = connector.topics,
                      .rules = m_rules.of(name),
                      .now = now,
                      .notificationsCurrent = reading.notificationsCurrent,
                      .signalsRead = reading.signalsRead};
    if (connector.metrics) {
        RowCount& count = m_rowCounts[name];
        if (const auto before = std::exchange(count.rows, connector.metrics->snapshotRows);
            before && before != count.rows)
            count.moved = now;
        view.rowsMoved = count.moved;
    }
    std::ranges::copy_if(std::as_const(m_operations), std::back_inserter(view.operations),
                         [&](const Operation& each) { return each.connector == name; });
    // A signal with a mistyped key was meant for someone, and the first connector answers for it.
    std::ranges::copy_if(
        std::as_const(m_intake.sentSignals), std::back_inserter(view.sentSignals), [&](const Signal& each) {
            return each.connector == name || (name == names.first() && !names.contains(each.connector));
        });
    return view;
}

void SnapshotTracker::report(Update& update) {
    if (m_timeline.size() == 0 && !m_intake.unreadable.isEmpty() && update.problem.isEmpty()) {
        update.health = Health::Warning;
        update.problem = QString("none of its %1 could be read as a notification (%2: %3)")
                             .arg(counted(m_intake.unreadableCount, "record"), m_intake.unreadable.first().place,
                                  m_intake.unreadable.first().reason);
    }

    for (const Signal& signal : std::as_const(m_intake.sentSignals)) {
        if (const QString mark = signal.id + rfc3339(signal.time); !m_announced.contains(mark)) {
            m_announced << mark;
            update.events << Event{signal.time, signal.connector, signal.type, "Signal " + signal.id};
        }
    }

    QHash<QString, Operation> byKey;
    for (const Operation& operation : std::as_const(m_operations))
        byKey.insert(operation.key, operation);
    m_operationSender.send(byKey, update.records);
    announceSnapshots(update);
    m_intakeSender.send({{QString(), m_intake}}, update.records);
}

} // namespace hw::debezium
