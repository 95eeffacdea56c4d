#include "models/systems/debezium/jmx_channel.h"

#include "models/systems/debezium/exported_beans.h"
#include "models/systems/debezium/worker_metrics.h"
#include "models/text/json.h"

namespace hw::debezium {

QCoro::Task<Result<JmxReading>> JmxChannel::read() {
    return m_isExporter ? readExporter() : readJolokia();
}

QCoro::Task<Result<JmxReading>> JmxChannel::readExporter() {
    HttpRequest request = m_session.request(m_session.connection().url.path().isEmpty() ? "/metrics" : "");
    request.sift = expositionSieve();
    const Result<HttpReply> reply = co_await m_session.send(request);
    if (!reply || !reply->ok())
        co_return fail(reply ? reply->failure() : reply.error());
    const Result<JmxReading> reading = beansInExposition(reply->body);
    m_hasShownBeans = m_hasShownBeans || reading;
    // Debezium Server has no other beans than those that go when it loses its database.
    if (!reading && m_hasShownBeans && reading.error().kind == Failure::Kind::NotFound) {
        JmxReading none;
        none.isExported = true;
        co_return none;
    }
    if (!reading)
        co_return badReply(reply->server + ' ' + reading.error().message);
    co_return *reading;
}

QCoro::Task<Result<JmxReading>> JmxChannel::readJolokia() {
    QList<jolokia::Query> queries(2);
    queries[0].pattern = "debezium.*:type=management,context=notifications,*";
    queries[0].attributes << "Notifications";
    queries[1].pattern = "debezium.*:type=connector-metrics,*";
    const auto beans = co_await jolokia::read(&m_session, queries);
    if (!beans)
        co_return fail(beans.error());
    // Connect's beans are read second, so that a record which leaves the queue meanwhile is seen in flight. They
    // have a request of their own, because Jolokia's access policy may allow only Debezium's.
    const QList<jolokia::Query> connectQueries = workerQueries();
    const auto connectBeans = co_await jolokia::read(&m_session, connectQueries);
    if (!connectBeans && connectBeans.error().kind == Failure::Kind::Unreachable)
        co_return fail(connectBeans.error());

    JmxReading reading;
    reading.debeziumBeans = beans->at(0) + beans->at(1);
    for (const QList<jolokia::Bean>& matched : connectBeans.value_or(jolokia::Beans()))
        reading.connectBeans << matched;
    QHash<QString, Place> places;
    for (const jolokia::Bean& bean : beans->at(0)) {
        const QString name = bean.domain + bean.keys.values().join(',');
        if (!bean.attributes["Notifications"].isArray())
            co_return badReply("Jolokia could not read the notifications of " + bean.keys["server"]);
        const QJsonArray list = bean.attributes["Notifications"].toArray();
        // The list starts again when its task restarts.
        const Place place = m_places.value(name);
        for (qsizetype at = list.at(place.count - 1) == place.last ? place.count : 0; at < list.size(); ++at) {
            auto notification = Notification::fromJson(list.at(at).toObject());
            if (!notification)
                reading.harvest.reject(
                    {0, QString("JMX, entry %1").arg(at + 1), "it has no type and aggregateType"});
            else
                reading.harvest.notifications << *notification;
        }
        places.insert(name, {list.size(), list.at(list.size() - 1).toObject()});
        reading.hasNotificationBean = true;
    }
    m_places = places;
    co_return reading;
}

} // namespace hw::debezium
