#include "models/clients/kafka/cluster_client.h"

#include <QDataStream>
#include <QDeadlineTimer>
#include <QIODevice>

#include <librdkafka/rdkafka.h>

#include <span>

namespace hw {
namespace {

template <auto destroy>
struct DestroyedBy {
    void operator()(auto* object) const { destroy(object); }
};
template <class T, auto destroy>
using Owned = std::unique_ptr<T, DestroyedBy<destroy>>;

using OwnedEvent = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using OwnedQueue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using OwnedOptions = Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy>;

template <class T>
std::span<T> spanOf(T* first, auto count) {
    return {first, first ? static_cast<size_t>(count) : 0};
}

ClusterLayout layoutIn(const rd_kafka_metadata_t& metadata) {
    ClusterLayout layout;
    for (const rd_kafka_metadata_broker_t& broker : spanOf(metadata.brokers, metadata.broker_cnt))
        layout.brokers.insert(broker.id, QString::fromUtf8(broker.host) + ':' + QString::number(broker.port));
    for (const rd_kafka_metadata_topic_t& topic : spanOf(metadata.topics, metadata.topic_cnt)) {
        if (topic.partition_cnt == 0)
            continue;
        QList<ClusterLayout::Partition>& partitions = layout.topics[QString::fromUtf8(topic.topic)];
        partitions.resize(topic.partition_cnt);
        for (const rd_kafka_metadata_partition_t& each : spanOf(topic.partitions, topic.partition_cnt)) {
            if (each.id < 0 || each.id >= topic.partition_cnt)
                continue;
            const auto replicas = spanOf(each.replicas, each.replica_cnt);
            ClusterLayout::Partition& partition = partitions[each.id];
            partition.replicas = {replicas.begin(), replicas.end()};
            partition.inSync = each.isr_cnt;
            if (layout.brokers.contains(each.leader))
                partition.leader = each.leader;
        }
    }
    return layout;
}

ListedGroup groupIn(const rd_kafka_group_info& info) {
    ListedGroup group{.id = QString::fromUtf8(info.group)};
    if (info.err || qstrcmp(info.state, "Dead") == 0)
        return group;
    group.members = info.member_cnt;
    for (const rd_kafka_group_member_info& member : spanOf(info.members, info.member_cnt))
        group.topics << topicsInSubscription(
            QByteArray::fromRawData(static_cast<const char*>(member.member_metadata), member.member_metadata_size));
    group.topics.removeDuplicates();
    return group;
}

Failure groupFailure(rd_kafka_resp_err_t code) {
    const bool denied = code == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
    return {denied ? Failure::Kind::Forbidden : Failure::Kind::Unreachable, rd_kafka_err2str(code)};
}

Result<Commits> commitsIn(rd_kafka_event_t* event) {
    const rd_kafka_resp_err_t code = rd_kafka_event_error(event);
    // A share group or a streams group has no offsets of this kind.
    if (code == RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND)
        return Commits();
    if (code)
        return fail(groupFailure(code));
    size_t count = 0;
    const rd_kafka_group_result_t** results = rd_kafka_ListConsumerGroupOffsets_result_groups(
        rd_kafka_event_ListConsumerGroupOffsets_result(event), &count);
    Commits offsets;
    for (const rd_kafka_group_result_t* result : spanOf(results, count)) {
        if (const rd_kafka_error_t* error = rd_kafka_group_result_error(result))
            return fail(groupFailure(rd_kafka_error_code(error)));
        const rd_kafka_topic_partition_list_t* list = rd_kafka_group_result_partitions(result);
        if (!list)
            continue;
        QString topic;
        for (const rd_kafka_topic_partition_t& each : spanOf(list->elems, list->cnt)) {
            if (topic != QLatin1String(each.topic))
                topic = QString::fromUtf8(each.topic);
            if (!each.err && each.offset >= 0)
                offsets.insert({topic, each.partition}, each.offset);
        }
    }
    return offsets;
}

using Settings = QHash<QByteArray, QByteArray>;

Settings settingsIn(const rd_kafka_ConfigResource_t* resource) {
    size_t count = 0;
    const rd_kafka_ConfigEntry_t** entries = rd_kafka_ConfigResource_configs(resource, &count);
    Settings settings;
    for (const rd_kafka_ConfigEntry_t* entry : spanOf(entries, count))
        settings.insert(rd_kafka_ConfigEntry_name(entry), rd_kafka_ConfigEntry_value(entry));
    return settings;
}

Retention retentionIn(const Settings& settings) {
    constexpr qint64 forEver = Duration(24h * 365 * 100).count();
    const QByteArray policy = settings.value("cleanup.policy", "delete");
    Retention retention{.compacts = policy.contains("compact"), .deletes = policy.contains("delete")};
    const qint64 age = settings.value("retention.ms", "-1").toLongLong();
    if (retention.deletes && age >= 0 && age < forEver)
        retention.age = Duration(age);
    retention.bySize = retention.deletes && settings.value("retention.bytes", "-1").toLongLong() >= 0;
    return retention;
}

class AdminClient : public ClusterClient {
public:
    AdminClient(KafkaConnection connection, QString password, const std::atomic<bool>& stopped)
        : m_connection(std::move(connection)),
          m_password(std::move(password)),
          m_deadline(m_connection.deadline),
          m_stopped(stopped) {}

