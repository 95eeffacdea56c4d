#include "models/systems/debezium/snapshot_models.h"

#include "models/text/wording.h"

namespace hw::debezium {

bool ConnectorRow::heldUp() const {
    const double seconds = summary->values["behind_seconds"].toDouble();
    return (summary->state == "stalled" || summary->state == "falling_behind") && seconds > 0 && seconds < 1e12;
}

Cell ConnectorRow::cell(int column) const {
    const StreamingMetrics metrics = stale() ? StreamingMetrics{} : detail->metrics.value_or(StreamingMetrics{});
    const ConnectStatus status = detail->status.value_or(ConnectStatus{});
    const QList<ConnectUnit> tasks = status.units.mid(1);
    switch (column) {
    case Mark: return summary->health;
    case Name: return summary->name;
    case Status: return state();
    case Tasks:
        return detail->status
                   ? Cell(Ratio{std::ranges::count(tasks, QStringLiteral("RUNNING"), &ConnectUnit::state),
                                tasks.size()})
                   : Cell();
    case Lag:
        // Debezium's own lag stays small while records wait behind its queue.
        return heldUp() ? Cell(Duration(qRound64(1000 * summary->values["behind_seconds"].toDouble())))
                        : cellOf(metrics.lag);
    case LagTrend: return SeriesKey{source, summary->id, heldUp() ? "behind" : "lag"};
    case LastEvent: return cellOf(metrics.sinceLastEvent);
    case Delivered: {
        const auto delivered = parseRfc3339(summary->values["last_delivered"].toString());
        return delivered ? Cell(Age{*delivered}) : Cell();
    }
    case Queue: return metrics.queueUsed ? Cell(qRound64(std::clamp(*metrics.queueUsed, 0.0, 100.0))) : Cell();
    case Topic: return status.notificationTopic.isEmpty() ? Cell() : Cell(status.notificationTopic);
    default: return {};
    }
}

Health NotificationRow::health() const {
    const QString status = notification.data.value("status", "SUCCEEDED");
    return notification.type == "ABORTED" || (status != "SUCCEEDED" && status != "EMPTY") ? Health::Warning
                                                                                          : Health::Ok;
}

Cell NotificationRow::cell(int column) const {
    switch (column) {
    case Time: return cellOf(notification.time);
    case ConnectorName: return notification.connector();
    case Id: return notification.id;
    case Snapshot: return QString(notification.aggregateType).remove(" Snapshot");
    case Type: return notification.type;
    case Table: return notification.table();
    case Status: return notification.data.value("status");
    case Channels: return notification.channelNames().join(", ");
    default: return {};
    }
}

Health SignalRow::health() const {
    if (signal.outcome == Signal::Outcome::NotActedOn)
        return Health::Warning;
    return signal.outcome == Signal::Outcome::ActedOn ? Health::Ok : Health::Unknown;
}

Cell SignalRow::cell(int column) const {
    switch (column) {
    case Mark: return health();
    case Time: return signal.time;
    case ConnectorName: return signal.connector;
    case Id: return signal.id;
    case Type: return signal.blocking ? signal.type + " (blocking)" : signal.type;
    case Tables: return signal.collections.join(", ");
    case Outcome: return signal.outcomeText();
    case Followed: return cellOf(followed);
    default: return {};
    }
}

void SnapshotModels::apply(const Verdict& verdict) {
    m_connectors.apply(verdict);
    Source& source = m_sources[verdict.source];
    for (const QString& key : receiveRecords(verdict.update.records, source.operations) +
                                  receiveRecords(verdict.update.records, source.intake))
        source.changed << key;
    if (!m_held)
        show(verdict.source, source);
}

void SnapshotModels::show(const QString& id, Source& source) {
    if (source.changed.isEmpty())
        return;
    for (const QString& key : std::exchange(source.changed, {})) {
        if (const auto operation = source.operations.constFind(key); operation != source.operations.cend())
            m_tree.put(id, *operation);
        else
            m_tree.remove(id, key);
    }
    const Intake intake = source.intake.value(QString());
    QList<SignalRow> signalRows;
    for (const Signal& signal : intake.sentSignals) {
        const Operation* followed = m_tree.find(id, signal.operation);
        signalRows << SignalRow{
            id, signal, followed ? std::optional(State{followed->health(), followed->stateName()}) : std::nullopt};
    }
    m_signals.replace(id, signalRows);
    QList<UnreadableRow> unreadableRows;
    for (const Unreadable& record : intake.unreadable)
        unreadableRows << UnreadableRow{id, record};
    m_unreadable.replace(id, unreadableRows);
    if (m_ungrouped)
        showUngrouped(id, source);
}

void SnapshotModels::showUngrouped(const QString& id, const Source& source) {
    QList<NotificationRow> rows;
    const auto add = [&](const QList<Notification>& notifications) {
        for (const Notification& notification : notifications)
            rows << NotificationRow{id, notification};
    };
    for (const Operation& operation : source.operations) {
        add(operation.notifications);
        for (const TableScan& table : operation.tables)
            add(table.notifications);
    }
    add(source.intake.value(QString()).otherNotifications);
    std::ranges::sort(rows, {}, [](const NotificationRow& row) {
        return std::pair(row.notification.order, row.notification.serial);
    });
    m_notifications.replace(id, rows);
}

void SnapshotModels::hold(bool held) {
    m_held = held;
    for (auto source = m_sources.begin(); !held && source != m_sources.end(); ++source)
        show(source.key(), *source);
}

void SnapshotModels::keepUngrouped(bool kept) {
    const bool begins = kept && !m_ungrouped;
    m_ungrouped = kept;
    if (!begins)
        return;
    for (auto source = m_sources.cbegin(); source != m_sources.cend(); ++source)
        showUngrouped(source.key(), *source);
}

void SnapshotModels::forget(const QString& source) {
    m_sources.remove(source);
    m_connectors.forget(source);
    m_tree.forget(source);
    m_notifications.replace(source, {});
    m_signals.replace(source, {});
    m_unreadable.replace(source, {});
}

qint64 SnapshotModels::unreadableCount() const {
    qint64 count = 0;
    for (const Source& source : m_sources)
        count += source.intake.value(QString()).unreadableCount;
    return count;
}

} // namespace hw::debezium
