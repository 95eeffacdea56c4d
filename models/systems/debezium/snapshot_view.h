#pragma once

#include "models/core/rules.h"
#include "models/systems/debezium/shortfall.h"

namespace hw::debezium {

/// One connector's snapshots and signals at one poll, with all that their rules go by.
struct SnapshotView {
    QString name;
    /// Oldest first.
    QList<Operation> operations;
    QList<Shortfall> shortfalls;
    /// Its own, and those whose key is no connector's.
    QList<Signal> sentSignals;
    Topics topics;
    Rules rules;
    Instant now;
    Instant watchingSince;
    /// When its count of snapshot rows last changed.
    std::optional<Instant> rowsMoved;
    bool notificationsCurrent = false;
    /// The newest record of every notification channel is unreadable, so anything may have happened since.
    bool newestUnreadable = false;
    bool signalsRead = false;
    /// Kafka Connect shows that all its tasks run, and that it does not read signals from Kafka.
    bool tasksRunning = false;
    bool deafToKafka = false;

    /// The oldest operation in this state, if any.
    const Operation* find(Operation::State state) const {
        const auto found = std::ranges::find(operations, state, &Operation::state);
        return found == operations.end() ? nullptr : &*found;
    }
};

} // namespace hw::debezium
