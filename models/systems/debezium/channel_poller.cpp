#include "models/systems/debezium/channel_poller.h"

#include "models/clients/http/lanes.h"
#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/systems/debezium/key_names.h"
#include "models/systems/debezium/worker_keys.h"
#include "models/text/address.h"
#include "models/text/redaction.h"

namespace hw::debezium {
namespace {

void gather(Harvest harvest, Notification::Channel channel, const QString& name, Reading& reading) {
    reading.harvest.addChannel(std::move(harvest), channel);
    reading.channels << name;
}

/// `server` names it for a person: "Kafka Connect at connect-0:8083".
UnreadPart unreadServer(const QString& id, const QString& server, const Failure& failure, const QString& hides) {
    UnreadPart part{.id = id, .cause = failure.message, .hides = hides};
    if (failure.kind == Failure::Kind::Unreachable) {
        part.summary = server + " is not answering";
        part.nextStep = "Check that " + server + " is running and can be reached.";
    } else if (failure.kind == Failure::Kind::Refused || failure.kind == Failure::Kind::Forbidden) {
        part.summary = server + " refuses Highwater's login";
        part.nextStep = "Correct the source's login for " + server + ", or that login's rights.";
    } else {
        part.summary = server + " cannot be read";
        part.nextStep = failure.kind == Failure::Kind::Waiting ? "Unlock this machine's keychain."
                                                               : "Check the source's settings for " + server + ".";
    }
    return part;
}

constexpr auto hidesTasks = "The lag, queues and dropped records of that worker's tasks are not known.";

void addBeans(const JmxReading& worker, JmxReading& all) {
    all.debeziumBeans << worker.debeziumBeans;
    all.connectBeans << worker.connectBeans;
    all.isExported = all.isExported || worker.isExported;
}

constexpr auto hidesSnapshots = "Snapshots are not known, unless another channel reports them.";

/// A connector that has failed is judged without its offsets, and Connect often cannot give them.
void addUnreadOffsets(const QString& server, Reading& reading) {
    for (const ConnectStatus& connector : std::as_const(*reading.connect)) {
        const auto failure = reading.offsets.failures.constFind(connector.name);
        if (failure == reading.offsets.failures.cend() || !connector.tasksRun())
            continue;
        const bool denied = failure->kind == Failure::Kind::Forbidden;
        reading.unread << UnreadPart{
            .id = "offsets",
            .summary = server + " does not give the connectors' offsets",
            .cause = failure->message,
            .hides = "Only JMX can show whether the connectors deliver.",
            .nextStep = denied ? "Let the source's login read /connectors/NAME/offsets."
                               : "Check that the worker can reach Kafka, where it keeps the offsets."};
        return;
    }
}

QString causesOf(const QList<UnreadPart>& parts) {
    QStringList causes;
    for (const UnreadPart& part : parts)
        causes << part.cause;
    causes.removeDuplicates();
    return causes.join("; ");
}

} // namespace

Result<std::unique_ptr<Poller>> Poller::fromConfig(const WatchContext& context, HttpClient& http,
                                                   const OpenTopic& open) {
    const SourceConfig& source = context.source;
    auto poller = std::make_unique<Poller>();
    poller->m_clock = context.clock;
    poller->m_oneOff = source.rules.oneOff;
    if (source.keys.contains(key::kafka)) {
        const auto kafka = readKafkaSettings(source, context.secrets);
        if (!kafka)
            return fail(kafka.error());
        constexpr int mostSignals = 1000;
        poller->m_topic = kafka->notifications.topic;
        poller->m_topics = {kafka->connection.bootstrap, kafka->signalTopic};
        if (!poller->m_topic.isEmpty())
            poller->m_sink = open(http, kafka->connection, kafka->notifications);
        if (!kafka->signalTopic.isEmpty())
            poller->m_signals = open(http, kafka->connection,
                                     TopicSelection{.topic = kafka->signalTopic, .recordLimit = mostSignals});
    }
    const auto workers = readWorkers(source, context.secrets);
    if (!workers)
        return fail(workers.error());
    for (const JmxAgent& worker : *workers)
        poller->m_workers.push_back(std::make_unique<JmxChannel>(http, worker));
    const auto prometheus = hw::readPrometheus(context);
    if (!prometheus)
        return fail(prometheus.error());
    if (*prometheus && !workers->isEmpty())
        return invalid("give either prometheus or the workers' own addresses, or each worker would count twice");
    if (*prometheus)
        poller->m_prometheus = std::make_unique<PrometheusWorkers>(http, **prometheus, *context.clock);
    if (source.keys.contains(key::connectUrl)) {
        const auto connection = readConnection(source.keys, key::connectUrl, source, context.secrets);
        if (!connection)
            return fail(connection.error());
        poller->m_connect = std::make_unique<Session>(http, *connection);
    }
    if (const QString path = source.path(source.keys[key::logFile]); !path.isEmpty()) {
        // One read may go through 64 MB.
        const Duration patience = 3 * readLimits(source).value_or(HttpLimits()).deadline;
        poller->m_log = std::make_unique<LogChannel>(http, path, patience);
    }
    if (!poller->m_sink && poller->m_workers.empty() && !poller->m_prometheus && !poller->m_log &&
        !poller->m_connect)
        return invalid(
            "give at least one of kafka, jolokia_url, metrics_url, prometheus, log_file and connect_url");
    return poller;
}

void Poller::handle(const Request& request) {
    if (request.kind != Request::Kind::Refresh)
        return;
    for (TopicRecords* reader : {m_sink.get(), m_signals.get()}) {
        if (reader)
            reader->retryRefusedPassword();
    }
    if (m_connect)
        m_connect->retryRefusedPassword();
    for (const auto& worker : m_workers)
        worker->session().retryRefusedPassword();
    if (m_prometheus)
        m_prometheus->api().retryRefusedPassword();
}

QCoro::Task<> Poller::readSink(Reading* reading) {
    const auto batch = co_await m_sink->read();
    if (!batch) {
        reading->kafkaSilent = batch.error().kind == Failure::Kind::Unreachable;
        reading->unread << unreadServer("kafka", "Kafka at " + m_topics.bootstrap, batch.error(), hidesSnapshots);
        if (reading->kafkaSilent)
            reading->unread.last().server = serversIn(m_topics.bootstrap).value(0);
        co_return;
    }
    gather(harvestRecords(batch->records), Notification::Sink, "sink topic " + m_topic, *reading);
    reading->notificationsCurrent = reading->notificationsCurrent || batch->caughtUp;
    if (batch->caughtUp)
        co_return;
    UnreadPart rest{.id = "topic",
                    .summary = "The topic " + m_topic + " has not been read to its end",
                    .cause = "the topic is still being read",
                    .hides = hidesSnapshots,
                    .nextStep = "Wait, or lower kafka.record_limit."};
    if (batch->stoppedAtLimit) {
        rest.cause = "the topic has more records than record_limit, and the later ones are not read";
        rest.nextStep = "Raise kafka.record_limit, or remove kafka.start.";
    }
    reading->unread << rest;
}

QCoro::Task<> Poller::readRestApi(Reading* reading) {
    const QString server = "Kafka Connect at " + serverOf(m_connect->connection().url);
    reading->connectUrl = m_connect->connection().url.toString(QUrl::FullyEncoded);
    const auto connectors = co_await readConnect(m_connect.get());
    if (!connectors) {
        reading->unread << unreadServer("connect", server, connectors.error(),
                                        "The connectors' states and offsets are not known.");
        co_return;
    }
    reading->connect = *connectors;
    reading->offsets = co_await m_offsets.read(m_connect.get(), *connectors, m_clock->now(), m_oneOff);
    addUnreadOffsets(server, *reading);
    co_await m_connectTopics.read(m_connect.get(), *connectors, m_clock->now());
}

QCoro::Task<> Poller::readWorker(JmxChannel* worker, JmxReading* all, Reading* reading) {
    const auto jmx = co_await worker->read();
    if (!jmx) {
        const QString server = serverOf(worker->session().connection().url);
        const QString agent = worker->isExporter() ? "JMX exporter at " : "Jolokia at ";
        reading->unreadWorkers << unreadServer("jolokia " + server, agent + server, jmx.error(), hidesTasks);
        co_return;
    }
    addBeans(*jmx, *all);
    if (jmx->hasNotificationBean) {
        gather(jmx->harvest, Notification::Jmx, "JMX", *reading);
        all->hasNotificationBean = true;
    }
}

QCoro::Task<> Poller::readPrometheus(JmxReading* all, Reading* reading) {
    const Result<ScrapedWorkers> scraped = co_await m_prometheus->read();
    reading->workerCount = scraped ? scraped->workers.size() : 1;
    if (!scraped) {
        reading->unreadWorkers << unreadServer("prometheus", m_prometheus->api().title(), scraped.error(),
                                               "The connectors' lag, queues and dropped records are not known.");
        co_return;
    }
    for (auto worker = scraped->workers.begin(); worker != scraped->workers.end(); ++worker) {
        if (*worker)
            addBeans(**worker, *all);
        else
            reading->unreadWorkers << UnreadPart{
                .id = "jolokia " + worker.key(),
                .summary = "Prometheus has no figures of the worker " + excerpt(worker.key()),
                .cause = worker->error().message,
                .hides = hidesTasks,
                .nextStep = "Check that this worker is running, and that Prometheus scrapes it."};
    }
    if (!scraped->problems.isEmpty())
        reading->unread << UnreadPart{.id = "prometheus",
                                      .summary = "The workers' figures in Prometheus may be incomplete",
                                      .cause = scraped->problems.first(),
                                      .hides = "A task's lag, queue or dropped records may be missed.",
                                      .nextStep = "Check the source's prometheus.selector, and Prometheus itself."};
    reading->metricsRepeat = scraped->isRepeat;
    if (scraped->asOf)
        reading->began = std::min(*scraped->asOf, m_clock->now());
}

QCoro::Task<> Poller::readJmx(Reading* reading) {
    constexpr int lanes = 8;
    JmxReading all;
    const std::function<QCoro::Task<>(qsizetype)> readOne = [this, &all, reading](qsizetype at) {
        return readWorker(m_workers.at(static_cast<size_t>(at)).get(), &all, reading);
    };
    reading->workerCount = std::ssize(m_workers);
    co_await forEachInLanes(reading->workerCount, lanes, readOne);
    if (m_prometheus)
        co_await readPrometheus(&all, reading);
    std::ranges::sort(reading->unreadWorkers, {}, &UnreadPart::id);
    if (reading->unreadWorkers.size() == reading->workerCount)
        co_return;
    m_sawExportedBeans = m_sawExportedBeans || (all.isExported && !all.debeziumBeans.isEmpty());
    reading->jmxIsExported = all.isExported;
    reading->beansMayBeHidden = all.isExported && !m_sawExportedBeans;
    // The exporter reads its beans in any order, and so can miss a record on its way from the queue to Connect.
    // Such a record is young.
    if (all.isExported && reading->began)
        *reading->began -= 2s;
    reading->channels.removeDuplicates();
    reading->metrics = streamingMetricsIn(all.debeziumBeans);
    reading->workers = workerMetricsIn(all.connectBeans);
    reading->notificationsCurrent = all.hasNotificationBean && reading->unreadWorkers.isEmpty();
}

QCoro::Task<> Poller::readLog(Reading* reading) {
    auto piece = co_await m_log->read();
    if (piece)
        gather(std::move(piece->harvest), Notification::Log, "log", *reading);
    if (piece && piece->clues) {
        reading->notificationsCurrent = true;
        reading->log = piece->clues;
        co_return;
    }
    UnreadPart part{.id = "log",
                    .summary = "The worker's log " + m_log->path() + " has not been read to its end",
                    .cause = "the log is still being read",
                    .hides = hidesSnapshots,
                    .nextStep = "Wait, or rotate the log."};
    if (!piece) {
        part.summary = "The worker's log " + m_log->path() + " cannot be read";
        part.cause = piece.error().message;
        part.nextStep = piece.error().kind == Failure::Kind::Storage
                            ? "Check the disk or the mount that holds the log."
                            : "Check the source's log_file, and that Highwater's user may read that file.";
    }
    reading->unread << part;
}

QCoro::Task<> Poller::readSignals(Reading* reading) {
    const auto batch = co_await m_signals->read();
    if (!batch) {
        reading->kafkaSilent = batch.error().kind == Failure::Kind::Unreachable;
        reading->unread << unreadServer("signals", "The signal topic of Kafka at " + m_topics.bootstrap,
                                        batch.error(),
                                        "Highwater cannot notice a signal that a connector ignores.");
        co_return;
    }
    for (const KafkaRecord& record : batch->records) {
        auto signal = Signal::parse(record.key, record.value, record.time.value_or(m_clock->now()));
        if (signal && record.partition != 0 && signal->flaw.isEmpty())
            signal->flaw =
                QString("it went to partition %1, and Debezium reads only partition 0").arg(record.partition);
        if (signal)
            reading->newSignals << *signal;
    }
    reading->signalsRead = true;
}

QCoro::Task<Result<Reading>> Poller::read() {
    Reading reading;
    reading.topics = m_topics;
    reading.readsTopicOrLog = m_sink || m_log;
    if (m_connect)
        co_await readRestApi(&reading);
    reading.connectTopics = m_connectTopics.last();
    reading.began = m_clock->now();
    if (!m_workers.empty() || m_prometheus)
        co_await readJmx(&reading);
    if (m_log)
        co_await readLog(&reading);
    if (m_sink)
        co_await readSink(&reading);
    const bool anythingRead = !reading.channels.isEmpty() || reading.connect || reading.metrics;
    // Signals are read only when they will be passed on, and not at the cost of a second timeout.
    if (m_signals && anythingRead && !reading.kafkaSilent)
        co_await readSignals(&reading);

    const QString causes = causesOf(reading.unread + reading.unreadWorkers);
    reading.nothingRead = !anythingRead;
    if (reading.nothingRead)
        reading.blindness = causes;
    else if (reading.readsTopicOrLog && !reading.notificationsCurrent)
        reading.blindness = "its notifications are not up to date: " + causes;
    co_return reading;
}

} // namespace hw::debezium
