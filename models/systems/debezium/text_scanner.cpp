#include "models/systems/debezium/text_scanner.h"

#include "models/text/json.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTextStream>

namespace hw::debezium {
namespace {

bool looksLikeLogLine(const QString& line) {
    static const QRegularExpression start(
        R"(^[^{"]{0,80}?(\d\d:\d\d:\d\d[.,\d]*\b[^{"]{0,60}?|^\[?)\b(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)");
    // Loki's tools put the time and the labels in front, with tabs between.
    return start.match(line).hasMatch() || start.match(line.left(1000).section('\t', 2)).hasMatch();
}

bool looksLikeJsonLogLine(const QJsonValue& value) {
    const QJsonObject object = value.toObject();
    return std::ranges::any_of(QStringList{"message", "msg", "log", "level", "logger", "loggerName"},
                               [&](const QString& key) { return object.contains(key); });
}

bool isToolChatter(const QString& line) {
    static const QRegularExpression chatter(R"(^[\s\[\],]*$|^% |^Processed a total of )");
    return chatter.match(line).hasMatch();
}

bool endsInNull(const QString& line) {
    static const QRegularExpression null(R"((^|[\s:|])(null|NULL)$)");
    return null.match(line.right(5)).hasMatch();
}

/// Where the quote is that closes the JSON string which opens at `start`, or -1.
qsizetype endOfString(QStringView text, qsizetype start) {
    for (qsizetype end = text.indexOf(u'"', start + 1); end >= 0; end = text.indexOf(u'"', end + 1)) {
        qsizetype backslashes = 0;
        while (text[end - backslashes - 1] == u'\\')
            ++backslashes;
        if (backslashes % 2 == 0)
            return end;
    }
    return -1;
}

/// Whether `text` ends inside a JSON object, rather than after one such as a log collector's labels.
bool endsInsideJson(QStringView text) {
    const qsizetype start = text.indexOf(u"{\"");
    int depth = 0;
    for (qsizetype at = start; start >= 0 && at < text.size(); ++at) {
        if (text[at] == u'"') {
            at = endOfString(text, at);
            if (at < 0)
                break;
        } else if (text[at] == u'{') {
            ++depth;
        } else if (text[at] == u'}') {
            --depth;
        }
    }
    return depth > 0;
}

/// What stood between two pieces of a wrapped notification. Wrapping at a space drops it, and wrapping at a column
/// drops nothing, so the notification's own form has to tell.
QString spaceBetween(const QString& before, const QString& after) {
    static const QRegularExpression dropped(
        R"(,\n[A-Za-z_]+=|(Initial|Incremental)\nSnapshot|Status\n[A-Z]|Notification\nService)");
    constexpr qsizetype reach = 40;
    return dropped.match(before.right(reach) + '\n' + after.left(reach)).hasMatch() ? " " : "";
}

/// Whether the brace at `at` opens JSON rather than something like a key printed as `Struct{id=…}`.
bool opensObject(const QString& line, qsizetype at) {
    const QStringView rest = QStringView(line).sliced(at + 1).trimmed();
    return at == 0 || rest.isEmpty() || rest.front() == '"';
}

qsizetype indentOf(const QString& line) {
    return std::ranges::find_if_not(line, [](QChar each) { return each.isSpace(); }) - line.begin();
}

} // namespace

void TextScanner::reject(Harvest& harvest, qint64 line, const QString& reason) const {
    if (harvest.unreadable.isEmpty() || harvest.unreadable.last().line != line)
        harvest.reject({line, QString("line %1").arg(line), reason});
}

void TextScanner::readMessage() {
    ++m_messageAttempts;
    if (const auto notification = Notification::fromLogLine(m_message)) {
        m_harvest.notifications << *notification;
        m_message.clear();
    }
}

void TextScanner::abandonMessage() {
    if (!m_message.isEmpty())
        reject(m_harvest, m_messageLine, "the notification in this log line is cut short or malformed");
    m_message.clear();
}

/// True if the line was taken as more of a notification that began on an earlier one.
bool TextScanner::continueMessage(const QString& line) {
    constexpr int mostAttempts = 8;
    // Kubernetes cuts a long line into pieces, and puts this in front of each.
    static const QRegularExpression containerPrefix(R"(^\d{4}-\S+ std(out|err) [PF] )");
    if (m_message.isEmpty())
        return false;
    const QString piece = line.mid(containerPrefix.match(line).capturedLength());
    if (piece.isEmpty() || piece.startsWith("{\"") || piece.contains(Notification::logMarker) ||
        looksLikeLogLine(piece) || m_messageAttempts >= mostAttempts || m_message.size() > longestRecord) {
        abandonMessage();
        return false;
    }
    m_message += spaceBetween(m_message, piece) + piece;
    if (piece.contains('}'))
        readMessage();
    return true;
}

void TextScanner::addLine(const QString& text) {
    ++m_line;
    QString line = withoutColours(text);
    const QString lastLineEnd = m_lineEnd;
    const QLatin1String logMarker(Notification::logMarker);
    m_lineEnd = line.right(logMarker.size() - 1);
    if (continueMessage(line))
        return;
    // The marker itself may have been wrapped.
    if (m_open.empty() && !line.startsWith(logMarker) && lastLineEnd.contains('[')) {
        const QString begun = lastLineEnd.mid(lastLineEnd.lastIndexOf('['));
        if (const QString joined = begun + spaceBetween(begun, line) + line; joined.startsWith(logMarker))
            line = joined;
    }
    // A record's own lines are indented further than its first, so this is the next record.
    const qsizetype indent = indentOf(line);
    if (!m_open.empty() && indent < line.size() && indent <= m_valueIndent && line[indent] != '}' &&
        line[indent] != '"' && line[indent] != ']')
        abandonValue("the JSON is cut short");

    if (m_nullLine == 0 && m_open.empty() && endsInNull(line))
        m_nullLine = m_line;
    const qsizetype marker = line.indexOf(logMarker);
    if (marker >= 0 && m_open.empty() && !endsInsideJson(QStringView(line).first(marker))) {
        m_isLog = true;
        // Several share a line if its ends were lost, or are bare carriage returns.
        for (const QString& message : line.mid(marker + logMarker.size()).split(Notification::logMarker)) {
            abandonMessage();
            m_message = logMarker + message;
            m_messageLine = m_line;
            m_messageAttempts = 0;
            readMessage();
        }
    } else if (m_open.empty() && looksLikeLogLine(line)) {
        m_isLog = true;
    } else {
        scanJson(line);
    }
}

void TextScanner::scanJson(const QString& line) {
    constexpr size_t deepest = 200;
    bool sawJson = !m_open.empty();
    for (qsizetype at = 0; at < line.size(); ++at) {
        const QChar each = line[at];
        if (m_open.empty()) {
            if (each != '{' || !opensObject(line, at))
                continue;
            sawJson = true;
            m_valueLine = m_line;
            m_valueIndent = indentOf(line);
        }
        m_value += each;
        if (each == '"') {
            const qsizetype end = endOfString(line, at);
            m_value += QStringView(line).sliced(at + 1, (end < 0 ? line.size() - 1 : end) - at);
            if (end < 0) {
                abandonValue("the JSON is cut short");
                return;
            }
            at = end;
        } else if (each == '{') {
            m_open.push_back(m_value.size() - 1);
        } else if (each == '}') {
            closeValue();
        }
        if (m_open.size() > deepest || m_value.size() > longestRecord) {
            abandonValue("the JSON is nested too deeply or is larger than 64 MB");
            return;
        }
    }
    if (!sawJson && !isToolChatter(line) && !endsInNull(line))
        reject(m_strays, m_line, "it is neither JSON nor a log line");
}

void TextScanner::closeValue() {
    const qsizetype start = m_open.back();
    m_open.pop_back();
    if (!m_open.empty()) {
        const bool innermost = m_salvage.isEmpty() || m_salvage.last().first < start;
        if (innermost && QStringView(m_value).sliced(start).contains(u"\"aggregate"))
            m_salvage.emplaceBack(start, m_value.size() - start);
        return;
    }
    const auto json = parseJson(m_value.toUtf8());
    if (!json) {
        abandonValue("it is not valid JSON");
        return;
    }
    const bool understood = harvestJson(*json, m_harvest.notifications);
    m_isLog = m_isLog || looksLikeJsonLogLine(*json);
    if (!understood && m_value.contains(Notification::logMarker))
        reject(m_harvest, m_valueLine, "the notification in this log line is cut short or malformed");
    else if (!understood)
        reject(m_strays, m_valueLine, "it is JSON, but has no type and aggregate_type");
    m_value.clear();
    m_salvage.clear();
}

void TextScanner::abandonValue(const QString& reason) {
    const bool wasNotification = m_value.contains("\"aggregate") || m_value.contains(Notification::logMarker) ||
                                 m_value.startsWith("{\"id\"") || m_value.startsWith("{\"schema\"");
    reject(wasNotification ? m_harvest : m_strays, m_valueLine, reason);
    for (const auto& [start, size] : std::as_const(m_salvage))
        harvestJson(parseJson(m_value.mid(start, size).toUtf8()).value_or(QJsonValue()), m_harvest.notifications);
    m_value.clear();
    m_open.clear();
    m_salvage.clear();
}

Harvest TextScanner::take(bool atEnd) {
    abandonMessage();
    if (atEnd && !m_isLog && m_nullLine > 0 && m_harvest.notifications.isEmpty())
        reject(m_strays, m_nullLine, nullValueReason());
    if (atEnd && !m_open.empty())
        abandonValue("the JSON is cut short");
    const Harvest strays = std::exchange(m_strays, {});
    if (!m_isLog) {
        m_harvest.unreadable << strays.unreadable;
        m_harvest.unreadableCount += strays.unreadableCount;
        std::ranges::stable_sort(m_harvest.unreadable, {}, &Unreadable::line);
        m_harvest.unreadable = m_harvest.unreadable.mid(0, Harvest::mostListed);
    }
    return std::exchange(m_harvest, {});
}

Result<Harvest> readNotificationFile(const QString& path, const std::function<bool(double)>& progress) {
    constexpr qint64 linesBetweenReports = 2000;
    QFile file(path);
    if (QFileInfo(path).isDir())
        return invalid(path + ": this is a folder, not a file");
    if (!file.open(QIODevice::ReadOnly))
        return invalid(path + ": " + file.errorString());
    if (file.peek(2) == "\x1f\x8b")
        return invalid(path + ": the file is compressed; unpack it first");

    QTextStream stream(&file);
    stream.setEncoding(QStringConverter::encodingForData(file.peek(4), u'{').value_or(QStringConverter::Utf8));
    TextScanner scanner;
    QString line;
    for (qint64 count = 0; stream.readLineInto(&line, TextScanner::longestRecord); ++count) {
        scanner.addLine(line);
        if (progress && count % linesBetweenReports == 0 &&
            !progress(static_cast<double>(file.pos()) / static_cast<double>(std::max<qint64>(1, file.size()))))
            return fail(Failure::Kind::Stopped, "cancelled");
    }
    Harvest harvest = scanner.take(true);
    if (harvest.notifications.isEmpty() && !harvest.unreadable.isEmpty())
        return invalid(QString("%1: no notification could be read; %2: %3")
                           .arg(path, harvest.unreadable.first().place, harvest.unreadable.first().reason));
    Harvest marked;
    marked.addChannel(std::move(harvest), Notification::File);
    return marked;
}

} // namespace hw::debezium
