#pragma once

#include "models/clients/prometheus/prometheus_reader.h"
#include "models/systems/debezium/jmx_channel.h"

namespace hw::debezium {

/// The workers' beans as Prometheus last had them.
struct ScrapedWorkers {
    /// By instance.
    QMap<QString, Result<JmxReading>> workers;
    QStringList problems;
    /// When the oldest of the scrapes began, by this workstation's clock.
    std::optional<Instant> asOf;
    /// It is what was given the last time.
    bool isRepeat = false;
};

/// Reads every worker that a selector matches. Counters that have not been scraped again must not seem to stand
/// still, so it gives new figures only once it has them from every worker.
class PrometheusWorkers {
public:
    PrometheusWorkers(HttpClient& http, const prometheus::Settings& settings, const Clock& clock);

    QCoro::Task<Result<ScrapedWorkers>> read();
    prometheus::Api& api() { return m_reader.api(); }

private:
    prometheus::Reader m_reader;
    ScrapedWorkers m_last;
    /// By instance, the time of its scrape in `m_last`.
    QMap<QString, Instant> m_times;
};

} // namespace hw::debezium
