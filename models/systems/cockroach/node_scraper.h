#pragma once

#include "models/systems/cockroach/cluster_session.h"
#include "models/systems/cockroach/scrape.h"

namespace hw::cockroach {

struct Scrapes {
    /// By node id.
    QMap<QString, Scrape> nodes;
    /// Why a node gave no metrics, by "node 3" or its address.
    QMap<QString, QString> missing;
    /// Other reasons why the nodes here may not be all of them.
    QStringList problems;
    /// These two come from Prometheus or an export: each node's scrape before, and when the oldest of `nodes` was
    /// made, by this workstation's clock.
    QMap<QString, Scrape> earlier;
    std::optional<Instant> asOf;
    /// What the metrics came through, if not straight from the nodes.
    QString through;
    /// Set if the source's settings give no way to find the other nodes.
    QString blindSpot;

    /// Every total may lack a node.
    bool partial() const { return !missing.isEmpty() || !problems.isEmpty() || !blindSpot.isEmpty(); }
    /// `problems` and `missing`, in words.
    QStringList failures() const;
};

/// Scrapes every node: those that the source lists, or else those that the cluster reports. The latter are reached
/// through the source's own address, which also works behind a load balancer.
class NodeScraper {
public:
    NodeScraper(ClusterSession& session, HttpClient& http, QList<QUrl> listed, QString cluster, const Clock& clock)
        : m_session(session),
          m_http(http),
          m_listed(std::move(listed)),
          m_cluster(std::move(cluster)),
          m_clock(clock) {}

    QCoro::Task<Scrapes> read();

private:
    QCoro::Task<Result<QStringList>> discover();
    QCoro::Task<> scrape(QUrl url, QString expectedId, Scrapes* into);

    ClusterSession& m_session;
    HttpClient& m_http;
    QList<QUrl> m_listed;
    QString m_cluster;
    const Clock& m_clock;
    QStringList m_nodeIds;
    std::optional<Instant> m_discovered;
};

} // namespace hw::cockroach
