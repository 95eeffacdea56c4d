#include "models/systems/kafka/broker_poller.h"

#include "models/clients/http/lanes.h"
#include "models/source/connection_keys.h"
#include "models/source/kafka_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/systems/kafka/key_names.h"
#include "models/text/address.h"
#include "models/text/json.h"

#include <QRegularExpression>

namespace hw::kafka {
namespace {

QString urlKeyOf(const QJsonObject& entry) {
    return entry.contains(key::jolokiaUrl) ? key::jolokiaUrl : key::metricsUrl;
}

QString addressWithoutLogin(const QString& written) {
    const auto address = parseAddress(written);
    return address ? address->url.toString() : written;
}

QString brokersAsText(const QJsonValue& list) {
    QStringList parts;
    for (const auto& item : list.toArray()) {
        const QJsonObject entry = item.toObject();
        parts << textOf(entry[key::name]) + '=' + addressWithoutLogin(entry[urlKeyOf(entry)].toString());
    }
    return parts.join(", ");
}

QJsonValue brokersFromText(const QString& text, const QJsonValue& before) {
    static const QRegularExpression part(R"((?:([^=,\s/@]+)\s*=\s*)?([^,\s]+))");
    QJsonArray list;
    for (auto matches = part.globalMatch(text); matches.hasNext();) {
        const auto match = matches.next();
        const QString name = match.captured(1).isEmpty() ? QString::number(list.size() + 1) : match.captured(1);
        const QString url = addressWithoutLogin(match.captured(2));
        // A broker that stays keeps the keys that the dialog does not show.
        QJsonObject entry{{key::name, name}};
        for (const auto& old : before.toArray())
            entry = textOf(old.toObject().value(key::name)) == name ? old.toObject() : entry;
        if (addressWithoutLogin(entry.value(urlKeyOf(entry)).toString()) != url) {
            entry.remove(urlKeyOf(entry));
            entry[url.endsWith("/metrics") ? key::metricsUrl : key::jolokiaUrl] = url;
        }
        list << entry;
    }
    return list;
}

} // namespace

Field brokersField() {
    return {.key = key::brokers,
            .label = "Brokers' metrics",
            .hint = "1=http://kafka-1:8778/jolokia, 2=http://kafka-2:9404/metrics",
            .toText = brokersAsText,
            .fromText = brokersFromText,
            .identity = Field::Identity::Entries};
}

Result<Poller::Broker> Poller::readBroker(const QJsonObject& entry, const WatchContext& context, HttpClient& http) {
    const SourceConfig& source = context.source;
    QJsonObject block = source.keys;
    for (auto key = entry.begin(); key != entry.end(); ++key)
        block[key.key()] = key.value();
    if (!entry.contains(key::jolokiaUrl) && !entry.contains(key::metricsUrl))
        return invalid("give its jolokia_url or metrics_url");
    auto connection = readConnection(block, urlKeyOf(entry), source, context.secrets);
    if (!connection)
        return fail(connection.error());
    // The keychain has one password for the whole list.
    if (connection->secret && !entry[urlKeyOf(entry)].toString().contains('@'))
        connection->secret =
            readSecret(block, keychainAccount(source.id(), source.keys, key::brokers), source, context.secrets);
    // The exporter answers its root with a web page.
    if (connection->url.path().isEmpty())
        connection->url.setPath(entry.contains(key::jolokiaUrl) ? "/jolokia" : "/metrics");

    const auto threads = cleanerThreadsIn(block);
    if (!threads)
        return fail(threads.error());
    const QString name = textOf(entry[key::name]).trimmed();
    return Broker{name.isEmpty() ? serverOf(connection->url) : name, *threads, entry.contains(key::jolokiaUrl),
                  std::make_unique<Session>(http, *connection)};
}

Result<std::unique_ptr<Poller>> Poller::fromConfig(const WatchContext& context, HttpClient& http,
                                                   const ClusterConnector& connector) {
    auto poller = std::make_unique<Poller>();
    if (context.source.keys.contains(key::kafka)) {
        const auto connection = readKafkaConnection(context.source, context.secrets);
        const auto choice = GroupChoice::fromList(context.source.keys[key::kafka][key::groups]);
        if (!connection || !choice)
            return fail(connection ? choice.error() : connection.error());
        poller->m_cluster = std::make_unique<ClusterPoller>(http, *connection, *choice, connector, *context.clock);
    }
    const auto settings = readPrometheus(context);
    if (!settings)
        return fail(settings.error());
    if (*settings) {
        auto brokers = PrometheusBrokers::fromConfig(context, **settings, http);
        if (!brokers)
            return fail(brokers.error());
        poller->m_prometheus = std::move(*brokers);
        return poller;
    }
    for (const auto& entry : context.source.keys[key::brokers].toArray()) {
        auto broker = readBroker(entry.toObject(), context, http);
        if (!broker)
            return invalid(
                QString("brokers, entry %1: %2").arg(poller->m_brokers.size() + 1).arg(broker.error().message));
        if (std::ranges::find(poller->m_brokers, broker->name, &Broker::name) != poller->m_brokers.end())
            return invalid(QString("two brokers are named \"%1\"").arg(broker->name));
        poller->m_brokers.push_back(std::move(*broker));
    }
    if (poller->m_brokers.empty() && !poller->m_cluster)
        return invalid("brokers is missing: list each broker's Jolokia or metrics address, give a Prometheus, or "
                       "give kafka.bootstrap");
    return poller;
}

QCoro::Task<> Poller::leave() {
    if (m_cluster)
        co_await m_cluster->leave();
}

void Poller::handle(const Request& request) {
    if (m_cluster)
        m_cluster->handle(request);
    if (request.kind != Request::Kind::Refresh)
        return;
    for (const Broker& broker : m_brokers)
        broker.session->retryRefusedPassword();
    if (m_prometheus)
        m_prometheus->reader().api().retryRefusedPassword();
}

QCoro::Task<> Poller::readOne(const Broker* broker, BrokerReading* into) {
    const auto naming = [server = serverOf(broker->session->connection().url)](const Failure& failure) {
        return Failure{failure.kind, server + ' ' + failure.message};
    };
    into->name = broker->name;
    into->cleanerThreads = broker->cleanerThreads;
    if (broker->throughJolokia) {
        const QList<jolokia::Query> queries = BrokerMetrics::queries();
        const auto beans = co_await jolokia::read(broker->session.get(), queries);
        into->metrics = beans ? BrokerMetrics::fromBeans(*beans).map_error(naming) : fail(beans.error());
        co_return;
    }
    HttpRequest request = broker->session->request({});
    request.sift = BrokerMetrics::exporterSieve();
    const auto reply = co_await broker->session->send(request);
    if (reply && reply->ok())
        into->metrics = BrokerMetrics::fromExporter(reply->body).map_error(naming);
    else
        into->metrics = fail(reply ? reply->failure() : reply.error());
}

QCoro::Task<Result<Reading>> Poller::read() {
    if (!m_cluster)
        co_return co_await readMetrics();
    QCoro::Task<Result<ClusterReading>> cluster = m_cluster->read();
    const Result<Reading> metrics = co_await readMetrics();
    Reading reading = metrics.value_or(Reading{.discovered = true});
    if (!metrics)
        reading.problems << metrics.error().message;
    reading.cluster = co_await cluster;
    co_return reading;
}

QCoro::Task<Result<Reading>> Poller::readMetrics() {
    constexpr int lanes = 128;
    if (m_prometheus)
        co_return co_await m_prometheus->read();
    Reading reading;
    reading.brokers.resize(std::ssize(m_brokers));
    const std::function<QCoro::Task<>(qsizetype)> each = [&](qsizetype at) {
        return readOne(&m_brokers[at], &reading.brokers[at]);
    };
    co_await forEachInLanes(reading.brokers.size(), lanes, each);
    co_return reading;
}

} // namespace hw::kafka
