#include "models/systems/kafka/group_rules.h"

#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

using GroupTrouble = std::optional<Diagnosis>;

QString backlogText(const GroupView& view) {
    const bool compacted = std::ranges::any_of(view.course.places, [](const Place& place) {
        return place.lag > 0 && place.retention && place.retention->compacts;
    });
    return QString("It has %1%2 waiting, the oldest for %3.")
        .arg(compacted ? "at most " : "", counted(view.lag, "message"), roughly(view.age));
}

/// Highwater fetches no record, so only a person can tell an aborted transaction from messages that wait.
QString abortedTransactionHint(const Place& place) {
    return QString(" If no transaction is open, and a read_committed consumer finds no message on %1 from offset "
                   "%2, only an aborted transaction waits there, which is harmless.")
        .arg(partitionText(place.id))
        .arg(place.end - place.lag);
}

GroupTrouble groupStalled(const GroupView& view) {
    if (view.state != GroupView::State::Stalled)
        return std::nullopt;
    const auto members = view.group.listed.members;
    Diagnosis diagnosis{.severity = rule::groupStalled.severity, .evidence = backlogText(view)};
    const PartitionId& first = view.stuck.first()->id;
    if (members == 0) {
        diagnosis.summary = view.subject() + " is stalled: it has no members";
        diagnosis.nextStep =
            "Start its consumers. If it is a batch job, set its stalled_after to more than the time "
            "between its runs. If it will never run again, delete the group, and dismiss the finding that it has "
            "gone.";
        diagnosis.cause = "no members";
    } else if (view.course.lastMoved > view.now - view.limit) {
        const QString others =
            view.stuck.size() > 1 ? " and " + grouped(view.stuck.size() - 1) + " more" : QString();
        diagnosis.summary = view.subject() + " is stalled on " + partitionText(first) + others;
        diagnosis.evidence += " It still commits on its other partitions.";
        diagnosis.nextStep =
            "Read the log of the consumer that has that partition, and look for a message that it keeps retrying.";
        diagnosis.cause = "partition";
    } else {
        diagnosis.summary = view.subject() + " is stalled: it commits nothing";
        if (members)
            diagnosis.evidence += " It has " + counted(*members, "member") + '.';
        diagnosis.nextStep =
            "Read its consumers' logs. If they are idle, look for a transaction that a producer has "
            "left open on " +
            first.topic + '.';
        diagnosis.cause = "no commits";
    }
    const QStringList& subscribed = view.group.listed.topics;
    if (members > 0 && !subscribed.isEmpty() && !subscribed.contains(first.topic))
        diagnosis.nextStep =
            "No member subscribes to " + first.topic +
            ". Start the consumer that should read it, or delete the group's offsets on that topic.";
    else if (members != 0 && std::ranges::all_of(view.stuck, &Place::isNew))
        diagnosis.nextStep = "It has never committed on " + partitionText(first) +
                             ", which was added lately. Check that a consumer is assigned that partition. One with "
                             "auto.offset.reset=latest skips the messages that wait there.";
    else if (members != 0 && view.course.mayHaveMarkers)
        diagnosis.nextStep += abortedTransactionHint(*view.stuck.first());
    return diagnosis;
}

GroupTrouble groupFallingBehind(const GroupView& view) {
    if (view.state != GroupView::State::FallingBehind)
        return std::nullopt;
    QString nextStep = "Check what slows its consumers, or add consumers, up to one for each partition.";
    if (view.group.listed.members == 0)
        nextStep = "It has no members. Check that its consumers are running.";
    else if (view.unmoved)
        nextStep = "It has not been seen to move on " + partitionText(view.unmoved->id) +
                   ". Read the log of the consumer that has that partition.";
    return Diagnosis{.severity = rule::groupFallingBehind.severity,
                     .summary = view.subject() + " is " + roughly(view.age) + " behind, and is not catching up",
                     .evidence = backlogText(view) + " It commits " + measured(view.course.rate.value_or(0)) +
                                 " messages a second.",
                     .nextStep = nextStep};
}

GroupTrouble groupExpiring(const GroupView& view) {
    const Place* place = view.expiring;
    if (!place)
        return std::nullopt;
    const Duration left = *place->expires - view.now;
    const Duration whole = left + view.age;
    // A consumer that restarts has not used up a noticeable part of the time.
    if (left > 24h || (view.state != GroupView::State::Stalled && left > whole / 2))
        return std::nullopt;
    const QString setting = place->expiresBySize ? "retention.bytes" : "retention.ms";
    const QString when = left >= 1s ? "in " + roughly(left) : "at any moment";
    const QString keeps = place->expiresBySize
                              ? "The topic is near its retention.bytes."
                              : "The topic keeps messages for " + roughly(*place->retention->age) + '.';
    return Diagnosis{
        .severity = left > 1h ? Health::Warning : rule::groupExpiring.severity,
        .summary = view.subject() + " starts to lose messages " + when,
        .evidence = QString("Kafka may then delete messages in %1 that the group has not read. %2 %3")
                        .arg(partitionText(place->id), keeps, backlogText(view)),
        .nextStep =
            QString("If the brokers' disks have room, raise %1 on the topic %2. Then get the group to read.")
                .arg(setting, place->id.topic)};
}

GroupTrouble groupLostMessages(const GroupView& view) {
    const GroupCourse& course = view.course;
    if (!course.lastLoss || view.now - *course.lastLoss > 7 * 24h)
        return std::nullopt;
    return Diagnosis{
        .severity = rule::groupLostMessages.severity,
        .summary = view.subject() + " has lost " + counted(course.lost, "message"),
        .evidence = QString("Kafka deleted them from %1 before the group had committed them. This was last "
                            "seen at %2 UTC.")
                        .arg(course.lossTopic, datedText(*course.lastLoss, Zone::Utc, view.now)),
        .nextStep =
            "Send the lost data again from its origin, for example with a new snapshot. Then dismiss this finding.",
        .cause =
            course.lossBouts == 1 ? "deleted unread" : QString("deleted unread, bout %1").arg(course.lossBouts),
        .dismissible = true,
        .losses = course.lost};
}

} // namespace

void judgeGroup(const GroupView& view, const QString& id, Update& update) {
    update.judge(rule::groupLostMessages, id, groupLostMessages(view));
    const bool unsure = view.state == GroupView::State::InDoubt || view.course.unread;
    // A rule that is left out stays as it was.
    const auto judge = [&](const Rule& rule, const GroupTrouble& trouble) {
        if (trouble || !unsure)
            update.judge(rule, id, trouble,
                         trouble && rule.role == Role::Unread ? view.course.waitingSince() : std::nullopt);
    };
    judge(rule::groupStalled.heldIf(view.rules.oneOff), groupStalled(view));
    judge(rule::groupFallingBehind, groupFallingBehind(view));
    judge(rule::groupExpiring, groupExpiring(view));
}

} // namespace hw::kafka
