#include "app/demo/connect_story.h"

#include "app/demo/flow_story.h"

#include <QJsonDocument>
#include <QUuid>

#include <cmath>

namespace hw::demo {
namespace {

bool isStalled(const QString& connector, StandIn::Seconds now) {
    return connector == "shop" && isOutage(now);
}

/// Nothing has been written to shipping's database for a while, so its figures stand still.
StandIn::Seconds lastEventOf(const QString& connector, StandIn::Seconds now) {
    if (isStalled(connector, now))
        return brokerFails;
    return connector == "shipping" ? std::min(now, shippingRests) : now;
}

qint64 changesBy(StandIn::Seconds time) {
    return qRound64((time + 4000) * 120);
}

} // namespace

ConnectStory::ConnectStory(Instant present) : StandIn(present) {
    notify("shipping", {}, -3480, "SKIPPED");
    notify("shop", {}, -3470, "SKIPPED");
    initialSnapshot();

    notify("inventory", "test-1", trialStarts, "STARTED", {{"data_collections", "public.stock"}});
    scanTable("inventory", "test-1", {"public.stock"}, 2'900'000, trialStarts, -1900, true);
    notify("inventory", "test-1", trialStops, "ABORTED", {{"data_collections", "public.stock"}});

    const QStringList tables{"public.customers", "public.audit_log", "public.invoices", "public.payments"};
    notify("billing", "fix-4471", repairStarts, "STARTED", {{"data_collections", tables.join(',')}});
    scanTable("billing", "fix-4471", tables, 1'204'880, repairStarts, -720);
    notify("billing", "fix-4471", -713, "TABLE_SCAN_COMPLETED",
           {{"scanned_collection", tables[1]},
            {"status", "NO_PRIMARY_KEY"},
            {"total_rows_scanned", "0"},
            {"data_collections", tables.mid(1).join(',')}});
    scanTable("billing", "fix-4471", tables.mid(2), 2'310'400, -712, 660);
    scanTable("billing", "fix-4471", tables.mid(3), 880'120, 660, 1200);
    notify("billing", "fix-4471", 1201, "COMPLETED");
}

void ConnectStory::notify(const QString& connector, const QString& id, Seconds time, const char* type,
                          QJsonObject data) {
    data["connector_name"] = connector;
    const QString made = QUuid::createUuidV5({}, QString::number(time)).toString(QUuid::WithoutBraces);
    m_notifications[connector].emplaceBack(
        time, QJsonObject{{"id", id.isEmpty() ? made : id},
                          {"type", type},
                          {"aggregateType", id.isEmpty() ? "Initial Snapshot" : "Incremental Snapshot"},
                          {"additionalData", data},
                          {"timestamp", qint64{unixMs(at(time))}}});
}

void ConnectStory::initialSnapshot() {
    const QString all = "public.products,public.stock,public.warehouses";
    Seconds time = -3200;
    notify("inventory", {}, time, "STARTED");
    for (const auto& [table, rows] :
         {std::pair{"public.products", 579'990}, {"public.stock", 2'900'000}, {"public.warehouses", 122}}) {
        notify("inventory", {}, ++time, "IN_PROGRESS",
               {{"current_collection_in_progress", table}, {"data_collections", all}});
        time += 1 + rows / 3880.0;
        notify("inventory", {}, time, "TABLE_SCAN_COMPLETED",
               {{"scanned_collection", table},
                {"status", "SUCCEEDED"},
                {"total_rows_scanned", QString::number(rows)},
                {"data_collections", all}});
    }
    notify("inventory", {}, time + 1, "COMPLETED");
}

void ConnectStory::scanTable(const QString& connector, const QString& id, const QStringList& remaining, qint64 rows,
                             Seconds from, Seconds to, bool cutShort) {
    constexpr int secondsPerChunk = 20;
    const int chunks = static_cast<int>(to - from) / secondsPerChunk;
    for (int chunk = 1; chunk <= chunks; ++chunk)
        notify(connector, id, from + chunk * secondsPerChunk - 1, "IN_PROGRESS",
               {{"current_collection_in_progress", remaining.first()},
                {"data_collections", remaining.join(',')},
                {"maximum_key", QString::number(rows)},
                {"last_processed_key", QString::number(rows * chunk / chunks / (cutShort ? 12 : 1))}});
    if (!cutShort)
        notify(connector, id, to, "TABLE_SCAN_COMPLETED",
               {{"scanned_collection", remaining.first()},
                {"status", "SUCCEEDED"},
                {"total_rows_scanned", QString::number(rows)},
                {"data_collections", remaining.join(',')}});
}

QJsonObject ConnectStory::beans(Seconds now) const {
    QJsonObject beans;
    for (auto connector = m_notifications.begin(); connector != m_notifications.end(); ++connector) {
        const QString& prefix = connector.key();
        QJsonArray sent;
        for (const auto& [time, notification] : *connector) {
            if (time <= now)
                sent << notification;
        }
        const Seconds lastEvent = lastEventOf(prefix, now);
        const double load = (prefix == "billing" && now > repairStarts && now < 1200 ? 5 : 1) *
                            (1.2 + 0.3 * std::sin(lastEvent / 45) + 0.2 * std::sin(lastEvent / 170));
        int queued = lastEvent < now ? 0 : qRound(load * 40);
        if (isStalled(prefix, now))
            queued = 8192;
        const int inFlight = queued / 4;
        const qint64 polled =
            isStalled(prefix, now) ? changesBy(lastEvent) + inFlight : changesBy(lastEvent) - queued;
        beans["debezium.postgres:type=management,context=notifications,server=" + prefix] =
            QJsonObject{{"Notifications", sent}};
        beans["debezium.postgres:type=connector-metrics,context=streaming,server=" + prefix] =
            QJsonObject{{"Connected", true},
                        {"TotalNumberOfEventsSeen", polled + queued},
                        {"MilliSecondsBehindSource", qRound(load * 210)},
                        {"MilliSecondsSinceLastEvent", qRound64((now - lastEvent) * 1000) + 40},
                        {"QueueTotalCapacity", 8192},
                        {"QueueRemainingCapacity", 8192 - queued}};
        beans["kafka.connect:type=source-task-metrics,task=0,connector=" + prefix + "-connector"] =
            QJsonObject{{"source-record-poll-total", polled},
                        {"source-record-write-total", polled - inFlight},
                        {"source-record-active-count", inFlight}};
    }
    return beans;
}

QJsonArray ConnectStory::jolokiaReply(const QByteArray& queries, Seconds now) const {
    const QJsonObject all = beans(now);
    QJsonArray entries;
    for (const auto& query : QJsonDocument::fromJson(queries).array()) {
        const QString pattern = query.toObject().value("mbean").toString();
        const QString start = pattern.section(',', 0, 0).replace("debezium.*", "debezium.postgres");
        QJsonObject matched;
        for (const QString& name : all.keys().filter(start))
            matched[name] = all[name];
        entries << QJsonObject{{"status", matched.isEmpty() ? 404 : 200}, {"value", matched}};
    }
    return entries;
}

StandIn::Reply ConnectStory::answer(const Request& request, Seconds now) {
    if (request.path.startsWith("/jolokia"))
        return json(jolokiaReply(request.body, now));
    if (request.path == "/")
        return json(QJsonObject{{"kafka_cluster_id", kafkaClusterId}});
    const QJsonObject running{{"id", 0}, {"state", "RUNNING"}, {"worker_id", "connect-1:8083"}};
    QJsonObject connectors;
    for (const QString& name : m_notifications.keys()) {
        if (request.path == "/connectors/" + name + "-connector/offsets") {
            const Seconds committed = lastEventOf(name, now);
            const QJsonObject offset{{"lsn", changesBy(committed) * 200},
                                     {"ts_usec", qint64{unixMs(at(committed))} * 1000}};
            const QJsonObject entry{{"partition", QJsonObject{{"server", name}}}, {"offset", offset}};
            return json(QJsonObject{{"offsets", QJsonArray{entry}}});
        }
        const QJsonObject config{{"connector.class", "io.debezium.connector.postgresql.PostgresConnector"},
                                 {"topic.prefix", name},
                                 {"database.hostname", postgresAddress},
                                 {"slot.name", name},
                                 {"signal.enabled.channels", "source,kafka"},
                                 {"notification.enabled.channels", "sink,jmx"},
                                 {"notification.sink.topic.name", "cdc-notifications"}};
        connectors[name + "-connector"] =
            QJsonObject{{"info", QJsonObject{{"config", config}}},
                        {"status", QJsonObject{{"connector", running}, {"tasks", QJsonArray{running}}}}};
    }
    return request.path == "/connectors" ? json(connectors) : notFound();
}

} // namespace hw::demo
