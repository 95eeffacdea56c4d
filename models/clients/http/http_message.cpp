#include "models/clients/http/http_message.h"

#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw {
namespace {

QString reasonIn(const QByteArray& body) {
    constexpr qsizetype longestReason = 200;
    if (const auto json = parseJson(body.left(65536))) {
        for (const char* key : {"reason", "message", "error"}) {
            const QJsonValue value = (*json)[key];
            if (const QString text = (value.isObject() ? value["message"] : value).toString(); !text.isEmpty())
                return excerpt(text, longestReason);
        }
        return {};
    }
    const QString text = QString::fromUtf8(body.left(4096)).trimmed();
    return text.startsWith('<') || !text.isValidUtf16() || text.contains(QChar::ReplacementCharacter)
               ? QString()
               : excerpt(text, longestReason);
}

} // namespace

Failure HttpReply::failure() const {
    using enum Failure::Kind;
    const QString reason = reasonIn(body);
    const QString detail =
        QString("(HTTP %1%2)").arg(QString::number(status), reason.isEmpty() ? "" : ": " + reason);
    if (status == 401)
        return {Forbidden, QString("%1 wants a login with more rights %2").arg(server, detail)};
    if (status == 403)
        return {Forbidden, QString("%1 does not let this user read that %2").arg(server, detail)};
    if (status == 404)
        return {NotFound,
                QString("%1 has no such page: check the address and the kind of server %2").arg(server, detail)};
    if (status == 429)
        return {BadReply, QString("%1 asks for fewer requests %2").arg(server, detail)};
    return {BadReply, QString("%1 answered with an error %2").arg(server, detail)};
}

Result<QJsonValue> HttpReply::json() const {
    if (!ok())
        return fail(failure());
    auto json = parseJson(body, largestParsed);
    return json ? json : badReply(server + ' ' + json.error().message);
}

Failure HttpReply::unexpected(const QString& expected) const {
    return {
        Failure::Kind::BadReply,
        QString("%1 answered, but not with %2: check the address and the kind of server").arg(server, expected)};
}

} // namespace hw
