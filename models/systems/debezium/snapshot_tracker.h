#pragma once

#include "models/systems/debezium/channel_poller.h"
#include "models/systems/debezium/snapshot_rules.h"
#include "models/systems/debezium/timeline.h"

namespace hw::debezium {

/// Keeps a source's notifications and signals. At each poll, call `takeIn`, then `viewOf`, then `report`.
class SnapshotTracker {
public:
    explicit SnapshotTracker(Rules rules) : m_rules(std::move(rules)) {}

    /// Past these, the oldest are forgotten.
    static constexpr qsizetype mostOperationsEach = 500;
    static constexpr qsizetype mostConnectors = 1000;
    static constexpr qsizetype mostSignals = 500;

    void takeIn(const Reading& reading, Instant now);
    /// `names` is every connector of the source, sorted.
    SnapshotView viewOf(const QString& name, const Connector& connector, const Reading& reading,
                        const QStringList& names, Instant now);
    /// Adds the events and records that have changed. If the newest notifications cannot be read, it says so, and
    /// leaves none of the pipelines in `update` ok.
    void report(Update& update);

    /// The connectors that have sent notifications.
    QStringList connectors() const { return m_timeline.connectors(); }
    QList<Operation> operations() const;
    const Timeline& timeline() const { return m_timeline; }

    /// Notifications and signals are remembered. What is read again on top of them is merged.
    QByteArray save() const;
    void restore(const QByteArray& memory);

private:
    struct RowCount {
        std::optional<qint64> rows;
        std::optional<Instant> moved;
        Instant seen;
    };

    void takeInHarvest(const Harvest& harvest, Instant now);
    void takeInSignals(const QList<Signal>& newSignals);
    void tieSignals(Instant now);
    void reportUnreadable(Update& update) const;

    Rules m_rules;
    Timeline m_timeline;
    Intake m_intake;
    std::optional<Instant> m_watchingSince;
    /// These three are by connector.
    QHash<QString, QList<Operation>> m_operations;
    QMap<QString, QList<Shortfall>> m_shortfalls;
    QHash<QString, RowCount> m_rowCounts;
    /// The channels whose newest record is unreadable, and whether that is all of them.
    QMap<Notification::Channel, Unreadable> m_unreadableEnds;
    bool m_blind = false;
    /// Since the last report.
    QList<Signal> m_unannounced;
    RecordSender<Operation> m_operationSender;
    RecordSender<Intake> m_intakeSender;
};

} // namespace hw::debezium
