#include "models/clients/pgwire/sql_rows.h"

#include <QJsonObject>
#include <QRegularExpression>

#include <libpq-fe.h>

namespace hw {
namespace {

/// {plain,"with \"odd\" characters"}
QJsonArray itemsOf(const QString& array) {
    static const QRegularExpression item(R"re("((?:[^"\\]|\\.)*)"|([^{},]+))re");
    static const QRegularExpression escape(R"(\\(.))");
    QJsonArray items;
    for (const QRegularExpressionMatch& match : item.globalMatch(array))
        items << match.captured(1).replace(escape, "\\1") + match.captured(2);
    return items;
}

/// "2026-12-25 13:00:00.5+01". One with no offset is in UTC.
QString inRfc3339(QString time) {
    static const QRegularExpression offset(R"(:[\d.]+[+-]\d\d(:\d\d)?\z)");
    const QRegularExpressionMatch match = offset.match(time);
    const QString rest = match.captured(1).isEmpty() ? ":00" : "";
    return time.replace(' ', 'T') + (match.hasMatch() ? rest : QString("Z"));
}

QJsonValue valueOf(const QString& text, Oid type) {
    // From pg_type.
    constexpr Oid textArray = 1009;
    constexpr Oid timestamp = 1114;
    constexpr Oid timestampWithZone = 1184;
    if (type == textArray)
        return itemsOf(text);
    return type == timestamp || type == timestampWithZone ? inRfc3339(text) : text;
}

} // namespace

QJsonArray rowsOf(const pg_result* result) {
    QJsonArray rows;
    for (int row = 0; row < PQntuples(result); ++row) {
        QJsonObject values;
        for (int column = 0; column < PQnfields(result); ++column) {
            const QString text = QString::fromUtf8(PQgetvalue(result, row, column));
            values.insert(QString::fromUtf8(PQfname(result, column)),
                          PQgetisnull(result, row, column) ? QJsonValue() : valueOf(text, PQftype(result, column)));
        }
        rows << values;
    }
    return rows;
}

} // namespace hw
