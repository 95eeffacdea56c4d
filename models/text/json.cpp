#include "models/text/json.h"

#include "models/text/json_outline.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QStringDecoder>

#include <array>
#include <limits>
#include <numeric>

namespace hw {
namespace {

QString syntaxAdvice(const QString& text, qsizetype line) {
    const QString faulty = text.section('\n', line - 1, line - 1);
    if (faulty.contains(u'“') || faulty.contains(u'”'))
        return "That line has curly quotes; JSON needs straight ones.";
    if (faulty.contains(QChar::Nbsp))
        return "That line has a no-break space, as text copied from a web page may.";
    return "JSON needs double quotes, and allows no comments and no trailing commas.";
}

/// Whether it would take more memory than `limit` once parsed: its strings, and much more for its structure.
bool parsesToMoreThan(const QByteArray& bytes, qint64 limit) {
    // As measured with Qt 6.4.
    constexpr qint64 perKeyOrValue = 32;
    constexpr qint64 perContainer = 150;
    if (bytes.size() <= limit / perContainer)
        return false;
    // Counting is much faster than the scan, and errs only by also counting the signs within strings.
    static constexpr auto weights = [] {
        std::array<uchar, 256> each{};
        each[','] = each[':'] = perKeyOrValue;
        each['{'] = each['['] = perContainer;
        return each;
    }();
    const qint64 atMost =
        std::transform_reduce(bytes.begin(), bytes.end(), qint64{bytes.size()}, std::plus(),
                              [](char each) -> qint64 { return weights[static_cast<uchar>(each)]; });
    if (atMost <= limit)
        return false;

    qint64 size = 0;
    bool inString = false;
    bool escaped = false;
    for (const char each : bytes) {
        if (each == '"' && !escaped)
            inString = !inString;
        else if (inString)
            ++size;
        else if (each == ',' || each == ':')
            size += perKeyOrValue;
        else if (each == '{' || each == '[')
            size += perContainer;
        if (size > limit)
            return true;
        escaped = each == '\\' && !escaped;
    }
    return false;
}

} // namespace

Result<QJsonValue> parseJson(const QByteArray& bytes, std::optional<qint64> replyLimit) {
    constexpr qint64 megabyte = qint64{1024} * 1024;
    const qint64 limit = replyLimit.value_or(512 * megabyte);
    if (parsesToMoreThan(bytes, limit))
        return badReply(
            QString("answered with JSON that needs more than %1 MB of memory%2")
                .arg(grouped(limit / megabyte), replyLimit ? ": raise max_reply_mb if that is expected" : ""));
    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
    if (error.error == QJsonParseError::NoError)
        return document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object());
    if (bytes.left(256).trimmed().startsWith('<'))
        return badReply("answered with a web page instead of JSON: check the address and any proxy before it");
    if (bytes.isEmpty())
        return badReply("answered with nothing instead of JSON");
    return badReply(QString("answered with something that is not JSON (%1)").arg(error.errorString()));
}

Result<QString> decodeText(const QByteArray& bytes) {
    const auto encoding = QStringConverter::encodingForData(bytes, u'{').value_or(QStringConverter::Utf8);
    QStringDecoder decoder(encoding);
    QString text = decoder(bytes);
    if (decoder.hasError())
        return invalid("it is not UTF-8 or UTF-16 text; save it as UTF-8");
    return text;
}

Result<QJsonObject> readJsonFile(const QString& path, JsonOutline* outline) {
    constexpr qint64 largest = qint64{16} * 1024 * 1024;
    QFile file(path);
    if (QFileInfo(path).isDir())
        return invalid(path + ": this is a folder, not a file");
    if (!file.open(QIODevice::ReadOnly))
        return invalid(path + ": " + file.errorString());
    const QByteArray bytes = file.read(largest + 1);
    if (bytes.size() > largest)
        return invalid(path + ": the file is larger than 16 MB");
    const auto text = decodeText(bytes);
    if (!text)
        return invalid(path + ": " + text.error().message);
    if (text->trimmed().isEmpty())
        return invalid(path + ": the file is empty");

    const QByteArray utf8 = text->toUtf8();
    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(utf8, &error);
    if (error.error != QJsonParseError::NoError) {
        const qsizetype line = utf8.left(std::max(0, error.offset - 1)).count('\n') + 1;
        return invalid(QString("%1, line %2: not valid JSON (%3). %4")
                           .arg(path, QString::number(line), error.errorString(), syntaxAdvice(*text, line)));
    }
    if (!document.isObject())
        return invalid(path + ": expected a JSON object, {…}, but found a list");
    const JsonOutline found = JsonOutline::of(*text);
    if (const auto& repeat = found.repeat)
        return invalid(QString("%1, line %2: \"%3\" is given again after line %4; keep one of them")
                           .arg(path, QString::number(repeat->line), excerpt(repeat->key, 60),
                                QString::number(repeat->firstLine)));
    if (outline)
        *outline = found;
    return document.object();
}

std::optional<qint64> integerOf(const QJsonValue& value) {
    constexpr qint64 notAnInteger = std::numeric_limits<qint64>::min();
    bool ok = value.isDouble();
    const qint64 number = value.isString() ? value.toString().toLongLong(&ok) : value.toInteger(notAnInteger);
    return ok && number != notAnInteger ? std::optional(number) : std::nullopt;
}

QString textOf(const QJsonValue& value) {
    if (value.isString())
        return value.toString();
    const auto number = integerOf(value);
    return number ? QString::number(*number) : QString();
}

QJsonValue member(const QJsonObject& object, const QString& snakeCase) {
    if (const auto found = object.constFind(snakeCase); found != object.constEnd())
        return *found;
    QString camelCase;
    camelCase.reserve(snakeCase.size());
    bool beginsWord = false;
    for (const QChar each : snakeCase) {
        if (each != '_')
            camelCase += beginsWord ? each.toUpper() : each;
        beginsWord = each == '_' && !camelCase.isEmpty();
    }
    return object.value(camelCase);
}

QJsonObject objectOf(const QMap<QString, QString>& texts) {
    QJsonObject object;
    for (auto text = texts.begin(); text != texts.end(); ++text)
        object.insert(text.key(), *text);
    return object;
}

QByteArray compactJson(const QJsonValue& objectOrArray) {
    return (objectOrArray.isArray() ? QJsonDocument(objectOrArray.toArray())
                                    : QJsonDocument(objectOrArray.toObject()))
        .toJson(QJsonDocument::Compact);
}

} // namespace hw
