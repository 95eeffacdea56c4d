#pragma once

#include "models/clients/jolokia/jolokia.h"
#include "models/systems/kafka/cluster_poller.h"
#include "models/systems/kafka/prometheus_brokers.h"

namespace hw::kafka {

/// Reads every broker of a source side by side, each with one request, so that one that hangs costs the others
/// nothing; or else all of them through Prometheus. Beside that it reads the cluster, if the source has a `kafka`
/// block.
class Poller {
public:
    static Result<std::unique_ptr<Poller>> fromConfig(const WatchContext& context, HttpClient& http,
                                                      const ClusterConnector& connector);

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);
    QCoro::Task<> leave();
    prometheus::Reader* prometheus() { return m_prometheus ? &m_prometheus->reader() : nullptr; }
    Reading readingOf(const prometheus::Round& round) const { return m_prometheus->readingOf(round); }

private:
    struct Broker {
        QString name;
        std::optional<qint64> cleanerThreads;
        bool throughJolokia = false;
        std::unique_ptr<Session> session;
    };

    static Result<Broker> readBroker(const QJsonObject& entry, const WatchContext& context, HttpClient& http);
    QCoro::Task<Result<Reading>> readMetrics();
    static QCoro::Task<> readOne(const Broker* broker, BrokerReading* into);

    std::vector<Broker> m_brokers;
    std::unique_ptr<PrometheusBrokers> m_prometheus;
    std::unique_ptr<ClusterPoller> m_cluster;
};

/// The dialog's field for `brokers`: "1=http://…/jolokia, 2=http://…/metrics".
Field brokersField();

} // namespace hw::kafka
