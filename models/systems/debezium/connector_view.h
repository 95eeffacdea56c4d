#pragma once

#include "models/systems/debezium/delivery.h"
#include "models/systems/debezium/dropped_records.h"
#include "models/systems/debezium/snapshot_rules.h"

namespace hw::debezium {

/// One connector at one poll, with all that its state and its rules go by.
struct ConnectorView {
    Sighting seen;
    Delivery delivery;
    LogAccount log;
    DroppedRecords dropped;
    SnapshotView snapshots;
    Rules rules;
    Instant now;
    /// Since when Connect has had it paused, or stopped, or without all its tasks running.
    Instant haltedSince;
    /// Why its snapshots cannot be told.
    QString blindness;
    /// Empty if it is not configured.
    QString connectUrl;
    bool connectRead = false;
    bool logRead = false;
    /// Highwater's own Kafka client got no answer.
    bool kafkaSilent = false;

    /// How long records may be seen to wait, or a database to be out of reach.
    Duration stallLimit() const { return rules.stalledAfter.value_or(2min); }
    /// How long what may be harmless may last: silence, lag, and a rebalance.
    Duration doubtLimit() const { return rules.stalledAfter.value_or(5min); }
    /// For a one-off check, which cannot wait for Connect's next commit. The records in the worker have stayed, or
    /// have piled up slowly, and what it last committed is old. In a burst they leap and fall.
    bool mayHoldRecordsBack() const {
        const bool isNoBurst = delivery.growthWhileUncommitted <= 500 && delivery.fallWhileUncommitted <= 10;
        return rules.oneOff && delivery.uncommittedSince && isNoBurst && seen.hasTaskCounts() && seen.metrics &&
               seen.metrics->queueUsed < 10 && seen.offsets &&
               now - seen.offsets->changeTime.value_or(now) > stallLimit();
    }
    bool connectUnread() const { return !connectRead && !connectUrl.isEmpty(); }
    /// "Connector shop", "Sink to-s3"
    QString subject() const { return (seen.connector.isSink() ? "Sink " : "Connector ") + seen.id; }
};

} // namespace hw::debezium
