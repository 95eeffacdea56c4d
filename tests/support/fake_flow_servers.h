#pragma once

#include "models/clients/kafka/cluster_client.h"
#include "models/source/system.h"

#include <QMutex>

/// PostgreSQL and Kafka as plain data, in place of their client libraries. They are for stories that take hours,
/// and for faults. The drills hold the same rules to the real servers.
namespace hw::test {

struct FakePostgres {
    struct Slot {
        bool active = true;
        qint64 confirmed = 0;
        qint64 restart = 0;
        /// What its client has been sent and has received.
        qint64 sent = 0;
    };

    bool up = true;
    /// The role is in pg_monitor.
    bool showsSenders = true;
    qint64 head = 8'000'000;
    std::optional<qint64> limit;
    QMap<QString, Slot> slotsByName;
    /// The tables that the publication dbz_publication lacks.
    QStringList unpublished;
    /// It has a row filter on these.
    QStringList filtered;
    /// Those with a column list, and those whose replica identity lacks their key.
    QStringList narrowed;
    QStringList keyless;
    bool publishesDeletes = true;
    /// Each a table, and a name under which its changes are sent.
    QList<QStringList> sentAs;
    QStringList tables{"public.orders"};
    QStringList unlogged;
    /// The tables that look like detached partitions, and the writes to each younger one that is still attached.
    struct Detached {
        QString name;
        qint64 writes = 0;
    };
    QList<Detached> detached;
    QList<qint64> attached;
    /// The tables that have rows. A partition has the name of its partitioned table as its root.
    struct Filled {
        QString name;
        qint64 writes = 0;
        QString root;
    };
    QList<Filled> filled;
    /// The database takes no connection.
    bool hidesPublications = false;
    /// How much of the WAL's end is only in memory.
    qint64 unflushed = 0;

    bool isLost(const Slot& slot) const { return limit && head - slot.restart > *limit; }
    void catchUp(const QString& slot) { slotsByName[slot] = {true, head, head, head}; }
};

struct FakeKafka {
    struct Log {
        /// By offset, also of the records that are deleted.
        QList<Instant> stamps;
        qint64 start = 0;
    };
    struct Group {
        qint64 members = 1;
        Commits commits;
        /// Besides the topics that it has commits on.
        QStringList subscribes;
        /// Its coordinator is changing, so no broker lists it.
        bool unlisted = false;
        /// Its members no longer subscribe to these, though it has commits on them.
        QStringList hasLeft;
    };

    bool up = true;
    /// The only replica of every partition is on broker 2.
    bool secondBrokerUp = true;
    /// It is listed, and answers nothing.
    bool secondBrokerSilent = false;
    /// In place of that layout.
    std::optional<ClusterLayout::Partition> everyPartition;
    /// Nothing if the login may not read it.
    std::optional<qsizetype> minInSync = 1;
    QHash<PartitionId, Log> logs;
    QMap<QString, Group> groups;
    Retention retention{.age = 7 * 24h};

    void write(const PartitionId& partition, qsizetype count, Instant stamp);
    /// The group commits the end of that partition.
    void readAll(const QString& group, const PartitionId& partition);
    void deleteExpired(Instant now);
};

class FakeFlowServers {
public:
    static constexpr auto clusterId = "fake-cluster";

    /// The usual systems, with these servers behind every PostgreSQL and Kafka address. They must not outlive this.
    Systems systems();
    /// Lets the clients, which run on other threads, see the servers as they are at `now`.
    void publish(Instant now);

    FakePostgres postgres;
    FakeKafka kafka;
    /// How many calls Kafka's clients have made.
    std::atomic<int> kafkaCalls = 0;

private:
    struct Published {
        Instant now;
        FakePostgres postgres;
        FakeKafka kafka;
    };
    class PostgresClient;
    class KafkaClient;

    Published published() const;

    mutable QMutex m_mutex;
    Published m_published;
};

} // namespace hw::test
