#include "models/engine/coincidence.h"

#include "models/core/shared_catalogue.h"
#include "models/text/wording.h"

namespace hw {

bool sharesAServer(const QStringList& servers, const QStringList& wanted) {
    return std::ranges::any_of(wanted, [&](const QString& server) {
        return servers.contains(server) || servers.contains(server.left(server.lastIndexOf(':')));
    });
}

std::optional<Coincidence> coincidenceAmong(const QList<const Finding*>& others, const Finding& finding) {
    constexpr Duration justBefore = 15min;
    // One rule dates trouble from the last progress before it, and another from the first poll after it.
    constexpr Duration sameMoment = 45s;
    const auto rank = [](const Finding* each) { return std::pair(urgency(each->diagnosis.severity), each->since); };

    const Finding* first = nullptr;
    for (const Finding* other : others) {
        const Duration lead = finding.since - other->since;
        // What goes wrong among a server's readers does not hold up its writers.
        const Role role = other->diagnosis.role;
        const bool isDownstream = role == Role::Unread || role == Role::Backlog || role == Role::Late ||
                                  other->rule == shared_rules::gone.id;
        if (lead < -sameMoment || lead > justBefore || isDownstream)
            continue;
        if (!first || rank(other) < rank(first))
            first = other;
    }
    if (!first)
        return std::nullopt;

    const Duration lead = finding.since - first->since;
    const QString when = lead > sameMoment ? roughly(lead) + " after" : QString("at the same time as");
    return Coincidence{.since = first->since,
                       .label = first->label(),
                       .text = QString("It began %1 “%2” on %3, which it delivers to. The times are close, but "
                                       "that is not a proven cause.")
                                   .arg(when, first->diagnosis.summary, first->sourceName)};
}

} // namespace hw
