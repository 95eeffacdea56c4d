#include "models/systems/kafka/prometheus_brokers.h"

#include "models/systems/kafka/key_names.h"
#include "models/text/address.h"
#include "models/text/json.h"

#include <QSet>

namespace hw::kafka {

bool PrometheusBrokers::Listed::is(const prometheus::Member& member) const {
    return name == member.name ||
           (!server.isEmpty() && (server == member.instance || server == member.instance.section(':', 0, -2)));
}

Result<PrometheusBrokers::Listed> PrometheusBrokers::listed(const QJsonObject& entry,
                                                            std::optional<qint64> cleanerThreads) {
    const auto threads = cleanerThreadsIn(entry);
    if (!threads)
        return fail(threads.error());
    Listed broker{textOf(entry[key::name]).trimmed(), {}, *threads ? *threads : cleanerThreads};
    if (const char* key = entry.contains(key::metricsUrl) ? key::metricsUrl : key::jolokiaUrl;
        entry.contains(key)) {
        const auto address = parseAddress(entry[key].toString());
        if (!address)
            return invalid(key + (": " + address.error().message));
        broker.server = entry.contains(key::metricsUrl) ? serverOf(address->url) : address->url.host();
        if (broker.name.isEmpty())
            broker.name = serverOf(address->url);
    }
    if (broker.name.isEmpty())
        return invalid("give its name or its metrics_url");
    return broker;
}

Result<std::unique_ptr<PrometheusBrokers>>
PrometheusBrokers::fromConfig(const WatchContext& context, const prometheus::Settings& settings, HttpClient& http) {
    const QJsonObject& keys = context.source.keys;
    const QJsonValue label = keys[key::prometheus].toObject().value(key::brokerLabel);
    if (!label.isUndefined() && label.toString().isEmpty())
        return invalid("prometheus: broker_label must be the name of a label, such as \"pod\"");
    const auto threads = cleanerThreadsIn(keys);
    if (!threads)
        return fail(threads.error());

    auto brokers = std::make_unique<PrometheusBrokers>(http, settings, label.toString("instance"), *context.clock);
    brokers->m_cleanerThreads = *threads;
    QList<Listed>& list = brokers->m_listed;
    for (const auto& entry : keys[key::brokers].toArray()) {
        const auto broker = listed(entry.toObject(), *threads);
        if (!broker)
            return invalid(QString("brokers, entry %1: %2").arg(list.size() + 1).arg(broker.error().message));
        if (std::ranges::find(list, broker->name, &Listed::name) != list.end())
            return invalid(QString("two brokers are named \"%1\"").arg(broker->name));
        list << *broker;
    }
    return brokers;
}

Reading PrometheusBrokers::readingOf(const prometheus::Round& round) const {
    Reading reading{.problems = round.problems, .discovered = true};
    QSet<QString> named;
    for (const prometheus::Member& member : round.members) {
        const auto entry = std::ranges::find_if(
            m_listed, [&](const Listed& each) { return each.is(member) && !named.contains(each.name); });
        BrokerReading broker{member.name, m_cleanerThreads, member.page.and_then([](const prometheus::Page& page) {
                                 return BrokerMetrics::fromExporter(page.text);
                             })};
        if (entry != m_listed.end()) {
            broker.name = entry->name;
            broker.cleanerThreads = entry->cleanerThreads;
        } else if (named.contains(broker.name)) {
            broker.name += " at " + member.instance;
        }
        named << broker.name;
        reading.brokers << broker;
    }
    for (const Listed& entry : m_listed) {
        if (!named.contains(entry.name))
            reading.brokers << BrokerReading{
                entry.name, entry.cleanerThreads,
                fail(Failure::Kind::NotFound, "Prometheus has no broker of that name or address")};
    }
    return reading;
}

QCoro::Task<Result<Reading>> PrometheusBrokers::read() {
    const auto round = co_await m_reader.read();
    if (!round)
        co_return fail(round.error());
    co_return readingOf(*round);
}

} // namespace hw::kafka
