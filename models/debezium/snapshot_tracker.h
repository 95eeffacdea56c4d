#pragma once

#include "models/debezium/channel_poller.h"
#include "models/debezium/snapshot_rules.h"
#include "models/debezium/timeline.h"

namespace hw::debezium {

/// Keeps a source's notifications and signals. At each poll, call `takeIn`, then `viewOf`, then `report`.
class SnapshotTracker {
public:
    explicit SnapshotTracker(Rules rules) : m_rules(std::move(rules)) {}

    void takeIn(const Reading& reading, Instant now);
    /// `names` is every connector of the source, sorted.
    SnapshotView viewOf(const QString& name, const Connector& connector, const Reading& reading,
                        const QStringList& names, Instant now);
    /// Adds the events and records that have changed, and says if notifications cannot be read.
    void report(Update& update);

    /// The connectors that have sent notifications.
    QStringList connectors() const { return m_timeline.connectors(); }
    const QList<Operation>& operations() const { return m_operations; }
    const Timeline& timeline() const { return m_timeline; }

    /// Notifications and signals are remembered. What is read again on top of them is merged.
    QByteArray save() const;
    void restore(const QByteArray& memory);

private:
    struct Memory {
        static constexpr int version = 1;

        QList<Notification> notifications;
        QList<Signal> sentSignals;

        void fields(auto& field) { field("notifications", notifications)("signals", sentSignals); }
    };
    struct RowCount {
        std::optional<qint64> rows;
        std::optional<Instant> moved;
    };

    Rules m_rules;
    QList<Operation> m_operations;
    Timeline m_timeline;
    Intake m_intake;
    std::optional<Instant> m_watchingSince;
    QHash<QString, RowCount> m_rowCounts;
    QSet<QString> m_announced;
    RecordSender<Operation> m_operationSender;
    RecordSender<Intake> m_intakeSender;
};

} // namespace hw::debezium
