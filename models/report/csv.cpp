#include "models/report/csv.h"

#include "models/text/wording.h"

#include <QLocale>
#include <QMap>
#include <QRegularExpression>

namespace hw {
namespace {

QString csvCell(const QString& text) {
    static const QRegularExpression number(R"(^-?\d+(\.\d+)?(e[+-]\d+)?$)");
    // Spreadsheets keep 15 digits, and drop zeros in front.
    static const QRegularExpression rounded(R"(^[-+]?(\d{16,}|0\d+)(\.\d+)?$|^\d+[eE]\d+$)");
    // Where the separator is a semicolon, what follows one begins a cell.
    static const QRegularExpression runs(R"((^|;)\s*(?=[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]))");
    QString cell = plainLine(text);
    if (rounded.match(cell).hasMatch())
        cell.prepend('\'');
    else if (number.match(cell).hasMatch() || cell.isEmpty())
        return cell;
    return '"' + cell.replace(runs, "\\1'").replace('"', "\"\"") + '"';
}

} // namespace

QByteArray asCsv(const QList<QStringList>& rows) {
    QByteArray csv = "\xEF\xBB\xBF";
    for (QStringList row : rows) {
        for (QString& cell : row)
            cell = csvCell(cell);
        csv += row.join(',').toUtf8() + "\r\n";
    }
    return csv;
}

QByteArray asCsv(const QStringList& labels, const QList<Trace>& traces, TimeRange range) {
    QMap<Instant, QStringList> rows;
    for (qsizetype line = 0; line < traces.size(); ++line) {
        for (const Point& point : traces[line]) {
            if (!range.contains(point.time))
                continue;
            QStringList& row = rows[point.time];
            row.resize(traces.size() + 1);
            row[0] = timeText(point.time, Zone::Utc, "yyyy-MM-dd'T'HH:mm:ss.zzz'Z'");
            row[line + 1] = point.exact ? QString::number(*point.exact) : QString::number(point.value, 'g', 15);
        }
    }
    return asCsv(QList<QStringList>{QStringList{"time"} + labels} + rows.values());
}

} // namespace hw
