#include "models/clients/kafka/topic_reader.h"

#include "models/core/blocking_call.h"
#include "models/core/logging.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QElapsedTimer>

#include <librdkafka/rdkafka.h>

namespace hw {

/// Owns librdkafka's handles. It uses the per-partition consumer, the only one that works without a group id.
class TopicReader::Client {
public:
    Client() = default;
    Q_DISABLE_COPY_MOVE(Client)

    ~Client() {
        for (const int partition : std::as_const(consuming))
            rd_kafka_consume_stop(topic, partition);
        if (queue)
            rd_kafka_queue_destroy(queue);
        if (topic)
            rd_kafka_topic_destroy(topic);
    }

    Result<void> open(const KafkaConnection& connection, const QString& password, const QString& topicName) {
        const QMap<QString, QString> own{{"enable.partition.eof", "true"},
                                         {"auto.offset.reset", "earliest"},
                                         {"fetch.wait.max.ms", "100"},
                                         {"queued.max.messages.kbytes", "16384"}};
        if (auto opened = handle.open(connection, password, own); !opened)
            return opened;
        topic = rd_kafka_topic_new(handle.get(), qUtf8Printable(topicName), nullptr);
        if (!topic)
            return invalid(QString("\"%1\" is not a valid topic name").arg(topicName));
        queue = rd_kafka_queue_new(handle.get());
        return {};
    }

    /// `time` is in milliseconds, or stands for the partition's beginning or end. Negative if no record is that
    /// late. librdkafka's own query for the two ends ignores its time limit before version 2.3.
    Result<qint64> offsetAt(int partition, qint64 time, int milliseconds) const {
        const std::unique_ptr<rd_kafka_topic_partition_list_t, decltype(&rd_kafka_topic_partition_list_destroy)>
            query(rd_kafka_topic_partition_list_new(1), &rd_kafka_topic_partition_list_destroy);
        rd_kafka_topic_partition_list_add(query.get(), rd_kafka_topic_name(topic), partition)->offset = time;
        if (const auto code = rd_kafka_offsets_for_times(handle.get(), query.get(), milliseconds))
            return fail(handle.explain(code));
        const rd_kafka_topic_partition_t& answer = *query->elems;
        // An answer that did not come leaves the question in its place.
        if (answer.err || (time < 0 && answer.offset < 0))
            return fail(handle.explain(answer.err ? answer.err : RD_KAFKA_RESP_ERR__TIMED_OUT));
        return answer.offset;
    }

