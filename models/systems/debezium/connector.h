#pragma once

#include "models/systems/debezium/connect_status.h"
#include "models/systems/debezium/harvest.h"
#include "models/systems/debezium/snapshot_signal.h"
#include "models/systems/debezium/streaming_metrics.h"

/// The records of a Debezium source, besides its Operations.
namespace hw::debezium {

/// A connector's row, under its topic prefix, or a sink's, under its name.
struct Connector {
    static constexpr auto kind = "debezium.connector";
    static constexpr int version = 1;

    std::optional<ConnectStatus> status;
    std::optional<StreamingMetrics> metrics;
    Topics topics;
    QString connectUrl;

    bool operator==(const Connector&) const = default;
    void fields(auto& field) {
        field("status", status)("metrics", metrics)("topics", topics)("connect_url", connectUrl);
    }
};

/// What was read that belongs to no operation, under the empty key.
struct Intake {
    static constexpr auto kind = "debezium.intake";
    static constexpr int version = 1;

    QList<Signal> sentSignals;
    QList<Notification> otherNotifications;
    /// The latest of `unreadableCount`.
    QList<Unreadable> unreadable;
    qint64 unreadableCount = 0;

    bool operator==(const Intake&) const = default;
    void fields(auto& field) {
        field("signals", sentSignals)("others", otherNotifications)("unreadable", unreadable)("unreadable_count",
                                                                                              unreadableCount);
    }
};

} // namespace hw::debezium
