#include "models/text/wording.h"

#include <QDateTime>
#include <QHash>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace hw {
namespace {

QDateTime inZone(Instant time, Zone zone) {
    return zone == Zone::Utc ? QDateTime::fromMSecsSinceEpoch(unixMs(time), QTimeZone::utc())
                             : QDateTime::fromMSecsSinceEpoch(unixMs(time));
}

std::optional<Instant> ifValid(const QDateTime& time) {
    if (!time.isValid())
        return std::nullopt;
    return fromUnixMs(time.toMSecsSinceEpoch());
}

QString twoUnits(qint64 large, const char* largeUnit, qint64 small, const char* smallUnit, int width) {
    const QString first = QString("%1 %2").arg(large).arg(largeUnit);
    return small == 0 ? first : QString("%1 %2 %3").arg(first).arg(small, width, 10, QChar('0')).arg(smallUnit);
}

} // namespace

QString spelled(Duration duration) {
    const qint64 seconds = std::max<qint64>(0, duration / 1s);
    if (duration > 0ms && duration < 1s)
        return QString("%1 ms").arg(duration.count());
    if (seconds < 60)
        return QString("%1 s").arg(seconds);
    if (seconds < 3600)
        return twoUnits(seconds / 60, "min", seconds % 60, "s", 2);
    if (seconds < 86400)
        return twoUnits(seconds / 3600, "h", seconds / 60 % 60, "min", 2);
    return twoUnits(seconds / 86400, "d", seconds / 3600 % 24, "h", 1);
}

QString roughly(Duration duration) {
    if (duration < 1min)
        return spelled(std::chrono::floor<std::chrono::seconds>(duration));
    return spelled(std::chrono::floor<std::chrono::minutes>(duration));
}

QString grouped(qint64 number) {
    return QLocale(QLocale::English).toString(number);
}

QString measured(double number) {
    if (std::abs(number) >= 100)
        return QLocale(QLocale::English).toString(number, 'f', 0);
    return QString::number(std::abs(number) < 0.001 ? 0 : number, 'g', 3);
}

QString inBytes(double bytes) {
    constexpr double step = 1024;
    static const QStringList units{"bytes", "kB", "MB", "GB", "TB"};
    qsizetype unit = 0;
    for (; bytes >= step && unit < units.size() - 1; ++unit)
        bytes /= step;
    const QString number = bytes < 10 ? QString::number(std::round(bytes * 10) / 10) : grouped(qRound64(bytes));
    return number + ' ' + units[unit];
}

