#pragma once

#include "models/systems/cockroach/feed_job.h"

#include <QHash>

namespace hw::cockroach {

/// The jobs that one poll listed, and the limits that were read with them.
struct FeedList {
    QList<FeedJob> jobs;
    Instant readAt;
    bool throughSql = false;
    /// Why some jobs may be missing.
    QString problem;
    /// `gc.ttlseconds` by full table name, and the cluster's limit on a protected timestamp's age, where readable.
    QHash<QString, Duration> ttls;
    std::optional<Duration> protectionLimit;
    /// The `gc.ttlseconds` of a table that sets none, which needs no privilege to read.
    std::optional<Duration> defaultTtl;
    /// The version is older than 23.2, so a pause ends a job's protection unless the job asks to keep it.
    bool pauseEndsProtection = false;
    /// Set if the login gives no way to read those limits.
    QString blindSpot;
};

} // namespace hw::cockroach
