#include "models/systems/debezium/connect_api.h"

#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

/// A deep stack would push the causes, which come last, past the length that is kept.
QString withFewFrames(const QString& trace) {
    constexpr int framesKept = 4;
    QStringList lines;
    int frames = 0;
    for (const QString& line : trace.split('\n')) {
        frames = line.startsWith("\tat ") ? frames + 1 : 0;
        if (frames <= framesKept)
            lines << line;
    }
    return lines.join('\n');
}

/// Redacted, and short enough to keep. The exception and each of its deepest causes get a share of the length.
QString keptOf(const QString& trace) {
    constexpr qsizetype longestTrace = 8000;
    constexpr qsizetype mostParts = 8;
    constexpr auto nextCause = "\nCaused by: ";
    if (trace.size() <= longestTrace)
        return redacted(trace);
    QStringList parts = trace.split(nextCause);
    if (parts.size() > mostParts)
        parts.remove(1, parts.size() - mostParts);
    for (QString& part : parts)
        part = redacted(part.left(longestTrace / parts.size()));
    return parts.join(nextCause);
}

ConnectUnit unitFrom(const QString& name, const QJsonValue& status) {
    const QString trace = keptOf(withFewFrames(status["trace"].toString()));
    return {name, status["state"].toString(), status["worker_id"].toString(), trace};
}

ConnectStatus statusFrom(const QString& name, const QJsonValue& status, const QJsonObject& config) {
    ConnectStatus connector{.name = name, .units = {unitFrom("connector", status["connector"])}};
    for (const auto& task : status["tasks"].toArray())
        connector.units << unitFrom("task " + textOf(task.toObject()["id"]), task);
    connector.dropsRecords = config["errors.tolerance"].toString("none").toLower() != "none";
    return connector;
}

void addDebeziumSettings(const QJsonObject& config, ConnectStatus& connector) {
    connector.notificationChannels = config["notification.enabled.channels"].toString();
    connector.notificationTopic = config["notification.sink.topic.name"].toString();
    connector.signalTopic = config["signal.kafka.topic"].toString();
    connector.signalChannels = config["signal.enabled.channels"].toString("source");
    for (const char* client :
         {"producer.override", "signal.kafka", "schema.history.internal.kafka", "database.history.kafka"}) {
        const QString servers = config[QString(client) + ".bootstrap.servers"].toString();
        if (connector.bootstrap.isEmpty() && !servers.contains("${"))
            connector.bootstrap = excerpt(servers);
    }
    connector.connectorClass = config["connector.class"].toString();
    connector.database = excerpt(config["database.hostname"].toString());
    if (const auto port = integerOf(config["database.port"]); port && !connector.database.isEmpty())
        connector.database += ':' + QString::number(*port);
    if (connector.connectorClass.contains("Postgres"))
        connector.slot = excerpt(config["slot.name"].toString("debezium"));
    if (config["plugin.name"] == "pgoutput")
        connector.publication = excerpt(config["publication.name"].toString("dbz_publication"));
    // The other databases give a table a name of three parts, of which the lists have two.
    const bool readsBinlog =
        connector.connectorClass.contains("MySql") || connector.connectorClass.contains("MariaDb");
    if (readsBinlog || connector.connectorClass.contains("Postgres")) {
        const QString container = readsBinlog ? "database" : "schema";
        connector.filters = {.tables = config["table.include.list"].toString(),
                             .notTables = config["table.exclude.list"].toString(),
                             .schemas = config[container + ".include.list"].toString(),
                             .notSchemas = config[container + ".exclude.list"].toString()};
    }
    const QString snapshotMode = config["snapshot.mode"].toString("initial").trimmed().toLower();
    connector.snapshotOnly = snapshotMode == "initial_only";
    connector.copiesAtFirstStart =
        QStringList{"initial", "initial_only", "always", "when_needed", "exported"}.contains(snapshotMode);
    connector.narrowsSnapshots = !config["snapshot.include.collection.list"].toString().isEmpty() ||
                                 !config["snapshot.select.statement.overrides"].toString().isEmpty();
    constexpr qint64 longestHeartbeat = Duration(24h).count();
    if (const qint64 interval = integerOf(config["heartbeat.interval.ms"]).value_or(0); interval > 0)
        connector.heartbeat = Duration(std::min(interval, longestHeartbeat));
    connector.heartbeatWrites = connector.heartbeat && !config["heartbeat.action.query"].toString().isEmpty();
    for (const char* key : {"event.processing.failure.handling.mode", "event.deserialization.failure.handling.mode",
                            "inconsistent.schema.handling.mode"})
        connector.skipsEvents = connector.skipsEvents || config[key].toString("fail").toLower() != "fail";
}

