#include "models/systems/debezium/engine_log.h"

#include "models/text/json.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace hw::debezium {
namespace {

EngineLogEntry engineEntry(const QString& level, const QString& thread, const QString& text) {
    static const QRegularExpression inThread(
        R"(^debezium-[a-z0-9]+connector-(.+)-change-event-source-coordinator$)");
    static const QRegularExpression inSettings(R"((?:^|\n)\s+topic\.prefix = ([\w.-]+))");
    const QString named = inThread.match(thread).captured(1);
    return {.text = text,
            .complains = level == "WARN" || level == "ERROR" || text.startsWith("Failed with retriable exception"),
            .connector = named.isEmpty() ? inSettings.match(text).captured(1) : named};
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

} // namespace hw::debezium
