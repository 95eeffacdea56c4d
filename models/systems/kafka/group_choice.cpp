#include "models/systems/kafka/group_choice.h"

#include <algorithm>

namespace hw::kafka {

Result<GroupChoice> GroupChoice::fromList(const QJsonValue& list) {
    if (!list.isArray() && !list.isString() && !list.isUndefined() && !list.isNull())
        return invalid(R"(kafka.groups must be a list of patterns, such as ["search-.*"])");
    GroupChoice choice;
    for (const QString& pattern : list.toVariant().toStringList()) {
        if (const QRegularExpression written(pattern); !written.isValid())
            return invalid(QString("kafka.groups: \"%1\" is not a regular expression: %2. Write .* for any text")
                               .arg(pattern, written.errorString()));
        choice.m_patterns << QRegularExpression(QRegularExpression::anchoredPattern(pattern));
    }
    return choice;
}

bool GroupChoice::isWritten(const QString& topic) const {
    return m_followed && std::ranges::any_of(*m_followed, [&](const Endpoint& endpoint) {
               return endpoint.kind == Endpoint::Kind::Topic && endpoint.covers(topic);
           });
}

bool GroupChoice::names(const QString& group) const {
    if (std::ranges::any_of(m_patterns, [&](const QRegularExpression& each) { return group.contains(each); }))
        return true;
    if (!m_followed)
        return false;
    const bool anyWriter = std::ranges::count(*m_followed, Endpoint::Kind::Topic, &Endpoint::kind) > 0;
    return (m_patterns.isEmpty() && !anyWriter) || isSinksGroup(group);
}

bool GroupChoice::isSinksGroup(const QString& group) const {
    return m_followed && m_followed->contains({.kind = Endpoint::Kind::Group, .name = group});
}

} // namespace hw::kafka
