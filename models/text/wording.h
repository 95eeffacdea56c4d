#pragma once

#include "models/core/clock.h"

#include <QString>

#include <cstdint>
#include <optional>

/// The one place where numbers, durations and times become text, and text becomes them.
namespace hw {

enum class Zone : std::uint8_t { Utc, Local };

QString spelled(Duration duration);                 ///< "27 min 04 s"
QString roughly(Duration duration);                 ///< "27 min"
QString grouped(qint64 number);                     ///< "31,004"
QString measured(double number);                    ///< "31,004" or "0.25": three significant digits below 100
QString inBytes(double bytes);                      ///< "81 MB" or "6.1 GB", in powers of 1,024
QString counted(qint64 count, const QString& noun); ///< "1 change", "17,206 changes"
QString capitalised(const QString& text);           ///< The rest keeps its spelling.
QString inWords(const QString& identifier);         ///< "keeping_up" and "KEEPING_UP" become "Keeping up"
QString sentence(QString text);                     ///< With a capital and a full stop.

/// On one line, without control characters or marks that would turn the text around it backwards.
QString plainLine(QString text);
/// Each on exactly one line, so that a name with a line break in it cannot pass for another entry.
QString joinedLines(QStringList lines);
/// The shortest form that `parseDuration` reads: "1h30m".
QString compactly(Duration duration);

QString zoneName(Zone zone, Instant time);
Duration zoneOffset(Zone zone, Instant time);
/// `format` is a QDateTime pattern.
QString timeText(Instant time, Zone zone, const QString& format = QStringLiteral("HH:mm:ss"));
/// The time of day, after the date unless that is `now`'s.
QString datedText(Instant time, Zone zone, Instant now);
QString rfc3339(Instant time);

std::optional<Instant> parseRfc3339(const QString& text);
/// As people type it: "14:05", which is the last one before `now`; "2026-12-25 14:05:30"; "20m ago"; or RFC 3339.
std::optional<Instant> parseTypedTime(const QString& text, Zone zone, Instant now);
/// A form that `parseTypedTime` reads back.
QString typedTime(Instant time, Zone zone);
/// "Fri, 25 Dec 2026 02:45:22 GMT"
std::optional<Instant> parseHttpDate(const QString& text);
/// "500ms", "30s", "1h30m", "7d". A bare number has no unit and is refused.
std::optional<Duration> parseDuration(const QString& text);

} // namespace hw