    /// Makes a new client in place of the last one, whose requests end with it.
    Result<void> open(const QString& groupId = {}) {
        // What lies behind an open transaction has been written too, and has not been read.
        QMap<QString, QString> own{{"isolation.level", "read_uncommitted"}};
        if (!groupId.isEmpty())
            own["group.id"] = groupId;
        auto handle = std::make_unique<KafkaHandle>();
        if (const auto opened = handle->open(m_connection, m_password, own); !opened)
            return opened;
        m_handle = std::move(handle);
        m_hasGroupId = !groupId.isEmpty();
        return {};
    }

    Result<ClusterLayout> layout() override {
        const QDeadlineTimer deadline(m_deadline);
        m_handle->beginAttempt();
        m_silentBrokers.clear();
        for (Duration turn = 500ms;; turn = std::min<Duration>(turn * 2, 4s)) {
            const rd_kafka_metadata_t* answer = nullptr;
            const Duration wait = std::clamp(Duration(deadline.remainingTime()), 1ms, turn);
            const auto code =
                rd_kafka_metadata(m_handle->get(), 1, nullptr, &answer, static_cast<int>(wait.count()));
            if (!code)
                return take(answer);
            const Failure failure = m_handle->explain(code);
            if (m_stopped || failure.kind != Failure::Kind::Unreachable || m_handle->foundAllDown() ||
                deadline.hasExpired())
                return fail(failure);
        }
    }

    Result<GroupList> groups() override {
        // The admin API would describe each group with requests of its own.
        const rd_kafka_group_list* answer = nullptr;
        const auto code = rd_kafka_list_groups(m_handle->get(), nullptr, &answer, uninterruptedWait());
        if (code && code != RD_KAFKA_RESP_ERR__PARTIAL)
            return fail(Failure::Kind::Unreachable, rd_kafka_err2str(code));
        const Owned<const rd_kafka_group_list, rd_kafka_group_list_destroy> owned(answer);
        GroupList list{.whole = !code};
        for (const rd_kafka_group_info& info : spanOf(answer->groups, answer->group_cnt)) {
            const QByteArray protocol(info.protocol_type);
            if (protocol.isEmpty() || protocol == "consumer")
                list.groups << groupIn(info);
        }
        return list;
    }

    /// librdkafka has three faults here, which a broker's restart brings out:
    /// - It crashes on "not coordinator" unless the client has a group id. It joins no group until it subscribes.
    /// - It crashes if a request times out and its coordinator then comes back, so the timeout is ours.
    /// - It goes on asking a broker that is no longer the coordinator.
    QList<Result<Commits>> commits(const QStringList& groups) override {
        if (groups.isEmpty())
            return {};
        // The login may ask about that group, while any other name could be refused and logged.
        const QString groupId = groups.last().isEmpty() ? "highwater" : groups.last();
        if (const auto opened = m_hasGroupId ? Result<void>() : open(groupId); !opened)
            return QList<Result<Commits>>(groups.size(), fail(opened.error()));
        const QList<Result<Commits>> answers = collectCommits(groups);
        const auto lostCoordinator = [](const Result<Commits>& answer) {
            return !answer && answer.error().kind == Failure::Kind::Unreachable;
        };
        if (!m_stopped && std::ranges::any_of(answers, lostCoordinator))
            std::ignore = open(groupId);
        return answers;
    }

