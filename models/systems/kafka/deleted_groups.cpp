#include "models/systems/kafka/deleted_groups.h"

#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {

void DeletedGroups::note(const QString& name, const Group& last, Instant now) {
    // What an earlier deletion left in doubt lies further back, and stays in doubt.
    if (m_deletions.contains(name))
        return;
    QList<Group::Partition> unread = last.behind;
    unread.removeIf([](const Group::Partition& partition) { return !partition.committed; });
    if (!unread.isEmpty())
        m_deletions.insert(name, {.time = now, .unread = unread});
}

void DeletedGroups::forgetOld(Instant now) {
    m_deletions.removeIf([now](const auto& each) { return now - each.value().time > 7 * 24h; });
}

std::optional<Diagnosis> DeletedGroups::judge(const GroupView& view) {
    const auto deletion = m_deletions.find(view.group.listed.id);
    if (deletion == m_deletions.end())
        return std::nullopt;
    const auto commitOn = [&view](const Group::Partition& partition) -> std::optional<qint64> {
        const auto commit = view.group.commits->constFind({partition.topic, partition.number});
        return commit == view.group.commits->cend() ? std::nullopt : std::optional(*commit);
    };
    deletion->unread.removeIf([&](const Group::Partition& partition) {
        return commitOn(partition) && commitOn(partition) <= partition.committed;
    });
    if (deletion->unread.isEmpty()) {
        m_deletions.erase(deletion);
        return std::nullopt;
    }
    if (std::ranges::none_of(std::as_const(deletion->unread),
                             [&](const Group::Partition& each) { return commitOn(each).has_value(); }))
        return std::nullopt;

    QStringList offsets;
    for (const Group::Partition& partition : std::as_const(deletion->unread)) {
        offsets << QString("offset %1 on %2")
                       .arg(partition.committed.value_or(0))
                       .arg(partitionText({partition.topic, partition.number}));
    }
    return Diagnosis{
        .severity = rule::groupMayHaveSkipped.severity,
        .summary = view.subject() + " may have skipped messages",
        .evidence = QString("It was deleted at %1 UTC, while messages waited for it. It is back and has committed "
                            "past them, but Kafka does not show whether it read them.")
                        .arg(datedText(deletion->time, Zone::Utc, view.now)),
        .nextStep = "If its consumers have auto.offset.reset=earliest, dismiss this finding. If not, stop them, "
                    "reset the group to the offsets under Details, and start them again.",
        .cause = "deleted",
        .dismissible = true,
        .details = "When it was deleted, it was at " + offsets.join(", ") + '.'};
}

} // namespace hw::kafka
