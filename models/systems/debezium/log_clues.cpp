#include "models/systems/debezium/log_clues.h"

#include "models/systems/debezium/notification.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

constexpr qsizetype longestLogLine = 20'000;

std::optional<Instant> stampIn(const QByteArray& line) {
    static const QRegularExpression stamp(R"((\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d))");
    const auto match = stamp.match(QString::fromLatin1(line));
    return match.hasMatch() ? parseRfc3339(match.captured(1) + 'T' + match.captured(2) + 'Z') : std::nullopt;
}

/// From Connect's log context, the name of a task or of its Kafka client, or Debezium's log context.
QString connectorNamedIn(const QString& line) {
    static const QRegularExpression name(
        R"((?|\[([^\[\]|]+)\|task-\d+|WorkerSourceTask\{id=(.+?)-\d+\}|(?:Stopping|Creating) task (\S+)-\d+|)"
        R"(clientId=connector-(?:producer|adminclient)-(.+?)-\d+[\],]|\s\w+\|([\w.-]+)\|\w+\s))");
    return name.match(line).captured(1);
}

bool containsAny(const QByteArray& line, std::initializer_list<const char*> parts) {
    return std::ranges::any_of(parts, [&](const char* part) { return line.contains(part); });
}

std::optional<LogClue::Kind> milestoneIn(const QByteArray& line) {
    // With errors.log.enable. A record that could not be sent has a line of its own as well.
    if (line.contains("Error encountered in task "))
        return line.contains("Executing stage 'KAFKA_PRODUCE'") ? std::nullopt
                                                                : std::optional(LogClue::Kind::Refused);
    if (line.contains("Committing offsets for ") && !line.contains("Committing offsets for 0 "))
        return LogClue::Kind::Delivered;
    if (containsAny(line, {"Starting streaming", "Processing messages", "Snapshot step 1"}))
        return LogClue::Kind::Streaming;
    if (containsAny(line, {"Stopping task ", "Creating task "}))
        return LogClue::Kind::Stopped;
    if (line.contains("Task threw an uncaught and unrecoverable exception"))
        return LogClue::Kind::Failed;
    if (line.contains("failed to send record to "))
        return LogClue::Kind::Refused;
    return std::nullopt;
}

/// "shop.orders" or "orders". Empty if the statement has a form that is not known.
QString tableChangedIn(const QString& line) {
    static const QRegularExpression target(
        R"(Received DML '\s*(?:insert|replace|update|delete)(?:\s+(?:low_priority|high_priority|delayed|quick|ignore|into|from)\b)*)"
        R"(\s*([\w$.`]{1,140}))",
        QRegularExpression::CaseInsensitiveOption);
    return target.match(line).captured(1).remove('`');
}

} // namespace

void ClueScanner::add(LogClue::Kind kind, const Trouble& trouble) {
    // A retry loop can write the same line many times a second, and a long log is read from its start.
    constexpr qsizetype mostClues = 20'000;
    if (m_found.size() >= mostClues)
        m_found.remove(0, mostClues / 2);
    m_found.emplaceBack(LogClue{kind, m_connector, trouble}, stampIn(m_lastEntryStart));
}

void ClueScanner::addCause(const QString& trace) {
    Trouble trouble = troubleInTrace(trace);
    // What the engine's sink says of Kafka would get the advice that is for a Connect worker.
    if (m_engineConnector && !trouble.atDatabase())
        trouble.kind = Trouble::Kind::Unexplained;
    if (trouble.known())
        add(LogClue::Kind::Trouble, trouble);
    if (m_engineFailing)
        add(LogClue::Kind::Failed, trouble);
}

void ClueScanner::addEngineEntry(const EngineLogEntry& entry) {
    if (!m_engineConnector)
        m_engineConnector.emplace();
    m_engineConnector->learnFrom(entry);
    m_complaining = entry.complains;
    m_engineFailing = entry.tellsOfFailure();
    if (entry.tellsOfStart())
        add(LogClue::Kind::Stopped);
    else if (entry.tellsOfEnd())
        add(LogClue::Kind::Ended);
    else if (m_complaining)
        addCause(entry.text.left(longestLogLine));
    else if (milestoneIn(entry.text.toUtf8()) == LogClue::Kind::Streaming)
        add(LogClue::Kind::Streaming);
}

void ClueScanner::addEntry(const QByteArray& whole) {
    constexpr qsizetype stampWithin = 200;
    m_connector.clear();
    m_complaining = m_engineFailing = false;
    m_lastEntryStart = whole.left(stampWithin);
    if (const auto entry = EngineLogEntry::parse(whole)) {
        addEngineEntry(*entry);
        return;
    }
    const QByteArray line = whole.left(longestLogLine);
    if (line.contains(Notification::logMarker)) {
        static const QRegularExpression names(R"(\[([^\[\]|]+)\|task-\d+.*?connector_name=([\w.-]+))");
        if (const auto match = names.match(QString::fromUtf8(line)); match.hasMatch())
            m_prefixes.insert(match.captured(1), match.captured(2));
        return;
    }
    const auto milestone = milestoneIn(line);
    // The consumer of the signal topic complains in the same words as the producer, but holds up no change.
    const bool complains = containsAny(line, {"WARN", "ERROR"}) && !line.contains("[Consumer clientId");
    if (!milestone && !complains)
        return;
    const QString text = QString::fromUtf8(line);
    m_connector = connectorNamedIn(text);
    if (m_connector.isEmpty())
        return;
    // The rest of such a line is the user's own text, which can look like any other clue.
    if (line.contains("Received DML '")) {
        if (const QString table = tableChangedIn(text); !table.isEmpty()) {
            add(LogClue::Kind::Statement);
            m_found.last().first.table = table;
        }
        return;
    }
    if (milestone) {
        static const QRegularExpression topic(R"(failed to send record to ([\w.-]+))");
        add(*milestone, {.topic = topic.match(text).captured(1)});
    }
    static const QRegularExpression aroundMessage(
        R"(^[^{]*?\b(?:WARN|ERROR)\s+(?:\[[^\]]*\]\s*)*| \([\w.$]+:\d+\)\s*$)");
    m_complaining = complains;
    if (!complains)
        return;
    if (const Trouble trouble = troubleInLine(QString(text).remove(aroundMessage)); trouble.known())
        add(LogClue::Kind::Trouble, trouble);
}

void ClueScanner::addLine(const QByteArray& line) {
    if (m_engineConnector && line.startsWith(' '))
        m_engineConnector->learnFromSetting(QString::fromUtf8(line.left(longestLogLine)));
    if (line.isEmpty() || line.front() == '\t' || line.front() == ' ')
        return;
    const bool startsEntry = line.front() == '[' || line.front() == '{' || QChar::isDigit(uchar(line.front()));
    if (startsEntry)
        addEntry(line);
    else if (m_complaining && (!m_engineFailing || line.startsWith("Caused by: ")))
        addCause(QString::fromUtf8(line.left(longestLogLine)));
}

LogClues ClueScanner::take() {
    LogClues found{.prefixes = std::exchange(m_prefixes, {}), .engineConnector = m_engineConnector};
    const auto lastStamp = stampIn(m_lastEntryStart);
    for (auto [clue, stamp] : std::exchange(m_found, {})) {
        if (stamp && lastStamp)
            clue.age = std::max<Duration>(0ms, *lastStamp - *stamp);
        found.clues << clue;
    }
    return found;
}

} // namespace hw::debezium
