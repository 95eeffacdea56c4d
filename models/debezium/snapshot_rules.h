#pragma once

#include "models/core/update.h"
#include "models/debezium/connector.h"

namespace hw::debezium {

/// One connector's snapshots and signals at one poll, with all that their rules go by.
struct SnapshotView {
    QString name;
    /// Oldest first.
    QList<Operation> operations;
    /// Its own, and those whose key is no connector's.
    QList<Signal> sentSignals;
    Topics topics;
    Rules rules;
    Instant now;
    /// When its count of snapshot rows last changed.
    std::optional<Instant> rowsMoved;
    bool notificationsCurrent = false;
    bool signalsRead = false;

    /// The oldest operation in this state, if any.
    const Operation* find(Operation::State state) const;
};

/// Says how far a running snapshot has come, if there is one.
void addSnapshotGlance(const SnapshotView& view, Glance& glance);
/// Adds the condition of each snapshot and signal rule that can be judged for this connector.
void judgeSnapshots(const SnapshotView& view, Update& update);

} // namespace hw::debezium
