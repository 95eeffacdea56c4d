#pragma once

#include "models/clients/prometheus/prometheus_reader.h"
#include "models/core/update.h"
#include "models/systems/cockroach/cloud_export.h"
#include "models/systems/cockroach/cluster_keys.h"
#include "models/systems/cockroach/job_reader.h"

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

/// Reads the jobs from the cluster, and the metrics from its nodes, from Prometheus or from Cloud's export.
class Poller {
public:
    /// `sqlPort` is null if the settings have none.
    Poller(HttpClient& http, const Settings& settings, std::unique_ptr<SqlRowClient> sqlPort, const Clock& clock);

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);
    ClusterSession& session() { return m_session; }
    prometheus::Reader* prometheus() { return m_prometheus ? &*m_prometheus : nullptr; }
    Reading readingOf(const prometheus::Round& round) const;

private:
    /// The cluster did not answer, and is left alone for a while.
    struct Silence {
        TimeRange during;
        Failure cause;
    };

    QCoro::Task<Result<FeedList>> readJobs();
    bool hasConsole() const { return !m_session.connection().url.isEmpty(); }

    ClusterSession m_session;
    std::unique_ptr<SqlRowClient> m_sqlPort;
    QString m_cluster;
    JobReader m_jobs;
    NodeScraper m_scraper;
    CloudExport m_export;
    std::optional<prometheus::Reader> m_prometheus;
    std::optional<Silence> m_silence;
    const Clock& m_clock;
};

} // namespace hw::cockroach
