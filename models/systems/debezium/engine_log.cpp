#include "models/systems/debezium/engine_log.h"

#include "models/text/json.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace hw::debezium {
namespace {

EngineLogEntry engineEntry(const QString& level, const QString& thread, const QString& text) {
    return {.text = text,
            .complains = level == "WARN" || level == "ERROR" || text.startsWith("Failed with retriable exception"),
            .thread = thread};
}

QString traceOf(QJsonObject exception) {
    QStringList causes;
    while (!exception.isEmpty()) {
        causes << exception.value("exceptionType").toString() + ": " + exception.value("message").toString();
        exception = exception.value("causedBy").toObject().value("exception").toObject();
    }
    return causes.join("\nCaused by: ");
}

} // namespace

std::optional<EngineLogEntry> EngineLogEntry::parse(const QByteArray& line) {
    if (line.startsWith('{') && line.contains(R"("loggerClassName")")) {
        const QJsonObject entry = parseJson(line).value_or(QJsonValue()).toObject();
        QString text = entry["message"].toString();
        if (const QString trace = traceOf(entry["exception"].toObject()); !trace.isEmpty())
            text += "\nCaused by: " + trace;
        return engineEntry(entry["level"].toString(), entry["threadName"].toString(), text);
    }
    if (!line.contains("] ("))
        return std::nullopt;
    static const QRegularExpression plain(R"(^\S+ \S+ ([A-Z]+) +\[[\w.$]+\] \(([^ )]+)\) (.*?)\s*$)");
    const QRegularExpressionMatch match = plain.match(QString::fromUtf8(line));
    if (!match.hasMatch())
        return std::nullopt;
    return engineEntry(match.captured(1), match.captured(2), match.captured(3));
}

void EngineConnector::learnFrom(const EngineLogEntry& entry) {
    static const QRegularExpression inThread(
        R"(^debezium-[a-z0-9]+connector-(.+)-(?:change-event-source-coordinator|connection-validation)$)");
    if (const QRegularExpressionMatch match = inThread.match(entry.thread); match.hasMatch())
        prefix = match.captured(1);
    if (entry.text.endsWith("to 'INITIALIZING'"))
        slot = host = port = QString();
    if (entry.text.startsWith("Starting PostgresConnectorTask"))
        slot = "debezium";
    if (entry.text.startsWith("Starting ")) {
        for (const QString& line : entry.text.split('\n'))
            learnFromSetting(line);
    }
}

void EngineConnector::learnFromSetting(const QString& line) {
    static const QRegularExpression setting(R"(^   ([\w.]+) = ([\w.-]+)\s*$)");
    const QRegularExpressionMatch match = setting.match(line);
    const QString name = match.captured(1);
    if (name == "topic.prefix")
        prefix = match.captured(2);
    else if (name == "slot.name")
        slot = match.captured(2);
    else if (name == "database.hostname")
        host = match.captured(2);
    else if (name == "database.port")
        port = match.captured(2);
}

} // namespace hw::debezium
