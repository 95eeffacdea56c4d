#pragma once

#include "models/systems/cockroach/cluster_poller.h"
#include "models/systems/cockroach/feed_progress.h"
#include "models/systems/cockroach/figures.h"

/// What could and could not be seen of a cluster.
namespace hw::cockroach {

/// What the metrics count that the list lacks, such as "2 paused changefeeds"; empty if the two agree. A user
/// without VIEWJOB gets a shorter list rather than an error.
QString hiddenJobs(const Reading& reading, const Figures& figures, const QHash<QString, FeedProgress>& known);

/// Adds the parts that were not read and the blind spots. `unknownRows` are unknown for want of their jobs.
void describeSight(const Reading& reading, const QString& hidden, const QStringList& unknownRows, Update& update);

/// A few words on how the cluster is being read.
QString clusterRemark(const Reading& reading);

} // namespace hw::cockroach