    KafkaHandle handle;
    rd_kafka_topic_t* topic = nullptr;
    rd_kafka_queue_t* queue = nullptr;
    QList<int> consuming;
};

TopicReader::TopicReader(HttpClient& waits, KafkaConnection connection, TopicSelection selection)
    : m_waits(waits),
      m_connection(std::move(connection)),
      m_selection(std::move(selection)),
      m_gate(waits, m_connection.password, m_connection.issuer) {}

TopicReader::~TopicReader() = default;

QCoro::Task<Result<void>> TopicReader::connect() {
    const Result<QString> password = co_await m_gate.pass(m_connection.deadline);
    if (!password)
        co_return fail(password.error());
    if (m_client && m_password == *password)
        co_return Result<void>();

    m_password = *password;
    for (Partition& partition : m_partitions)
        partition.started = false;
    m_client = std::make_unique<Client>();
    auto opened = m_client->open(m_connection, m_password, m_selection.topic);
    if (!opened)
        m_client.reset();
    co_return opened;
}

Result<void> TopicReader::locateEnds(Duration timeout) {
    const int milliseconds = static_cast<int>(timeout.count());
    const rd_kafka_metadata_t* answer = nullptr;
    if (const auto code = rd_kafka_metadata(m_client->handle.get(), 0, m_client->topic, &answer, milliseconds))
        return fail(m_client->handle.explain(code));
    const std::unique_ptr<const rd_kafka_metadata_t, decltype(&rd_kafka_metadata_destroy)> metadata(
        answer, &rd_kafka_metadata_destroy);
    if (metadata->topic_cnt != 1 || metadata->topics->err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
        m_partitions.clear();
        return fail(Failure::Kind::NotFound,
                    QString("Kafka at %1 has no topic \"%2\". Highwater never creates one: "
                            "check the name, and that something has been written to it")
                        .arg(m_connection.bootstrap, m_selection.topic));
    }
    const rd_kafka_metadata_topic_t& topic = *metadata->topics;
    if (topic.err)
        return badReply(
            QString("the topic \"%1\" cannot be read: %2").arg(m_selection.topic, rd_kafka_err2str(topic.err)));

    QList<int> ids = m_selection.partitions;
    for (int id = 0; m_selection.partitions.isEmpty() && id < topic.partition_cnt; ++id)
        ids << id;
    for (const int id : std::as_const(ids)) {
        if (id >= topic.partition_cnt)
            return invalid(QString("the topic \"%1\" has no partition %2").arg(m_selection.topic).arg(id));
        if (auto located = locateEnd(id, ids.size(), milliseconds); !located)
            return located;
    }
    return {};
}

Result<void> TopicReader::locateEnd(int id, qsizetype partitionCount, int milliseconds) {
    const Result<qint64> low = m_client->offsetAt(id, RD_KAFKA_OFFSET_BEGINNING, milliseconds);
    if (!low)
        return fail(low.error());
    const Result<qint64> end = m_client->offsetAt(id, RD_KAFKA_OFFSET_END, milliseconds);
    if (!end)
        return fail(end.error());
    const qint64 high = *end;

    // An end before our place means that the topic was recreated or truncated.
    if (!m_partitions.contains(id) || m_partitions[id].next > high) {
        qint64 start =
            m_selection.startOffset.value_or(high - std::max<qint64>(1, m_selection.recordLimit / partitionCount));
        if (m_selection.startTime) {
            const Result<qint64> first = m_client->offsetAt(id, unixMs(*m_selection.startTime), milliseconds);
            if (!first)
                return fail(first.error());
            start = *first < 0 ? high : *first;
        }
        m_partitions[id] = {.next = std::min<qint64>(start, high)};
    }
    Partition& partition = m_partitions[id];
    partition.end = high;
    partition.next = std::max<qint64>(partition.next, *low);
    if (!std::exchange(partition.started, true)) {
        if (m_client->consuming.removeOne(id))
            rd_kafka_consume_stop(m_client->topic, id);
        rd_kafka_consume_start_queue(m_client->topic, id, partition.next, m_client->queue);
        m_client->consuming << id;
    }
    return {};
}

bool TopicReader::caughtUp() const {
    return std::ranges::all_of(m_partitions, [](const Partition& each) { return each.next >= each.end; });
}

QCoro::Task<Result<KafkaBatch>> TopicReader::read() {
    QElapsedTimer taken;
    taken.start();
    auto batch = co_await readBatch();
    const QString outcome = batch ? counted(batch->records.size(), "record") : batch.error().message;
    qCInfo(lcRequests).noquote() << redacted(
        QString("READ %1 at %2 took %3 ms: %4")
            .arg(m_selection.topic, m_connection.bootstrap, QString::number(taken.elapsed()), outcome));
    m_waits.note(
        {.question = "READ " + m_selection.topic + " at " + m_connection.bootstrap, .failure = failureOf(batch)});
    co_return batch;
}

QCoro::Task<Result<KafkaBatch>> TopicReader::readBatch() {
    if (const auto connected = co_await connect(); !connected)
        co_return fail(connected.error());

    // librdkafka's queries block, so they get short turns, between which the source can be stopped.
    const QDeadlineTimer deadline(m_connection.deadline);
    m_client->handle.beginAttempt();
    for (Duration turn = 500ms;; turn = std::min<Duration>(turn * 2, 2s)) {
        Result<void> located;
        const std::function<void()> locate = [&] {
            located = locateEnds(std::clamp(Duration(deadline.remainingTime()), 1ms, turn));
        };
        co_await runBlocking(locate);
        if (located) {
            m_gate.accepted();
            break;
        }
        if (located.error().kind != Failure::Kind::Unreachable || m_client->handle.foundAllDown() ||
            deadline.hasExpired()) {
            // Left alive, the client would keep reconnecting, and logging in, by itself.
            const std::function<void()> disconnect = [this] { m_client.reset(); };
            co_await runBlocking(disconnect);
            if (located.error().kind != Failure::Kind::Refused)
                co_return fail(located.error());
            co_return fail(m_gate.refused(located.error()));
        }
        if (!co_await m_waits.pause(0ms))
            co_return fail(stoppedFailure());
    }

    co_return co_await drain(deadline);
}

QCoro::Task<Result<KafkaBatch>> TopicReader::drain(QDeadlineTimer deadline) {
    KafkaBatch batch;
    QString problem;
    const qint64 allowed = m_selection.recordLimit - (m_selection.hasStart() ? m_recordsRead : 0);
    qint64 bytes = 0;
    while (batch.records.size() < allowed && bytes < m_selection.bytesPerRead && !deadline.hasExpired()) {
        const std::unique_ptr<rd_kafka_message_t, decltype(&rd_kafka_message_destroy)> message(
            rd_kafka_consume_queue(m_client->queue, 0), &rd_kafka_message_destroy);
        if (!message) {
            if (caughtUp() || !co_await m_waits.pause(10ms))
                break;
        } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            // An open transaction or its markers can leave the last record short of the end.
            Partition& partition = m_partitions[message->partition];
            partition.next = std::max<qint64>(partition.next, message->offset);
        } else if (message->err) {
            problem = excerpt(rd_kafka_message_errstr(message.get()));
        } else {
            const qint64 time = rd_kafka_message_timestamp(message.get(), nullptr);
            m_partitions[message->partition].next = message->offset + 1;
            bytes += static_cast<qint64>(message->key_len + message->len);
            batch.records << KafkaRecord{
                message->partition, message->offset, time > 0 ? std::optional(fromUnixMs(time)) : std::nullopt,
                QByteArray(static_cast<const char*>(message->key), static_cast<qsizetype>(message->key_len)),
                QByteArray(static_cast<const char*>(message->payload), static_cast<qsizetype>(message->len))};
        }
    }
    batch.caughtUp = caughtUp();
    m_recordsRead += batch.records.size();
    batch.stoppedAtLimit = !batch.caughtUp && m_selection.hasStart() && m_recordsRead >= m_selection.recordLimit;
    if (!batch.caughtUp && !batch.stoppedAtLimit && batch.records.isEmpty())
        co_return badReply(QString("the topic \"%1\" has records that did not arrive in time%2")
                               .arg(m_selection.topic, problem.isEmpty() ? "" : ": " + problem));
    co_return batch;
}

} // namespace hw
