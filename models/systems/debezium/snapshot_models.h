#pragma once

#include "models/board/system_models.h"
#include "models/systems/debezium/connector.h"
#include "models/systems/debezium/operation_tree.h"

namespace hw::debezium {

struct ConnectorRow : PipelineRow {
    enum Column : std::uint8_t {
        Mark,
        Name,
        Status,
        Tasks,
        Lag,
        LagTrend,
        LastEvent,
        Delivered,
        Queue,
        Topic,
        columnCount
    };

    Shared<Connector> detail;

    /// Its lag is the age of what it has yet to deliver, and not that of its last event.
    bool heldUp() const;

    Cell cell(int column) const;
    bool operator==(const ConnectorRow&) const = default;
};

/// A row of the ungrouped timeline.
struct NotificationRow {
    enum Column : std::uint8_t { Time, ConnectorName, Id, Snapshot, Type, Table, Status, Channels, columnCount };

    QString source;
    Notification notification;

    QString key() const { return QString::number(notification.serial); }
    Health health() const;
    static bool stale() { return false; }
    Cell cell(int column) const;
    bool operator==(const NotificationRow&) const = default;
};

struct SignalRow {
    enum Column : std::uint8_t { Mark, Time, ConnectorName, Id, Type, Tables, Outcome, Followed, columnCount };

    QString source;
    Signal signal;
    /// The operation that followed, if any.
    std::optional<State> followed;

    QString key() const { return signal.id + ' ' + QString::number(unixMs(signal.time)); }
    Health health() const;
    static bool stale() { return false; }
    Cell cell(int column) const;
    bool operator==(const SignalRow&) const = default;
};

struct UnreadableRow {
    enum Column : std::uint8_t { Place, Reason, columnCount };

    QString source;
    Unreadable record;

    QString key() const { return record.place; }
    static Health health() { return Health::Warning; }
    static bool stale() { return false; }
    Cell cell(int column) const { return column == Place ? record.place : record.reason; }
    bool operator==(const UnreadableRow&) const = default;
};

/// Debezium's share of a Board. A saved file is shown through one of its own.
class SnapshotModels : public SystemModels {
public:
    void apply(const Verdict& verdict) override;
    void forget(const QString& source) override;

    /// While held, the timeline stands still for reading, and catches up when released. Connectors stay live.
    void hold(bool held);
    /// The ungrouped list is long, so it is kept up only while someone shows it.
    void keepUngrouped(bool kept);

    PipelineTable<ConnectorRow>& connectors() { return m_connectors; }
    OperationTree& operations() { return m_tree; }
    KeyedTableModel<NotificationRow>& notifications() { return m_notifications; }
    KeyedTableModel<SignalRow>& sentSignals() { return m_signals; }
    KeyedTableModel<UnreadableRow>& unreadable() { return m_unreadable; }
    qint64 unreadableCount() const;

private:
    struct Source {
        QHash<QString, Operation> operations;
        QHash<QString, Intake> intake;
        QSet<QString> changed;
    };

    void show(const QString& id, Source& source);
    void showUngrouped(const QString& id, const Source& source);

    QHash<QString, Source> m_sources;
    PipelineTable<ConnectorRow> m_connectors;
    OperationTree m_tree;
    KeyedTableModel<NotificationRow> m_notifications;
    KeyedTableModel<SignalRow> m_signals;
    KeyedTableModel<UnreadableRow> m_unreadable;
    bool m_held = false;
    bool m_ungrouped = false;
};

} // namespace hw::debezium
