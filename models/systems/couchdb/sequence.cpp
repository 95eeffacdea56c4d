#include "models/systems/couchdb/sequence.h"

#include "models/text/json.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw::couchdb {

std::optional<Sequence> Sequence::parse(const QJsonValue& value) {
    static const QRegularExpression prefix(R"(^\[?\s*(\d{1,18})(?:$|-|\s*,))");
    const QString token = value.isArray() ? QString::fromUtf8(compactJson(value)) : textOf(value);
    if (token.isEmpty())
        return std::nullopt;
    const auto match = prefix.match(token);
    return Sequence{token, match.hasMatch() ? std::optional(match.captured(1).toLongLong()) : std::nullopt};
}

QString Sequence::text() const {
    constexpr int shown = 12;
    if (number)
        return grouped(*number);
    return token.size() > shown ? token.left(shown) + u'…' : token;
}

bool Sequence::samePlace(const Sequence& other) const {
    return number ? number == other.number : token == other.token;
}

std::optional<qint64> distance(const Sequence& from, const Sequence& to) {
    if (from.number && to.number)
        return std::max<qint64>(0, *to.number - *from.number);
    return from.token == to.token || to.isStart() ? std::optional<qint64>(0) : std::nullopt;
}

} // namespace hw::couchdb
