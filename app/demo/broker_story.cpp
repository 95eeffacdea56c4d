#include "app/demo/broker_story.h"

#include "app/demo/flow_story.h"
#include "models/text/json.h"

#include <QRegularExpression>

#include <cmath>

namespace hw::demo {

StandIn::Reply BrokerStory::answer(const Request& request, Seconds now) {
    constexpr Seconds fetcherDies = -3150;
    constexpr Seconds restarted = -2750;
    const int broker = request.path.section('/', 1, 1).toInt();
    if (broker == failingBroker && isOutage(now))
        return {502, "no server behind this address", "text/plain"};
    const bool lacksFetcher = now > fetcherDies && now < restarted;
    const Seconds lastFetch = lacksFetcher && broker == 3 ? fetcherDies : now;
    const int underReplicatedInOutage = broker == 1 ? 10 : 5;
    const int underReplicatedOtherwise = lacksFetcher && broker == 1 ? 5 : 0;
    QMap<QString, double> beans{
        {"kafka.server:type=ReplicaFetcherManager,name=DeadThreadCount,clientId=Replica",
         lacksFetcher && broker == 3 ? 1 : 0},
        {"kafka.server:type=ReplicaFetcherManager,name=FailedPartitionsCount,clientId=Replica", 0},
        {"kafka.server:type=ReplicaFetcherManager,name=MaxLag,clientId=Replica",
         std::round(60 + 35 * std::sin(lastFetch / 90 + broker))},
        {"kafka.server:type=ReplicaManager,name=UnderReplicatedPartitions",
         isOutage(now) ? underReplicatedInOutage : underReplicatedOtherwise},
        {"kafka.server:type=ReplicaManager,name=UnderMinIsrPartitionCount", 0},
        {"kafka.log:type=LogManager,name=OfflineLogDirectoryCount", 0},
        {"kafka.log:type=LogCleaner,name=DeadThreadCount", 0},
        {"kafka.log:type=LogCleanerManager,name=time-since-last-run-ms",
         std::round(std::fmod(now + 9000 + broker, 15) * 1000)},
        {"kafka.log:type=LogCleanerManager,name=max-dirty-percent", std::round(std::fmod(now + 9000, 1300) / 26)},
        {R"(kafka.log:type=LogCleanerManager,name=uncleanable-partitions-count,logDirectory="/data")", 0},
        {R"(kafka.log:type=LogCleanerManager,name=uncleanable-bytes,logDirectory="/data")", 0}};
    for (int leader = 1; leader <= 3; ++leader) {
        if (leader != broker)
            beans[QString("kafka.server:type=FetcherStats,name=RequestsPerSec,clientId=ReplicaFetcherThread-0-%1")
                      .arg(leader)] = std::round(2 * (lastFetch + 9000));
    }

    QJsonArray replies;
    for (const auto& item : parseJson(request.body).value_or(QJsonValue()).toArray()) {
        const QJsonObject query = item.toObject();
        // The patterns name their keys in the order that the beans above do, so a prefix will do for a match.
        const QString prefix =
            query["mbean"].toString().section(':', 1).section('*', 0, 0).remove(QRegularExpression(",$"));
        QJsonObject matches;
        for (auto bean = beans.cbegin(); bean != beans.cend(); ++bean) {
            if (bean.key().section(':', 1).startsWith(prefix))
                matches[bean.key()] = QJsonObject{{query["attribute"][0].toString(), bean.value()}};
        }
        replies << (matches.isEmpty() ? QJsonObject{{"status", 404}, {"error", "no such bean"}}
                                      : QJsonObject{{"status", 200}, {"value", matches}});
    }
    return json(replies);
}

} // namespace hw::demo
