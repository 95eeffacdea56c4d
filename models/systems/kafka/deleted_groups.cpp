#include "models/systems/kafka/deleted_groups.h"

#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

std::optional<qint64> commitOn(const Group::Partition& partition, const GroupView& view) {
    const auto commit = view.group.commits->constFind({partition.topic, partition.number});
    return commit == view.group.commits->cend() ? std::nullopt : std::optional(*commit);
}

QString offsetsText(const QList<Group::Partition>& partitions) {
    QStringList offsets;
    for (const Group::Partition& partition : partitions) {
        offsets << QString("offset %1 on %2")
                       .arg(partition.committed.value_or(0))
                       .arg(partitionText({partition.topic, partition.number}));
    }
    return offsets.join(", ");
}

} // namespace

void DeletedGroups::note(const QString& name, const Group& last, Instant now) {
    constexpr qsizetype mostKept = 10;
    QList<Group::Partition> unread = last.behind;
    unread.removeIf([](const Group::Partition& partition) { return !partition.committed; });
    if (unread.isEmpty())
        return;
    QList<Deletion>& deletions = m_deletions[name];
    const qint64 number = deletions.isEmpty() ? 1 : deletions.last().number + 1;
    // The first one stays, since a reset to its offsets makes up for all the others.
    if (deletions.size() == mostKept)
        deletions.removeAt(1);
    deletions << Deletion{.number = number, .time = now, .unread = unread};
}

void DeletedGroups::forgetOld(Instant now) {
    // Forgetting one deletion of several could bring a dismissed finding back with another cause.
    m_deletions.removeIf(
        [now](const auto& each) { return each.value().isEmpty() || now - each.value().last().time > 7 * 24h; });
}

std::optional<Diagnosis> DeletedGroups::judge(const GroupView& view) {
    const auto deletions = m_deletions.find(view.group.listed.id);
    if (deletions == m_deletions.end())
        return std::nullopt;
    const auto hasCommit = [&view](const Group::Partition& each) { return commitOn(each, view).has_value(); };
    QList<Deletion> passed;
    for (Deletion& deletion : *deletions) {
        deletion.unread.removeIf([&](const Group::Partition& each) {
            return hasCommit(each) && commitOn(each, view) <= each.committed;
        });
        if (std::ranges::any_of(std::as_const(deletion.unread), hasCommit))
            passed << deletion;
    }
    deletions->removeIf([](const Deletion& each) { return each.unread.isEmpty(); });
    if (passed.isEmpty())
        return std::nullopt;

    const auto timeOf = [&view](const Deletion& each) { return datedText(each.time, Zone::Utc, view.now); };
    QStringList details;
    for (const Deletion& deletion : std::as_const(passed))
        details << QString("When it was deleted at %1 UTC, it was at %2.")
                       .arg(timeOf(deletion), offsetsText(deletion.unread));
    if (passed.size() > 1)
        details << "Reset it to the offsets of the first deletion that nobody has dealt with.";
    const Deletion& latest = passed.last();
    return Diagnosis{
        .severity = rule::groupMayHaveSkipped.severity,
        .summary = view.subject() + " may have skipped messages",
        .evidence = QString("It was deleted at %1 UTC, while messages waited for it. It is back and has committed "
                            "past them, but Kafka does not show whether it read them.")
                        .arg(timeOf(latest)),
        .nextStep = "If its consumers have auto.offset.reset=earliest, dismiss this finding. If not, stop them, "
                    "reset the group to the offsets under Details, and start them again.",
        .cause = latest.number == 1 ? "deleted" : QString("deleted %1 times").arg(latest.number),
        .dismissible = true,
        .mayLoseData = true,
        .details = details.join(' ')};
}

} // namespace hw::kafka
