#include "tests/support/fake_flow_servers.h"

#include "models/clients/pgwire/sql_client.h"
#include "models/systems/cockroach/cockroach_system.h"
#include "models/systems/couchdb/couchdb_system.h"
#include "models/systems/debezium/debezium_system.h"
#include "models/systems/kafka/kafka_system.h"
#include "models/systems/postgres/postgres_system.h"
#include "models/systems/postgres/slot_reading.h"

#include <QJsonArray>

namespace hw::test {

void FakeKafka::write(const PartitionId& partition, qsizetype count, Instant stamp) {
    logs[partition].stamps << QList<Instant>(count, stamp);
}

void FakeKafka::readAll(const QString& group, const PartitionId& partition) {
    groups[group].commits[partition] = logs[partition].stamps.size();
}

void FakeKafka::deleteExpired(Instant now) {
    for (Log& log : logs) {
        while (retention.age && log.start < log.stamps.size() && now - log.stamps.at(log.start) > *retention.age)
            ++log.start;
    }
}

class FakeFlowServers::PostgresClient : public SqlClient {
public:
    explicit PostgresClient(const FakeFlowServers& servers) : m_servers(servers) {}

    QCoro::Task<Result<QJsonValue>> ask(QString /*select*/, QString database) override {
        const Result<QJsonValue> result = answer(database);
        co_return result;
    }
    void retryRefusedPassword() override {}

private:
    static QJsonObject row(const FakePostgres& server, const QString& name) {
        using postgres::lsnText;
        const FakePostgres::Slot slot = server.slotsByName[name];
        const bool lost = server.isLost(slot);
        QJsonObject row{{"slot_name", name},
                        {"database", "shop"},
                        {"plugin", "pgoutput"},
                        {"active", slot.active && !lost},
                        {"active_pid", 77},
                        {"wal_status", lost ? "lost" : "reserved"},
                        {"confirmed_flush_lsn", lsnText(slot.confirmed)}};
        if (!lost)
            row["restart_lsn"] = lsnText(slot.restart);
        if (!lost && server.limit)
            row["safe_wal_size"] = *server.limit - (server.head - slot.restart);
        if (!lost && slot.active && server.showsSenders)
            row["sender"] = QJsonObject{{"sent_lsn", lsnText(slot.sent)}, {"write_lsn", lsnText(slot.sent)}};
        return row;
    }

    static QJsonObject catalogue(const FakePostgres& server) {
        QJsonArray sentAs;
        QStringList tables = server.tables;
        for (const QStringList& pair : server.sentAs) {
            sentAs.append(QJsonArray::fromStringList(pair));
            tables << pair;
        }
        QJsonArray detached;
        for (const FakePostgres::Detached& table : server.detached)
            detached.append(QJsonArray{detached.size() + 1, table.name, table.writes});
        QJsonArray partitions;
        for (const qint64 writes : server.attached)
            partitions.append(QJsonArray{detached.size() + partitions.size() + 1, writes});
        QJsonArray filled;
        for (const FakePostgres::Filled& table : server.filled) {
            const qint64 rootOid =
                table.root.isEmpty() ? 0 : 1 + static_cast<qint64>(qHash(table.root) % 1'000'000);
            filled.append(QJsonArray{filled.size() + 1, table.name, table.writes, rootOid, table.root});
        }
        const QJsonObject publication{{"lacking", QJsonArray::fromStringList(server.unpublished)},
                                      {"filtered", QJsonArray::fromStringList(server.filtered)},
                                      {"narrowed", QJsonArray::fromStringList(server.narrowed)},
                                      {"sent_as", sentAs},
                                      {"deletes", server.publishesDeletes}};
        return {{"tables", QJsonArray::fromStringList(tables)},
                {"unlogged", QJsonArray::fromStringList(server.unlogged)},
                {"detached", detached},
                {"partitions", partitions},
                {"filled", filled},
                {"newest_oid", detached.size() + partitions.size()},
                {"keyless", QJsonArray::fromStringList(server.keyless)},
                {"publications", QJsonObject{{"dbz_publication", publication}}}};
    }

    Result<QJsonValue> answer(const QString& database) const {
        const Published seen = m_servers.published();
        const FakePostgres& server = seen.postgres;
        if (!server.up)
            return fail({Failure::Kind::Unreachable, "connection refused"});
        if (!database.isEmpty() && server.hidesPublications)
            return fail({Failure::Kind::Forbidden, "permission denied for database"});
        if (!database.isEmpty())
            return catalogue(server);
        QJsonArray rows;
        for (const QString& name : server.slotsByName.keys())
            rows << row(server, name);
        return QJsonObject{{"now", qint64{unixMs(seen.now)}},
                           {"head", postgres::lsnText(server.head)},
                           {"flushed", postgres::lsnText(server.head - server.unflushed)},
                           {"limit", server.limit.value_or(-1)},
                           {"slots", rows}};
    }

