#pragma once

#include "models/core/clock.h"

#include <QList>

#include <optional>

namespace hw::kafka {

/// A consumer group's series.
inline constexpr auto lagMessagesSeries = "lag_messages";
inline constexpr auto lagSecondsSeries = "lag_seconds";

/// A consumer group's record, under its id.
struct Group {
    static constexpr auto kind = "kafka.group";
    static constexpr int version = 1;

    struct Partition {
        QString topic;
        int number = 0;
        std::optional<qint64> committed;
        qint64 lag = 0;
        std::optional<Instant> waitingSince;

        bool operator==(const Partition&) const = default;
        void fields(auto& field) {
            field("topic", topic)("number", number)("committed", committed)("lag", lag)("waiting", waitingSince);
        }
    };

    qint64 partitionCount = 0;
    /// Those on which it has messages waiting, the oldest first, and no more than a hundred.
    QList<Partition> behind;

    bool operator==(const Group&) const = default;
    void fields(auto& field) { field("partition_count", partitionCount)("behind", behind); }
};

} // namespace hw::kafka
