#include "app/demo/flow_story.h"

#include <cmath>

namespace hw::demo {
namespace {

/// Every group keeps up, except `fraud-check`, whose consumers died 13 minutes before the present.
class KafkaStory : public ClusterClient {
public:
    explicit KafkaStory(const StoryClock& clock) : m_clock(clock) {}

    Result<ClusterLayout> layout() override {
        ClusterLayout layout{.id = kafkaClusterId};
        for (const int broker : {1, 2, 3})
            layout.brokers.insert(broker, QString("broker-%1:9092").arg(broker));
        for (const QString& topic : topics().keys() + QStringList{"__consumer_offsets"}) {
            for (int number = 0; number < partitions; ++number)
                layout.topics[topic] << ClusterLayout::Partition{
                    .leader = number % 3 + 1, .replicas = {1, 2, 3}, .inSync = 3};
        }
        return layout;
    }

    Result<GroupList> groups() override {
        GroupList list;
        for (auto group = readers().begin(); group != readers().end(); ++group) {
            const bool dead = lastRead(group.key()) < m_clock.seconds() - 10;
            list.groups << ListedGroup{
                .id = group.key(), .members = dead ? 0 : 3, .topics = dead ? QStringList() : *group};
        }
        return list;
    }

    QList<Result<Offsets>> commits(const QStringList& groups) override {
        QList<Result<Offsets>> answers;
        for (const QString& group : groups) {
            Offsets offsets;
            for (const QString& topic : readers().value(group)) {
                for (int number = 0; number < partitions; ++number)
                    offsets.insert({topic, number}, endAt(topic, lastRead(group)));
            }
            answers << offsets;
        }
        return answers;
    }

    Offsets offsetsAt(const Offsets& times) override {
        Offsets offsets;
        for (auto asked = times.begin(); asked != times.end(); ++asked) {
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

private:
    static constexpr int partitions = 6;

    struct Topic {
        double perSecond = 0;
        /// Nothing is written in between.
        double stops = 0;
        double resumes = 0;
    };

    static const QMap<QString, Topic>& topics() {
        static const QMap<QString, Topic> all{{"shop.public.orders", {14, shopFails, shopReturns}},
                                              {"shop.public.customers", {6, shopFails, shopReturns}},
                                              {"billing.public.invoices", {20}},
                                              {"inventory.public.stock", {20}},
                                              {"shipping.public.parcels", {20, shippingRests, 1e6}},
                                              {"orders", {103, -1620, 900}},
                                              {"rides", {35}}};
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

    double lastRead(const QString& group) const {
        constexpr double dies = -780;
        constexpr double returns = 1200;
        const double now = m_clock.seconds();
        return group == "fraud-check" && now > dies && now < returns ? dies : now;
    }

    const StoryClock& m_clock;
};

} // namespace

std::unique_ptr<ClusterClient> makeKafkaStory(const StoryClock& clock) {
    return std::make_unique<KafkaStory>(clock);
}

} // namespace hw::demo