QString counted(qint64 count, const QString& noun) {
    return grouped(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString capitalised(const QString& text) {
    return text.left(1).toUpper() + text.mid(1);
}

QString inWords(const QString& identifier) {
    const QString words = identifier.toLower().replace('_', ' ');
    return capitalised(words);
}

QString sentence(QString text) {
    text = text.trimmed();
    if (text.isEmpty())
        return text;
    // An address or a key at the start keeps its spelling.
    static const QRegularExpression plainWord(R"(^[a-z']+,? )");
    if (plainWord.match(text).hasMatch())
        text[0] = text[0].toUpper();
    return text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

QString plainLine(QString text) {
    return text
        .removeIf([](QChar each) {
            return each.category() == QChar::Other_Format ||
                   (each.category() == QChar::Other_Control && !each.isSpace());
        })
        .simplified();
}

QString joinedLines(QStringList lines) {
    return lines.replaceInStrings(u"\n", u" ").join('\n') + '\n';
}

QString compactly(Duration duration) {
    QString text;
    for (const auto& [unit, name] :
         {std::pair<Duration, const char*>{24h, "d"}, {1h, "h"}, {1min, "m"}, {1s, "s"}, {1ms, "ms"}}) {
        text += duration >= unit ? QString::number(duration / unit) + name : QString();
        duration %= unit;
    }
    return text.isEmpty() ? "0s" : text;
}

QString zoneName(Zone zone, Instant time) {
    return zone == Zone::Utc ? QStringLiteral("UTC") : inZone(time, zone).timeZoneAbbreviation();
}

Duration zoneOffset(Zone zone, Instant time) {
    return std::chrono::seconds(inZone(time, zone).offsetFromUtc());
}

QString timeText(Instant time, Zone zone, const QString& format) {
    return QLocale::c().toString(inZone(time, zone), format);
}

QString datedText(Instant time, Zone zone, Instant now) {
    const QDate date = inZone(time, zone).date();
    const QDate today = inZone(now, zone).date();
    if (date == today)
        return timeText(time, zone);
    return timeText(time, zone, date.year() == today.year() ? "d MMM HH:mm:ss" : "d MMM yyyy HH:mm");
}

QString rfc3339(Instant time) {
    return timeText(time, Zone::Utc, "yyyy-MM-dd'T'HH:mm:ss'Z'");
}

std::optional<Instant> parseRfc3339(const QString& text) {
    if (text.isEmpty())
        return std::nullopt;
    static const QRegularExpression zone(R"((Z|[+-]\d\d(:?\d\d)?)$)");
    return ifValid(QDateTime::fromString(zone.match(text).hasMatch() ? text : text + 'Z', Qt::ISODateWithMs));
}

std::optional<Instant> parseTypedTime(const QString& text, Zone zone, Instant now) {
    static const QRegularExpression ago(R"(^(?:-(.+)|(.+)ago)$)", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression form(
        R"(^(?:(\d{4}-\d\d-\d\d)[ T])?(\d?\d):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d:?\d\d)?$)");
    if (const auto match = ago.match(text.trimmed()); match.hasMatch()) {
        const auto duration = parseDuration(match.captured(1) + match.captured(2));
        return duration ? std::optional(now - *duration) : std::nullopt;
    }
    const auto match = form.match(text.simplified().toUpper());
    const QTime timeOfDay(match.captured(2).toInt(), match.captured(3).toInt(), match.captured(4).toInt());
    if (!match.hasMatch() || !timeOfDay.isValid())
        return std::nullopt;
    const QString offset =
        match.captured(5).isEmpty() && zone == Zone::Utc ? "Z" : match.captured(5).replace("UTC", "Z");
    const auto on = [&](const QString& date) {
        return ifValid(QDateTime::fromString(date + 'T' + timeOfDay.toString(Qt::ISODate) + offset, Qt::ISODate));
    };
    if (!match.captured(1).isEmpty())
        return on(match.captured(1));
    for (const int days : {1, 0, -1, -2}) {
        if (const auto time = on(inZone(now, zone).date().addDays(days).toString(Qt::ISODate)); time && time <= now)
            return time;
    }
    return std::nullopt;
}

QString typedTime(Instant time, Zone zone) {
    return timeText(time, zone, "yyyy-MM-dd HH:mm:ss");
}

std::optional<Instant> parseHttpDate(const QString& text) {
    return ifValid(QDateTime::fromString(QString(text).replace(" GMT", " +0000"), Qt::RFC2822Date));
}

std::optional<Duration> parseDuration(const QString& text) {
    static const QRegularExpression term(R"(\G\s*(\d{1,9}(?:\.\d{1,9})?)\s*(ms|min|s|m|h|d))");
    static const QHash<QString, Duration> units{{"ms", 1ms},   {"s", 1s}, {"m", 1min},
                                                {"min", 1min}, {"h", 1h}, {"d", 24h}};
    constexpr Duration longest = 24h * 3650;
    const QString terms = text.trimmed().toLower();
    Duration total{};
    qsizetype end = 0;
    for (auto matches = term.globalMatch(terms); matches.hasNext() && total <= longest;) {
        const auto match = matches.next();
        total += std::chrono::round<Duration>(match.captured(1).toDouble() * units[match.captured(2)]);
        end = match.capturedEnd();
    }
    if (end == 0 || end != terms.size() || total > longest)
        return std::nullopt;
    return total;
}

} // namespace hw
