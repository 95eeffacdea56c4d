#pragma once

#include "models/core/update.h"

#include <QSet>

namespace hw {

/// Asks for the findings and events that were alive within a range.
struct Recall {
    enum class Order : std::uint8_t { OldestFirst, NewestFirst };

    TimeRange range;
    Order order = Order::OldestFirst;
    /// The keys of those that are not wanted.
    QSet<QString> known;
};

/// The answer: as many as may be held at once.
struct Recalled {
    QList<Finding> findings;
    QList<Event> events;
    /// The time of the first that there was no room for.
    std::optional<Instant> stoppedAt;
};

} // namespace hw
