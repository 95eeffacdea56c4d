#pragma once

#include "models/clients/prometheus/prometheus_reader.h"
#include "models/source/system.h"
#include "models/systems/kafka/broker_reading.h"

namespace hw::kafka {

/// Reads the brokers that Prometheus knows of. An entry in `brokers` only names one, and says that it is expected.
class PrometheusBrokers {
public:
    static Result<std::unique_ptr<PrometheusBrokers>>
    fromConfig(const WatchContext& context, const prometheus::Settings& settings, HttpClient& http);

    PrometheusBrokers(HttpClient& http, const prometheus::Settings& settings, const QString& nameLabel,
                      const Clock& clock)
        : m_reader(http, settings, {BrokerMetrics::exporterNames(), nameLabel, "broker"}, clock) {}

    QCoro::Task<Result<Reading>> read();
    Reading readingOf(const prometheus::Round& round) const;
    prometheus::Reader& reader() { return m_reader; }

private:
    struct Listed {
        QString name;
        /// "host:port" of its exporter, or the host of its Jolokia agent; empty if the entry has no address.
        QString server;
        std::optional<qint64> cleanerThreads;

        bool is(const prometheus::Member& member) const;
    };

    static Result<Listed> listed(const QJsonObject& entry, std::optional<qint64> cleanerThreads);

    prometheus::Reader m_reader;
    QList<Listed> m_listed;
    std::optional<qint64> m_cleanerThreads;
};

} // namespace hw::kafka