/// Two connectors should never share a prefix. If they do, it goes to one that runs, and the others keep their
/// names.
void insertByPrefix(const QString& prefix, QList<ConnectStatus> sharing, ConnectStatuses& connectors) {
    std::ranges::stable_partition(sharing, &ConnectStatus::tasksRun);
    for (ConnectStatus connector : std::as_const(sharing)) {
        for (const ConnectStatus& other : std::as_const(sharing)) {
            constexpr qsizetype mostNamed = 3;
            if (connector.twins.size() == mostNamed)
                break;
            if (other.name != connector.name)
                connector.twins << other.name;
        }
        connectors.insert(connectors.contains(prefix) ? keyWithoutPrefix(connector.name) : prefix, connector);
    }
}

} // namespace

std::optional<ConnectStatuses> parseConnectors(const QJsonValue& reply) {
    if (!reply.isObject())
        return std::nullopt;
    static const QRegularExpression debeziumClass(
        "debezium|^(MongoDb|Postgres|MySql|MariaDb|Oracle|SqlServer|Db2|Vitess|Spanner|Informix)(Connector)?$");
    ConnectStatuses connectors;
    QMap<QString, QList<ConnectStatus>> byPrefix;
    const QJsonObject byName = reply.toObject();
    // A driver's exception can quote a password, even another connector's, with nothing around it to say so.
    for (const auto& connector : byName)
        rememberSecrets(connector.toObject().value("info")["config"].toObject());
    for (auto entry = byName.begin(); entry != byName.end(); ++entry) {
        const QJsonValue value = entry.value();
        if (!value["status"].isObject() && !value["info"].isObject())
            return std::nullopt;
        const QJsonObject config = value["info"]["config"].toObject();
        ConnectStatus connector = statusFrom(entry.key(), value["status"], config);
        if (value["status"]["type"] == "sink" || value["info"]["type"] == "sink") {
            connector.keepsDeadLetters = !config["errors.deadletterqueue.topic.name"].toString().isEmpty();
            connector.sinkTopics = config["topics"].toString().remove(' ').split(',', Qt::SkipEmptyParts);
            connector.group = config["consumer.override.group.id"].toString();
            if (connector.group.isEmpty())
                connector.group = "connect-" + connector.name;
            connectors.insert(keyWithoutPrefix(connector.name), connector);
            continue;
        }

        const QString prefix = config["topic.prefix"].toString(config["database.server.name"].toString());
        const QString type = config["connector.class"].toString("debezium");
        // Connect accepts a class's short name, and other connectors have a topic.prefix too.
        if (prefix.isEmpty() || (!type.contains(debeziumClass) && !config.contains("database.hostname")))
            continue;
        addDebeziumSettings(config, connector);
        byPrefix[prefix.contains("${") ? keyWithoutPrefix(connector.name) : prefix] << connector;
    }
    for (auto sharing = byPrefix.cbegin(); sharing != byPrefix.cend(); ++sharing)
        insertByPrefix(sharing.key(), *sharing, connectors);
    return connectors;
}

QCoro::Task<Result<ConnectStatuses>> readConnect(Session* session) {
    const auto reply = co_await session->get("/connectors?expand=status&expand=info");
    const auto json = jsonOf(reply);
    const auto connectors = json ? parseConnectors(*json) : std::nullopt;
    if (!connectors)
        co_return fail(json ? reply->unexpected("Kafka Connect's list of connectors") : json.error());
    co_return *connectors;
}

} // namespace hw::debezium
