#pragma once

#include "models/clients/kafka/kafka_handle.h"

#include <QHash>
#include <QMap>
#include <QStringList>

#include <atomic>
#include <memory>
#include <optional>
#include <tuple>

namespace hw {

struct PartitionId {
    QString topic;
    int number = 0;

    bool operator==(const PartitionId&) const = default;
    bool operator<(const PartitionId& other) const {
        return std::tie(number, topic) < std::tie(other.number, other.topic);
    }
};

inline size_t qHash(const PartitionId& id, size_t seed = 0) {
    return qHashMulti(seed, id.topic, id.number);
}

/// For the few partitions of one group, since the smallest QHash has room for 48.
template <class T>
using ByPartition = QMap<PartitionId, T>;
using Commits = ByPartition<qint64>;

using Offsets = QHash<PartitionId, qint64>;

/// A cluster's metadata.
struct ClusterLayout {
    struct Partition {
        /// Nothing while it is offline.
        std::optional<int> leader;
        QList<int> replicas;
        qsizetype inSync = 0;

        bool lacksReplica() const { return inSync < replicas.size(); }
    };

    QString id;
    /// The brokers that are up, with their "host:port".
    QMap<int, QString> brokers;
    /// Each topic's partitions, by number.
    QMap<QString, QList<Partition>> topics;

    /// Null if there is no such partition.
    const Partition* find(const PartitionId& partition) const {
        const auto topic = topics.constFind(partition.topic);
        if (topic == topics.cend() || partition.number < 0 || partition.number >= topic->size())
            return nullptr;
        return &topic->at(partition.number);
    }
};

struct ListedGroup {
    QString id;
    /// Nothing if the broker does not describe the group to this client, as under the newer consumer protocol.
    std::optional<qint64> members;
    /// What its members subscribe to.
    QStringList topics;
};

struct GroupList {
    QList<ListedGroup> groups;
    /// Every broker answered.
    bool whole = true;
};

/// When a topic deletes records.
struct Retention {
    /// Nothing if it does not delete by age.
    std::optional<Duration> age;
    bool bySize = false;
    bool compacts = false;
    bool deletes = true;
};

/// The questions that Highwater asks a Kafka cluster. None joins a group, fetches a record or changes anything.
/// Each call blocks, and makes a request for each broker or group, however many partitions it is about.
class ClusterClient {
public:
    /// What `offsetsAt` takes in place of a time.
    static constexpr qint64 atEnd = -1;
    static constexpr qint64 atStart = -2;

    virtual ~ClusterClient() = default;

    /// Call it first at each poll. After a failure the client is of no more use.
    virtual Result<ClusterLayout> layout() = 0;
    virtual Result<GroupList> groups() = 0;
    /// One answer for each group.
    virtual QList<Result<Commits>> commits(const QStringList& groups) = 0;
    /// For each partition, the first offset that is stamped at or after its time in milliseconds, or `atEnd` if
    /// none is. A partition whose leader does not answer is left out.
    virtual Offsets offsetsAt(const Offsets& times) = 0;
    /// A topic whose settings cannot be read is left out.
    virtual QHash<QString, Retention> retention(const QStringList& topics) = 0;
    /// The same for min.insync.replicas.
    virtual QHash<QString, qsizetype> minInSync(const QStringList& topics) = 0;
};

/// Makes a client, without contacting anything. Its calls return soon once `stopped` is set.
using ClusterConnector = std::function<Result<std::unique_ptr<ClusterClient>>(
    const KafkaConnection& connection, const QString& password, const std::atomic<bool>& stopped)>;

/// The one that uses librdkafka's admin calls.
Result<std::unique_ptr<ClusterClient>> connectToCluster(const KafkaConnection& connection, const QString& password,
                                                        const std::atomic<bool>& stopped);

/// The topics in a member's subscription, as the consumer protocol writes it.
QStringList topicsInSubscription(const QByteArray& bytes);

} // namespace hw
