#pragma once

#include "models/clients/http/password_gate.h"
#include "models/clients/kafka/kafka_handle.h"

#include <memory>

namespace hw {

/// Which part of a topic to read.
struct TopicSelection {
    QString topic;
    QList<int> partitions; ///< All, if empty.
    std::optional<qint64> startOffset;
    std::optional<Instant> startTime;
    /// With a start, reading stops after this many records. Without, it begins this many from the end and goes on.
    qint64 recordLimit = 100'000;
    /// One read ends with the record that reaches this size. The next read goes on from there.
    qint64 bytesPerRead = qint64{64} * 1024 * 1024;

    bool hasStart() const { return startOffset || startTime; }
};

struct KafkaRecord {
    int partition = 0;
    qint64 offset = 0;
    std::optional<Instant> time;
    QByteArray key;
    QByteArray value;
};

struct KafkaBatch {
    QList<KafkaRecord> records;
    /// Every partition has been read to the end that it had when this read began.
    bool caughtUp = false;
    bool stoppedAtLimit = false;
};

/// A topic's records, as they arrive.
class TopicRecords {
public:
    virtual ~TopicRecords() = default;

    /// What has arrived since the last read.
    virtual QCoro::Task<Result<KafkaBatch>> read() = 0;
    virtual void retryRefusedPassword() = 0;
};

using OpenTopic =
    std::function<std::unique_ptr<TopicRecords>(HttpClient&, const KafkaConnection&, const TopicSelection&)>;

/// Follows every partition of one topic. It joins no consumer group, commits nothing and never creates the topic.
class TopicReader : public TopicRecords {
public:
    TopicReader(HttpClient& waits, KafkaConnection connection, TopicSelection selection);
    ~TopicReader() override;

    /// Each read asks the brokers where the partitions end, so a silent cluster is a failure rather than a quiet
    /// topic.
    QCoro::Task<Result<KafkaBatch>> read() override;
    void retryRefusedPassword() override { m_gate.allowNow(); }

private:
    class Client;
    struct Partition {
        qint64 next = 0;
        qint64 end = 0;
        bool started = false;
    };

    QCoro::Task<Result<KafkaBatch>> readBatch();
    QCoro::Task<Result<void>> connect();
    Result<void> locateEnds(Duration timeout);
    Result<void> locateEnd(int id, qsizetype partitionCount, int milliseconds);
    QCoro::Task<Result<KafkaBatch>> drain(QDeadlineTimer deadline);
    bool caughtUp() const;

    HttpClient& m_waits;
    KafkaConnection m_connection;
    TopicSelection m_selection;
    qint64 m_recordsRead = 0;
    std::unique_ptr<Client> m_client;
    QMap<int, Partition> m_partitions;
    QString m_password;
    PasswordGate m_gate;
};

inline std::unique_ptr<TopicRecords> openTopic(HttpClient& waits, const KafkaConnection& connection,
                                               const TopicSelection& selection) {
    return std::make_unique<TopicReader>(waits, connection, selection);
}

} // namespace hw
