#pragma once

#include "models/systems/debezium/committed_offsets.h"
#include "models/systems/debezium/connect_topics.h"
#include "models/systems/debezium/jmx_channel.h"
#include "models/systems/debezium/kafka_keys.h"
#include "models/systems/debezium/log_channel.h"
#include "models/systems/debezium/prometheus_workers.h"
#include "models/systems/debezium/snapshot_signal.h"
#include "models/systems/debezium/worker_metrics.h"

#include <vector>

namespace hw::debezium {

/// What one poll of a Debezium source learned.
struct Reading {
    /// New since the last poll, from every channel.
    Harvest harvest;
    QList<Signal> newSignals;
    /// Nothing if it is not configured or could not be read.
    std::optional<ConnectStatuses> connect;
    std::optional<QMap<QString, StreamingMetrics>> metrics;
    Topics topics;

    /// The channels that were read, such as "sink topic cdc-notifications".
    QStringList channels;
    QList<UnreadPart> unread;
    /// Why the connectors' snapshots cannot be told, or with `nothingRead` why nothing can.
    QString blindness;
    /// Some channel has been read to its end, so the absence of a notification means something.
    bool notificationsCurrent = false;
    bool signalsRead = false;

    OffsetsReading offsets;
    WorkerMetrics workers;
    /// Nothing if the log is not configured or could not be read.
    std::optional<LogClues> log;
    /// Empty if it is not configured.
    QString connectUrl;
    /// How many workers' JMX there is a way to read, and those that could not be read.
    qsizetype workerCount = 0;
    QList<UnreadPart> unreadWorkers;
    /// Some worker's JMX comes from the exporter. If its rules have never let a bean of Debezium's through, then
    /// one that is missing means nothing.
    bool jmxIsExported = false;
    bool beansMayBeHidden = false;
    /// The workers' figures are those of the last poll, since Prometheus has no newer.
    bool metricsRepeat = false;
    /// Highwater's own Kafka client got no answer.
    bool kafkaSilent = false;
    /// A channel that can carry notifications is configured, other than JMX.
    bool readsTopicOrLog = false;
    bool nothingRead = false;

    /// From before the workers were read.
    std::optional<Instant> began;
    ConnectTopics connectTopics;
};

/// Reads whichever of a source's channels are configured. One that fails leaves the others readable.
class Poller {
public:
    static Result<std::unique_ptr<Poller>> fromConfig(const WatchContext& context, HttpClient& http,
                                                      const OpenTopic& open);

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);

private:
    QCoro::Task<> readSink(Reading* reading);
    QCoro::Task<> readRestApi(Reading* reading);
    QCoro::Task<> readJmx(Reading* reading);
    QCoro::Task<> readWorker(JmxChannel* worker, JmxReading* all, Reading* reading);
    QCoro::Task<> readPrometheus(JmxReading* all, Reading* reading);
    QCoro::Task<> readSignals(Reading* reading);
    QCoro::Task<> readLog(Reading* reading);

    const Clock* m_clock = nullptr;
    Topics m_topics;
    QString m_topic;
    std::unique_ptr<TopicRecords> m_sink;
    std::unique_ptr<TopicRecords> m_signals;
    std::vector<std::unique_ptr<JmxChannel>> m_workers;
    std::unique_ptr<PrometheusWorkers> m_prometheus;
    bool m_sawExportedBeans = false;
    std::unique_ptr<LogChannel> m_log;
    std::unique_ptr<Session> m_connect;
    OffsetsReader m_offsets;
    TopicsReader m_connectTopics;
    bool m_oneOff = false;
};

} // namespace hw::debezium
