#pragma once

#include "models/core/result.h"

#include <QJsonArray>
#include <QJsonObject>

#include <optional>

/// Defensive JSON reading, for replies and for files as people save them.
namespace hw {

struct JsonOutline;

/// A reply's object or array. The failure says what came instead. Once parsed it may take 512 MB, or `replyLimit`.
Result<QJsonValue> parseJson(const QByteArray& bytes, std::optional<qint64> replyLimit = {});

/// A file's object, in UTF-8, UTF-16 or UTF-32, with or without a BOM. The failure names the file and the line.
Result<QJsonObject> readJsonFile(const QString& path, JsonOutline* outline = nullptr);

/// The text of a file's bytes, in any of those encodings.
Result<QString> decodeText(const QByteArray& bytes);

/// An exact integer, quoted or bare.
std::optional<qint64> integerOf(const QJsonValue& value);

/// A string, or the digits of a bare integer; otherwise empty.
QString textOf(const QJsonValue& value);

/// The member named `snake_case`, or its camelCase twin.
QJsonValue member(const QJsonObject& object, const QString& snakeCase);

QJsonObject objectOf(const QMap<QString, QString>& texts);
QByteArray compactJson(const QJsonValue& objectOrArray);

template <class T>
QJsonValue orNull(const std::optional<T>& value) {
    return value ? QJsonValue(*value) : QJsonValue(QJsonValue::Null);
}

} // namespace hw
