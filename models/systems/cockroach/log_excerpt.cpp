#include "models/systems/cockroach/log_excerpt.h"

#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QRegularExpression>
#include <QTextStream>

namespace hw::cockroach {
namespace {

LogExcerpt::Line parseLogLine(const QString& text) {
    // "W250310 14:09:10.047524 812 ccl/changefeedccl/sink_kafka.go:71 ⋮ [n1,job=…] 12  message"
    static const QRegularExpression header(
        R"(^[IWEF](\d\d)(\d\d)(\d\d) (\d\d:\d\d:\d\d)\S* +\d+ \S+:\d+ +(?:⋮ )?(.*))");
    if (const auto match = header.match(text); match.hasMatch())
        return {.time = QString("20%1-%2-%3 %4")
                            .arg(match.captured(1), match.captured(2), match.captured(3), match.captured(4)),
                .message = match.captured(5)};
    const QJsonValue json = text.startsWith('{') ? parseJson(text.toUtf8()).value_or(QJsonValue()) : QJsonValue();
    if (!json["message"].isString())
        return {.message = text};
    const qint64 seconds = json["timestamp"].toString().section('.', 0, 0).left(10).toLongLong();
    return {.time =
                seconds > 0 ? timeText(fromUnixMs(seconds * 1000), Zone::Utc, "yyyy-MM-dd HH:mm:ss") : QString(),
            .message = json["message"].toString()};
}

} // namespace

bool LogExcerpt::recognises(const QByteArray& head) {
    static const QRegularExpression mark(R"(^[IWEF]\d{6} \d\d:\d\d:\d\d\.\d+ |"channel_numeric"|"redactable")",
                                         QRegularExpression::MultilineOption);
    return mark.match(QString::fromUtf8(head)).hasMatch();
}

LogExcerpt LogExcerpt::read(QIODevice& log, const std::function<bool()>& keepGoing) {
    constexpr qint64 longestLine = qint64{1024} * 1024;
    static const QRegularExpression failure(
        "connection refused|connection reset|broken pipe|no such host|i/o timeout|unexpected EOF|"
        "run out of available brokers|failed to connect|unable to (open|dial)|no route to host|"
        "handshake|x509|SASL.*fail|got error from broker",
        QRegularExpression::CaseInsensitiveOption);
    LogExcerpt found;
    QTextStream stream(&log);
    for (QString text; keepGoing() && stream.readLineInto(&text, longestLine);) {
        ++found.linesRead;
        if (!text.contains("changefeed", Qt::CaseInsensitive) && !text.contains("kafka-producer"))
            continue;
        Line line = parseLogLine(text);
        line.number = found.linesRead;
        line.message = excerpt(line.message.remove(u'‹').remove(u'›'), 1000);
        line.connectionFailure = line.message.contains(failure);
        ++found.matching;
        found.connectionFailures += line.connectionFailure ? 1 : 0;
        found.lines << line;
        if (found.lines.size() > mostLines)
            found.lines.removeFirst();
    }
    return found;
}

} // namespace hw::cockroach