    Offsets offsetsAt(const Offsets& times) override {
        // librdkafka fails a whole query if one leader does, so each leader gets its own.
        QMap<int, QList<PartitionId>> byLeader;
        for (auto each = times.begin(); each != times.end(); ++each) {
            if (const ClusterLayout::Partition* partition = m_layout.find(each.key());
                partition && partition->leader)
                byLeader[*partition->leader] << each.key();
        }
        Offsets offsets;
        offsets.reserve(times.size());
        for (auto led = byLeader.cbegin(); led != byLeader.cend() && !m_stopped; ++led) {
            if (!m_silentBrokers.contains(led.key()) && !askLeader(*led, times, offsets))
                m_silentBrokers << led.key();
        }
        return offsets;
    }

    QHash<QString, Retention> retention(const QStringList& topics) override {
        return describe<Retention>(topics, {"cleanup.policy", "retention.ms", "retention.bytes"}, retentionIn);
    }

    QHash<QString, qsizetype> minInSync(const QStringList& topics) override {
        static constexpr auto name = "min.insync.replicas";
        return describe<qsizetype>(topics, {name},
                                   [](const Settings& settings) { return settings.value(name, "1").toInt(); });
    }

private:
    /// By topic, what `interpret` makes of its settings with those names.
    template <class T>
    QHash<QString, T> describe(const QStringList& topics, std::initializer_list<const char*> names,
                               const auto& interpret) const {
        std::vector<rd_kafka_ConfigResource_t*> resources;
        for (const QString& topic : topics) {
            resources.push_back(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, qUtf8Printable(topic)));
            for (const char* setting : names)
                rd_kafka_ConfigResource_set_config(resources.back(), setting, "");
        }
        const OwnedQueue queue(rd_kafka_queue_new(m_handle->get()));
        rd_kafka_DescribeConfigs(m_handle->get(), resources.data(), resources.size(),
                                 options(uninterruptedWait()).get(), queue.get());
        rd_kafka_ConfigResource_destroy_array(resources.data(), resources.size());

        const OwnedEvent event = nextEvent(queue.get(), QDeadlineTimer(m_deadline));
        if (!event || rd_kafka_event_error(event.get()))
            return {};
        size_t count = 0;
        const rd_kafka_ConfigResource_t** results =
            rd_kafka_DescribeConfigs_result_resources(rd_kafka_event_DescribeConfigs_result(event.get()), &count);
        QHash<QString, T> byTopic;
        for (const rd_kafka_ConfigResource_t* result : spanOf(results, count)) {
            if (!rd_kafka_ConfigResource_error(result))
                byTopic.insert(QString::fromUtf8(rd_kafka_ConfigResource_name(result)),
                               interpret(settingsIn(result)));
        }
        return byTopic;
    }

    /// For a call that cannot be stopped once it has begun.
    int uninterruptedWait() const { return static_cast<int>(std::min<Duration>(m_deadline, 5s).count()); }

    ClusterLayout take(const rd_kafka_metadata_t* answer) {
        const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> owned(answer);
        m_layout = layoutIn(*answer);
        if (char* id = rd_kafka_clusterid(m_handle->get(), 0)) {
            m_layout.id = QString::fromUtf8(id);
            rd_kafka_mem_free(m_handle->get(), id);
        }
        return m_layout;
    }

    OwnedOptions options(int timeoutMs) const {
        OwnedOptions options(rd_kafka_AdminOptions_new(m_handle->get(), RD_KAFKA_ADMIN_OP_ANY));
        rd_kafka_AdminOptions_set_request_timeout(options.get(), timeoutMs, nullptr, 0);
        return options;
    }

    OwnedEvent nextEvent(rd_kafka_queue_t* queue, const QDeadlineTimer& deadline) const {
        constexpr int turnMs = 200;
        OwnedEvent event;
        while (!event && !m_stopped && !deadline.hasExpired())
            event.reset(rd_kafka_queue_poll(queue, turnMs));
        return event;
    }

