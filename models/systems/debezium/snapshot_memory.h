#pragma once

#include "models/systems/debezium/shortfall.h"

namespace hw::debezium {

/// What a source remembers of its snapshots from one run of Highwater to the next.
struct SnapshotMemory {
    QList<Notification> notifications;
    QList<Signal> sentSignals;
    /// By connector.
    QMap<QString, QList<Shortfall>> shortfalls;

    /// The bytes of several memories, joined end to end, are those of one that has all their contents.
    QByteArray toBytes() const;
    /// Whatever is damaged is left out.
    static SnapshotMemory fromBytes(const QByteArray& bytes);
};

} // namespace hw::debezium
