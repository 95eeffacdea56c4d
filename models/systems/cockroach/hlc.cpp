#include "models/systems/cockroach/hlc.h"

#include <QRegularExpression>

namespace hw::cockroach {

std::optional<Hlc> Hlc::parse(const QString& decimal) {
    static const QRegularExpression form(R"(^(\d{1,19})(?:\.(\d{1,10}))?$)");
    const auto match = form.match(decimal.trimmed());
    const qint64 wall = match.captured(1).toLongLong();
    if (wall <= 0)
        return std::nullopt;
    return Hlc{wall, match.captured(2).leftJustified(10, '0').toLongLong()};
}

} // namespace hw::cockroach
