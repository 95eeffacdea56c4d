#include "app/demo/flow_story.h"

#include <cmath>

namespace hw::demo {
namespace {

/// Every group keeps up. Three topics have no second copy, so each loses a partition with the broker that fails.
class KafkaStory : public ClusterClient {
public:
    explicit KafkaStory(const StoryClock& clock) : m_clock(clock) {}

    Result<ClusterLayout> layout() override {
        ClusterLayout layout{.id = kafkaClusterId};
        for (const int broker : {1, 2, 3}) {
            if (isUp(broker))
                layout.brokers.insert(broker, QString("broker-%1:9092").arg(broker));
        }
        for (const QString& topic : topics().keys() + QStringList{"__consumer_offsets"}) {
            for (int number = 0; number < partitions; ++number)
                layout.topics[topic] << partitionOf(topic, number);
        }
        return layout;
    }

    Result<GroupList> groups() override {
        GroupList list;
        for (auto group = readers().begin(); group != readers().end(); ++group)
            list.groups << ListedGroup{.id = group.key(), .members = 3, .topics = *group};
        return list;
    }

    QList<Result<Commits>> commits(const QStringList& groups) override {
        QList<Result<Commits>> answers;
        for (const QString& group : groups) {
            Commits offsets;
            for (const QString& topic : readers().value(group)) {
                for (int number = 0; number < partitions; ++number)
                    offsets.insert({topic, number}, endAt(topic, m_clock.seconds()));
            }
            answers << offsets;
        }
        return answers;
    }

    Offsets offsetsAt(const Offsets& times) override {
        Offsets offsets;
        for (auto asked = times.begin(); asked != times.end(); ++asked) {
            if (!partitionOf(asked.key().topic, asked.key().number).leader)
                continue;
            const qint64 end = endAt(asked.key().topic, m_clock.seconds());
            const qint64 found = endAt(asked.key().topic, m_clock.secondsAt(fromUnixMs(*asked)));
            offsets.insert(asked.key(), *asked == atEnd ? end : (found < end ? found : atEnd));
        }
        return offsets;
    }

    QHash<QString, Retention> retention(const QStringList& asked) override {
        QHash<QString, Retention> byTopic;
        for (const QString& topic : asked)
            byTopic.insert(topic, {.age = topic == "rides" ? 6h : 7 * 24h});
        return byTopic;
    }

    QHash<QString, qsizetype> minInSync(const QStringList& asked) override {
        QHash<QString, qsizetype> byTopic;
        for (const QString& topic : asked)
            byTopic.insert(topic, topics().value(topic).hasOneCopy ? 1 : 2);
        return byTopic;
    }

private:
    static constexpr int partitions = 3;

    struct Topic {
        double perSecond = 0;
        /// Nothing is written in between.
        double stops = 0;
        double resumes = 0;
        bool hasOneCopy = false;
    };

    static const QMap<QString, Topic>& topics() {
        static const QMap<QString, Topic> all{{"shop.public.orders", {28, brokerFails, brokerReturns, true}},
                                              {"shop.public.customers", {12, brokerFails, brokerReturns, true}},
                                              {"billing.public.invoices", {20}},
                                              {"inventory.public.stock", {20}},
                                              {"shipping.public.parcels", {20, shippingRests, 1e6}},
                                              {"orders", {820, brokerFails, brokerReturns, true}},
                                              {"rides", {280}}};
        return all;
    }

    static const QMap<QString, QStringList>& readers() {
        static const QMap<QString, QStringList> all{
            {"search-indexer", {"shop.public.orders", "shop.public.customers"}},
            {"warehouse", {"shop.public.orders"}},
            {"ledger", {"billing.public.invoices"}},
            {"stock-cache", {"inventory.public.stock"}},
            {"tracking", {"shipping.public.parcels"}},
            {"fulfilment", {"orders"}},
            {"dispatch", {"rides"}},
            {"fraud-check", {"rides"}}};
        return all;
    }

    static qint64 endAt(const QString& name, double time) {
        const Topic topic = topics().value(name);
        const double writing = time > topic.stops && time < topic.resumes ? topic.stops : time;
        return qRound64(std::max(0.0, std::floor(writing) + 20'000) * topic.perSecond);
    }

    bool isUp(int broker) const { return broker != failingBroker || !isOutage(m_clock.seconds()); }

    ClusterLayout::Partition partitionOf(const QString& topic, int number) const {
        const int home = number + 1;
        if (!topics().value(topic).hasOneCopy)
            return {.leader = isUp(home) ? home : 1, .replicas = {1, 2, 3}, .inSync = isUp(failingBroker) ? 3 : 2};
        if (!isUp(home))
            return {.replicas = {home}};
        return {.leader = home, .replicas = {home}, .inSync = 1};
    }

    const StoryClock& m_clock;
};

} // namespace

std::unique_ptr<ClusterClient> makeKafkaStory(const StoryClock& clock) {
    return std::make_unique<KafkaStory>(clock);
}

} // namespace hw::demo