    const FakeFlowServers& m_servers;
};

class FakeFlowServers::KafkaClient : public ClusterClient {
public:
    explicit KafkaClient(FakeFlowServers& servers) : m_servers(servers) {}

    Result<ClusterLayout> layout() override {
        ++m_servers.kafkaCalls;
        m_kafka = m_servers.published().kafka;
        if (!m_kafka.up)
            return fail({Failure::Kind::Unreachable, "no broker answers"});
        ClusterLayout layout{.id = clusterId, .brokers = {{1, "one.invalid:9092"}}};
        ClusterLayout::Partition partition{.replicas = {2}};
        if (m_kafka.secondBrokerUp) {
            layout.brokers.insert(2, "two.invalid:9092");
            partition = {.leader = 2, .replicas = {2}, .inSync = 1};
        }
        for (const PartitionId& id : m_kafka.logs.keys())
            layout.topics[id.topic] << m_kafka.everyPartition.value_or(partition);
        return layout;
    }

    Result<GroupList> groups() override {
        ++m_servers.kafkaCalls;
        GroupList list{.whole = !m_kafka.secondBrokerSilent};
        for (auto group = m_kafka.groups.cbegin(); group != m_kafka.groups.cend(); ++group) {
            QStringList topics = group->members > 0 ? group->subscribes : QStringList();
            for (const PartitionId& id : group->members > 0 ? group->commits.keys() : QList<PartitionId>())
                topics << id.topic;
            topics.removeDuplicates();
            topics.removeIf([&](const QString& topic) { return group->hasLeft.contains(topic); });
            if (!group->unlisted)
                list.groups << ListedGroup{.id = group.key(), .members = group->members, .topics = topics};
        }
        return list;
    }

    QList<Result<Commits>> commits(const QStringList& groups) override {
        ++m_servers.kafkaCalls;
        QList<Result<Commits>> answers;
        for (const QString& group : groups)
            answers << m_kafka.groups.value(group).commits;
        return answers;
    }

    Offsets offsetsAt(const Offsets& times) override {
        ++m_servers.kafkaCalls;
        Offsets offsets;
        const bool answers = m_kafka.everyPartition || (m_kafka.secondBrokerUp && !m_kafka.secondBrokerSilent);
        for (auto asked = times.begin(); answers && asked != times.end(); ++asked) {
            const FakeKafka::Log log = m_kafka.logs.value(asked.key());
            const auto first =
                std::lower_bound(log.stamps.begin() + log.start, log.stamps.end(), fromUnixMs(*asked));
            if (*asked == atEnd)
                offsets.insert(asked.key(), log.stamps.size());
            else if (*asked == atStart)
                offsets.insert(asked.key(), log.start);
            else
                offsets.insert(asked.key(), first == log.stamps.end() ? atEnd : first - log.stamps.begin());
        }
        return offsets;
    }

    QHash<QString, Retention> retention(const QStringList& topics) override {
        ++m_servers.kafkaCalls;
        QHash<QString, Retention> byTopic;
        for (const QString& topic : topics)
            byTopic.insert(topic, m_kafka.retention);
        return byTopic;
    }

    QHash<QString, qsizetype> minInSync(const QStringList& topics) override {
        ++m_servers.kafkaCalls;
        QHash<QString, qsizetype> byTopic;
        for (const QString& topic : m_kafka.minInSync ? topics : QStringList())
            byTopic.insert(topic, m_kafka.minInSync.value_or(0));
        return byTopic;
    }

private:
    FakeFlowServers& m_servers;
    FakeKafka m_kafka;
};

Systems FakeFlowServers::systems() {
    const auto toPostgres = [this](HttpClient&, const SqlConnection&) {
        return std::make_unique<PostgresClient>(*this);
    };
    const auto toKafka = [this](const KafkaConnection&, const QString&,
                                const std::atomic<bool>&) -> Result<std::unique_ptr<ClusterClient>> {
        return std::make_unique<KafkaClient>(*this);
    };
    return {cockroach::system(connectForRows), couchdb::system(), postgres::system(toPostgres), debezium::system(),
            kafka::system(toKafka)};
}

void FakeFlowServers::publish(Instant now) {
    const QMutexLocker lock(&m_mutex);
    m_published = {now, postgres, kafka};
}

FakeFlowServers::Published FakeFlowServers::published() const {
    const QMutexLocker lock(&m_mutex);
    return m_published;
}

} // namespace hw::test
