#include "tests/support/fake_connect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace hw::test {

FakeConnect::FakeConnect(const std::optional<QSslConfiguration>& tls) : FakeServer(tls) {
    connectors["shop"].alwaysCommits = true;
    answer = [this](const Request& request) { return healthy(request); };
}

QJsonObject FakeConnect::statuses() const {
    QJsonObject reply;
    for (auto each = connectors.begin(); each != connectors.end(); ++each) {
        QJsonObject config{{"connector.class", "io.debezium.connector.postgresql.PostgresConnector"},
                           {"topic.prefix", each->prefix}};
        for (const QString& key : each->config.keys())
            config[key] = each->config[key];
        QJsonArray tasks;
        if (!each->taskState.isEmpty())
            tasks << QJsonObject{
                {"id", 0}, {"state", each->taskState}, {"worker_id", each->worker}, {"trace", each->trace}};
        const QJsonObject status{{"connector", QJsonObject{{"state", each->state}, {"worker_id", "one"}}},
                                 {"tasks", tasks},
                                 {"type", each->sink ? "sink" : "source"}};
        reply[each.key()] = QJsonObject{{"info", QJsonObject{{"config", config}}}, {"status", status}};
    }
    return reply;
}

QJsonObject FakeConnect::beansOf(const QString& worker) const {
    QJsonObject beans = worker == "one" ? otherBeans : QJsonObject();
    beans["kafka.connect:type=app-info,id=" + worker] = QJsonObject{{"Version", "4.4.0"}};
    for (auto each = connectors.begin(); each != connectors.end(); ++each) {
        if (each->worker != worker || each->taskState.isEmpty() || each->taskState == "UNASSIGNED" ||
            !each->taskBeans)
            continue;
        const QString task = ",connector=" + each.key() + ",task=0";
        beans["kafka.connect:type=connector-task-metrics" + task] =
            QJsonObject{{"status", each->taskState.toLower()}};
        beans["kafka.connect:type=task-error-metrics" + task] =
            QJsonObject{{"total-record-failures", each->failures},
                        {"total-records-skipped", 0},
                        {"last-error-timestamp", each->lastFailureMs}};
        if (each->sink)
            continue;
        beans["kafka.connect:type=connector-metrics,connector=" + each.key()] =
            QJsonObject{{"connector-class", "io.debezium.connector.postgresql.PostgresConnector"}};
        beans["kafka.connect:type=source-task-metrics" + task] = QJsonObject{
            {"source-record-poll-total", each->written + each->inFlight + each->failures + each->discarded},
            {"source-record-write-total", each->written},
            {"source-record-active-count", each->inFlight}};
        beans["kafka.producer:type=producer-metrics,client-id=connector-producer-" + each.key() + "-0"] =
            QJsonObject{{"response-total", each->responses},
                        {"record-send-total", each->sent},
                        {"produce-throttle-time-max", each->throttleMs}};
        if (!each->beans)
            continue;
        const QString domain = "debezium." + each->domain;
        beans[domain + ":type=management,context=notifications,server=" + each->prefix] =
            QJsonObject{{"Notifications", QJsonArray()}};
        beans[domain + ":type=connector-metrics,context=streaming,server=" + each->prefix] =
            QJsonObject{{"Connected", each->connected},
                        {"TotalNumberOfEventsSeen", each->changes + each->filtered},
                        {"TotalNumberOfCreateEventsSeen", each->changes + each->filtered},
                        {"NumberOfErroneousEvents", each->erroneous},
                        {"NumberOfEventsFiltered", each->filtered},
                        {"MilliSecondsBehindSource", each->lagMs},
                        {"MilliSecondsSinceLastEvent", each->sinceEventMs},
                        {"QueueTotalCapacity", 8192},
                        {"QueueRemainingCapacity", 8192 - each->queued}};
    }
    return beans;
}

FakeServer::Reply FakeConnect::jolokia(const Request& request) const {
    const QJsonObject beans = beansOf(request.path().startsWith("/two") ? "two" : "one");
    QJsonArray entries;
    for (const auto& query : QJsonDocument::fromJson(request.body).array()) {
        const QString pattern = query.toObject().value("mbean").toString();
        const QRegularExpression start('^' + pattern.section(',', 0, 0) + ',');
        QJsonObject matched;
        for (const QString& name : beans.keys().filter(start))
            matched[name] = beans[name];
        if (!connectBeans && !pattern.startsWith("debezium"))
            entries << QJsonObject{{"status", 403}, {"error", "Access forbidden"}};
        else
            entries << QJsonObject{{"status", matched.isEmpty() ? 404 : 200}, {"value", matched}};
    }
    return json(entries);
}

FakeServer::Reply FakeConnect::healthy(const Request& request) {
    if (request.path() == "/connectors")
        return json(statuses());
    if (!request.path().startsWith("/connectors/"))
        return jolokia(request);
    const auto connector = connectors.find(QUrl::fromPercentEncoding(request.path().split('/').value(2)));
    if (connector == connectors.end() || offsetsStatus != 200)
        return json(QJsonObject{{"message", "no offsets"}}, connector == connectors.end() ? 404 : offsetsStatus);
    if (connector->alwaysCommits)
        connector->offset["lsn"] = connector->offset["lsn"].toInteger() + 1;
    QJsonArray offsets;
    if (!connector->offset.isEmpty())
        offsets << QJsonObject{{"partition", QJsonObject{{"server", connector->prefix}}},
                               {"offset", connector->offset}};
    return json(QJsonObject{{"offsets", offsets}});
}

} // namespace hw::test
