#include "models/systems/debezium/connect_topics.h"

#include "models/clients/http/lanes.h"
#include "models/text/address.h"
#include "models/text/redaction.h"

#include <QJsonArray>

namespace hw::debezium {

QCoro::Task<> TopicsReader::askAbout(Session* session, QString name, Instant now) {
    constexpr qsizetype mostTopics = 5'000;
    m_asked.insert(name, now);
    if (m_silent)
        co_return;
    HttpRequest request = session->request(name.isEmpty() ? "/" : "/connectors/" + escaped(name) + "/topics");
    request.limits.deadline = std::min<Duration>(request.limits.deadline, 3s);
    const auto reply = co_await session->send(request);
    m_silent = m_silent || !reply;
    const QJsonValue json = jsonOf(reply).value_or(QJsonValue());
    if (name.isEmpty() && json["kafka_cluster_id"].isString())
        m_last.kafkaClusterId = excerpt(json["kafka_cluster_id"].toString());
    if (const QJsonValue listed = json[name]["topics"]; listed.isArray()) {
        // Connect's list can be reset, while the topics' readers still wait for this connector.
        QStringList topics = listed.toVariant().toStringList() + m_last.byConnector.value(name);
        topics.removeDuplicates();
        topics = topics.mid(0, mostTopics);
        topics.sort();
        m_last.byConnector.insert(name, topics);
    }
}

QCoro::Task<> TopicsReader::read(Session* session, ConnectStatuses connectors, Instant now) {
    constexpr qsizetype mostTurns = 10;
    constexpr int lanes = 4;
    QStringList names{QString()};
    for (const ConnectStatus& connector : std::as_const(connectors)) {
        if (!connector.isSink())
            names << connector.name;
    }
    m_asked.removeIf([&](const auto& each) { return !names.contains(each.key()); });
    m_last.byConnector.removeIf([&](const auto& each) { return !names.contains(each.key()); });

    QStringList due;
    qsizetype turns = 0;
    for (const QString& name : std::as_const(names)) {
        const bool isNew = !m_asked.contains(name);
        if (isNew || (turns < mostTurns && std::chrono::abs(now - m_asked[name]) >= 1min)) {
            due << name;
            turns += isNew ? 0 : 1;
        }
    }
    m_silent = false;
    const std::function<QCoro::Task<>(qsizetype)> askOne = [this, session, &due, now](qsizetype at) {
        return askAbout(session, due.at(at), now);
    };
    co_await forEachInLanes(due.size(), lanes, askOne);
}

} // namespace hw::debezium