    QList<Result<Commits>> collectCommits(const QStringList& groups) const {
        constexpr qsizetype mostAwaited = 64;
        QList<Result<Commits>> answers(groups.size(), fail(groupFailure(RD_KAFKA_RESP_ERR__TIMED_OUT)));
        const OwnedQueue queue(rd_kafka_queue_new(m_handle->get()));
        const QDeadlineTimer deadline(2 * m_deadline);
        qsizetype sent = 0;
        qsizetype awaited = 0;
        while ((sent < groups.size() || awaited > 0) && !m_stopped && !deadline.hasExpired()) {
            for (; sent < groups.size() && awaited < mostAwaited; ++sent, ++awaited)
                askForCommits(groups[sent], &answers[sent], queue.get());
            const OwnedEvent event =
                nextEvent(queue.get(), std::min(deadline, QDeadlineTimer(uninterruptedWait())));
            // Those that a silent coordinator holds up make room for the others.
            awaited = event ? awaited - 1 : 0;
            if (event)
                *static_cast<Result<Commits>*>(rd_kafka_event_opaque(event.get())) = commitsIn(event.get());
        }
        return answers;
    }

    void askForCommits(const QString& group, Result<Commits>* into, rd_kafka_queue_t* queue) const {
        rd_kafka_ListConsumerGroupOffsets_t* request =
            rd_kafka_ListConsumerGroupOffsets_new(qUtf8Printable(group), nullptr);
        constexpr int longestAllowedMs = 3'600'000;
        const OwnedOptions withTarget = options(longestAllowedMs);
        rd_kafka_AdminOptions_set_opaque(withTarget.get(), into);
        rd_kafka_ListConsumerGroupOffsets(m_handle->get(), &request, 1, withTarget.get(), queue);
        rd_kafka_ListConsumerGroupOffsets_destroy(request);
    }

    /// librdkafka's work grows with the square of a query's length, so a long one goes in a few parts.
    bool askLeader(const QList<PartitionId>& partitions, const Offsets& times, Offsets& offsets) const {
        constexpr qsizetype shortestPart = 250;
        constexpr qsizetype mostParts = 5;
        const qsizetype length = std::max(shortestPart, (partitions.size() + mostParts - 1) / mostParts);
        for (qsizetype first = 0; first < partitions.size() && !m_stopped; first += length) {
            if (!askForOffsets(partitions.mid(first, length), times, offsets))
                return false;
        }
        return true;
    }

    bool askForOffsets(const QList<PartitionId>& partitions, const Offsets& times, Offsets& offsets) const {
        const Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy> query(
            rd_kafka_topic_partition_list_new(static_cast<int>(partitions.size())));
        for (const PartitionId& id : partitions)
            rd_kafka_topic_partition_list_add(query.get(), qUtf8Printable(id.topic), id.number)->offset = times[id];
        if (rd_kafka_offsets_for_times(m_handle->get(), query.get(), uninterruptedWait()))
            return false;
        for (qsizetype at = 0; at < partitions.size(); ++at) {
            const rd_kafka_topic_partition_t& answer = query->elems[at];
            const qint64 asked = times[partitions[at]];
            // An answer that did not come leaves the question in its place.
            const bool answered = asked < 0 ? answer.offset >= 0 : answer.offset != asked;
            if (!answer.err && answered)
                offsets.insert(partitions[at], answer.offset);
        }
        return true;
    }

    KafkaConnection m_connection;
    QString m_password;
    std::unique_ptr<KafkaHandle> m_handle;
    bool m_hasGroupId = false;
    Duration m_deadline;
    const std::atomic<bool>& m_stopped;
    ClusterLayout m_layout;
    /// Those that have failed a query at this poll.
    QList<int> m_silentBrokers;
};

} // namespace

Result<std::unique_ptr<ClusterClient>> connectToCluster(const KafkaConnection& connection, const QString& password,
                                                        const std::atomic<bool>& stopped) {
    auto client = std::make_unique<AdminClient>(connection, password, stopped);
    if (const auto opened = client->open(); !opened)
        return fail(opened.error());
    return client;
}

QStringList topicsInSubscription(const QByteArray& bytes) {
    QDataStream in(bytes);
    qint16 version = 0;
    qint32 count = 0;
    in >> version >> count;
    QStringList topics;
    while (topics.size() < count) {
        quint16 length = 0;
        in >> length;
        const QByteArray name = in.device()->read(length);
        if (length == 0 || name.size() != length)
            return {};
        topics << QString::fromUtf8(name);
    }
    return topics;
}

} // namespace hw
