#pragma once

#include "models/core/update.h"
#include "models/systems/cockroach/feed_job.h"

namespace hw::cockroach {

/// What a feed is called, and what it writes to. These hardly ever change, so they are kept from poll to poll.
struct FeedNames {
    QString own;
    QList<Endpoint> topics;
    QStringList brokers;

    static FeedNames of(const FeedJob& job);
    /// Whether `of` is sure to give the same for both.
    static bool areAlike(const FeedJob& one, const FeedJob& other);
};

} // namespace hw::cockroach
