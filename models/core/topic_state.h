#pragma once

#include "models/core/clock.h"
#include "models/core/health.h"

#include <optional>

namespace hw {

/// A topic's record, under its name. Flows show it between the stages that write and read the topic.
struct TopicState {
    static constexpr auto kind = "topic";
    static constexpr int version = 1;

    qint64 partitions = 0;
    qint64 replicas = 0;
    qint64 offline = 0;
    qint64 underReplicated = 0;
    /// How long it keeps a record. Nothing if that is not known, or is for ever.
    std::optional<Duration> retention;
    /// Messages a second. It is known only for a topic that a watched pipeline reads or writes.
    std::optional<double> rate;
    /// How many watched groups read it.
    qint64 readers = 0;

    Health health() const {
        if (offline > 0)
            return Health::Critical;
        return underReplicated > 0 ? Health::Warning : Health::Ok;
    }

    bool operator==(const TopicState&) const = default;
    void fields(auto& field) {
        field("partitions", partitions)("replicas", replicas)("offline", offline);
        field("under_replicated", underReplicated)("retention", retention)("rate", rate)("readers", readers);
    }
};

} // namespace hw
