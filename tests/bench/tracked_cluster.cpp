#include "tests/bench/tracked_cluster.h"

#include "models/text/json.h"
#include "tests/bench/fleet_replies.h"
#include "tests/bench/node_metrics.h"

namespace hw::bench {

Update TrackedCluster::poll(Instant time) {
    cockroach::Reading reading{cockroach::FeedList{.readAt = time}};
    const QJsonValue list = parseJson(changefeedJobs(m_size.feeds, m_size.labels, time)).value();
    for (const auto& job : list["jobs"].toArray())
        reading.feeds->jobs << cockroach::FeedJob::parse(job.toObject()).value();
    for (int node = 1; node <= m_size.nodes; ++node) {
        // Answers come a few milliseconds apart, so rates are not round numbers.
        const Instant answered = time + Duration(qRound(30 * noise(node, unixMs(time))));
        reading.scrapes.nodes.insert(
            QString::number(node),
            cockroach::Scrape::parse(changefeedMetrics(node, m_size.labels, time), answered).value());
    }
    return m_tracker.track(reading, time);
}

} // namespace hw::bench
