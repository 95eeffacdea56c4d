#pragma once

#include "models/debezium/channel_poller.h"
#include "models/debezium/connector_rules.h"
#include "models/debezium/snapshot_tracker.h"

namespace hw::debezium {

/// Turns a Debezium source's readings into Updates.
class Tracker {
public:
    explicit Tracker(Rules rules) : m_rules(rules), m_snapshots(rules) {}

    Update track(const Reading& reading, Instant now);

    /// Notifications and signals are remembered. What is read again on top of them is merged.
    QByteArray save() const { return m_snapshots.save(); }
    void restore(const QByteArray& memory) { m_snapshots.restore(memory); }

private:
    ConnectorView viewOf(const QString& name, const Reading& reading, const QStringList& names, Instant now);

    Rules m_rules;
    SnapshotTracker m_snapshots;
    RecordSender<Connector> m_connectorSender;
};

} // namespace hw::debezium
