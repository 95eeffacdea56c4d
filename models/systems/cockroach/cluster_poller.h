#pragma once

#include "models/clients/prometheus/prometheus_reader.h"
#include "models/core/update.h"
#include "models/systems/cockroach/job_reader.h"
#include "models/systems/cockroach/node_scraper.h"

namespace hw::cockroach {

/// What one poll of a cluster learned. At least one of its jobs and its metrics could be read.
struct Reading {
    Result<FeedList> feeds;
    Scrapes scrapes;
    /// The server's clock less this workstation's.
    Duration skew{};
    /// Without an address for the cluster, its jobs are not asked for.
    bool hasUrl = true;
};

/// Reads the jobs from the cluster, and the metrics from its nodes or else from Prometheus.
class Poller {
public:
    /// With `prometheus`, the connection may have no address.
    Poller(HttpClient& http, const Connection& connection, QList<QUrl> nodes,
           const std::optional<prometheus::Settings>& prometheus, const Clock& clock);

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);
    ClusterSession& session() { return m_session; }
    prometheus::Reader* prometheus() { return m_prometheus ? &*m_prometheus : nullptr; }
    static Reading readingOf(const prometheus::Round& round);

private:
    /// The cluster did not answer, and is left alone for a while.
    struct Silence {
        TimeRange during;
        Failure cause;
    };

    QCoro::Task<Result<FeedList>> readJobs();

    ClusterSession m_session;
    JobReader m_jobs;
    NodeScraper m_scraper;
    std::optional<prometheus::Reader> m_prometheus;
    std::optional<Silence> m_silence;
    const Clock& m_clock;
};

} // namespace hw::cockroach
