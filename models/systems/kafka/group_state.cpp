#include "models/systems/kafka/group_state.h"

#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

using GroupState = GroupView::State;

/// A consumer learns of a new partition at its next metadata refresh, by default within 5 min, and then commits.
constexpr Duration findsNewPartition = 6min;

void setGroupInDoubt(PipelineSummary& summary, const QString& note, const QString& nextStep) {
    summary.state = "unknown";
    summary.health = Health::Unknown;
    summary.evidence.clear();
    summary.note = note;
    summary.nextStep = nextStep;
}

const Place* firstUnplaced(const GroupView& view) {
    const auto place = std::ranges::find_if(view.course.places, &Place::unplaced);
    return place == view.course.places.end() ? nullptr : &*place;
}

void describeDoubt(const GroupView& view, const QString& waiting, PipelineSummary& summary) {
    if (view.unfound)
        setGroupInDoubt(summary, partitionText(view.unfound->id) + " is new, and it has not begun to read it",
                        "Consumers find a new partition within their metadata.max.age.ms, by default 5 min. Check "
                        "their auto.offset.reset: with latest, they skip the messages that wait there.");
    else
        setGroupInDoubt(summary,
                        "it has " + waiting + ", and has not been seen to move yet" +
                            (view.course.lastMoved ? " on " + partitionText(view.unmoved->id) : QString()),
                        "Check that its consumers are running.");
    const Duration wait = view.unfound ? findsNewPartition : view.limit;
    summary.patience = view.rules.oneOff ? std::nullopt : std::optional(wait + view.rules.openAfter);
}

void describeGroup(const GroupView& view, PipelineSummary& summary) {
    const auto shown = [&summary](const char* state, const QString& evidence) {
        summary.state = state;
        summary.health = Health::Ok;
        summary.note = summary.evidence = evidence;
    };
    const QString waiting = counted(view.lag, "message") + " waiting, the oldest for " + roughly(view.age);
    switch (view.state) {
    case GroupState::NoOffsets:
        summary.state = "no_offsets";
        summary.health = Health::Ok;
        summary.note = "It has members, but has never committed an offset.";
        summary.blindSpots << "It commits no offsets to Kafka, so how far it has read cannot be seen. Have its "
                              "consumers commit.";
        break;
    case GroupState::InDoubt: describeDoubt(view, waiting, summary); break;
    case GroupState::CaughtUp:
        shown("caught_up", firstUnplaced(view) ? "It is at the end of each partition on which it has an offset."
                                               : "It has committed all that its topics hold.");
        break;
    case GroupState::KeepingUp:
        shown("keeping_up", "No message has waited too long.");
        if (view.group.listed.members == 0 && view.age > 10s)
            summary.note =
                "It has no members, and has " + waiting + ". It counts as stalled when a message has waited for " +
                roughly(view.limit) +
                (view.limitIsLearned ? ", because it has come and gone before as a batch job does." : ".");
        break;
    case GroupState::CatchingUp: shown("catching_up", "It is working through a backlog."); break;
    case GroupState::FallingBehind:
        summary.state = "falling_behind";
        summary.health = Health::Warning;
        summary.note = "It moves, but has " + waiting + '.';
        summary.patience = 2 * view.rules.openAfter;
        break;
    case GroupState::Stalled:
        summary.state = "stalled";
        summary.health = Health::Critical;
        summary.note = "It has " + waiting + '.';
        summary.nextStep = "Check the consumers of the group " + view.group.listed.id + '.';
        break;
    }
    if (summary.health != Health::Ok)
        return;
    if (const auto& id = view.course.pastTheEnd)
        setGroupInDoubt(summary,
                        "its offset on " + partitionText(*id) +
                            " lies past the end of the partition, so the topic may have been recreated",
                        "Start its consumers, which then follow auto.offset.reset. Or reset the group's offsets.");
    else if (const auto& unread = view.course.unread)
        setGroupInDoubt(summary,
                        "the leader of " + partitionText(*unread) + " does not give that partition's end offset",
                        "Check that every broker is up, and can be reached from this machine.");
}

QStringList blindSpotsOf(const GroupView& view) {
    const auto anyPlace = [&view](const auto& test) { return std::ranges::any_of(view.course.places, test); };
    QStringList spots;
    if (!view.course.formerTopics.isEmpty())
        spots << "It has old offsets on topics that none of its members subscribes to, and those are not checked. "
                 "Delete the offsets, or start the consumers that should read those topics.";
    if (const Place* place = firstUnplaced(view); place && view.state != GroupState::NoOffsets)
        spots << "It has no offset on " + partitionText(place->id) +
                     ", so Highwater cannot tell whether it has read the messages there. Have its consumers commit "
                     "on every partition.";
    if (const auto& late = view.course.lateStart; late && view.now - late->second < 24h)
        spots << "Messages were waiting on the new " + partitionText(late->first) +
                     " when it began to read there. Check its auto.offset.reset: with latest, it has skipped them.";
    if (anyPlace([](const Place& place) { return !place.retention && place.end > 0; }))
        spots << "Highwater cannot tell when retention will delete unread messages. Grant the source's Kafka user "
                 "DescribeConfigs on the topics.";
    if (anyPlace(
            [](const Place& place) { return place.retention && place.retention->bySize && !place.expiresBySize; }))
        spots << "Its topics also delete by size. Highwater can predict that only after it has seen a deletion. "
                 "Leave room in retention.bytes.";
    return spots;
}

void describeProof(const GroupView& view, Transit& transit) {
    const QList<Place>& places = view.course.places;
    const auto least = std::ranges::min_element(places, {}, &Place::passedUpTo);
    if (least == places.end() || view.state == GroupState::NoOffsets) {
        transit.caveat = "It has never committed an offset.";
        return;
    }
    transit.passedUpTo = least->passedUpTo;
    transit.mayBeCurrent = !view.course.unread && view.age < 15s && (least->atMarker || !least->committed) &&
                           least->passedUpTo < view.now - 15s;
    if (least->atMarker)
        transit.caveat = "One offset is left on " + partitionText(least->id) +
                         ". It is probably a transaction's "
                         "marker, but only reading it would prove that.";
    else if (!least->passedUpTo && !least->committed)
        transit.caveat = "It has no offset on " + partitionText(least->id) + '.';
    else if (!least->passedUpTo)
        transit.caveat = "When its next message on " + partitionText(least->id) + " arrived is not known.";
}

Transit transitOf(const GroupView& view, const Endpoint& server) {
    Transit transit{.isStage = true, .waitingSince = view.course.waitingSince(), .rate = view.course.rate};
    const auto onServer = [&server](Endpoint::Kind kind, const QString& name) {
        return Endpoint{.kind = kind, .name = name, .identity = server.identity, .addresses = server.addresses};
    };
    for (const QString& topic : view.course.topics)
        transit.reads << onServer(Endpoint::Kind::Topic, topic);
    transit.writes << onServer(Endpoint::Kind::Group, view.group.listed.id);
    describeProof(view, transit);
    if (const Place* place = view.expiring)
        transit.deadline = {
            *place->expires,
            QString("Kafka deletes %2's unread messages of %1").arg(place->id.topic, view.group.listed.id),
            "unread deleted"};
    if (view.state == GroupState::CaughtUp)
        transit.headline = firstUnplaced(view) ? "No known backlog" : "Has read all there is";
    else if (view.state == GroupState::KeepingUp && view.age < 15s)
        transit.headline = "Keeping up";
    else if (view.state != GroupState::NoOffsets)
        transit.headline = counted(view.lag, "message") + " behind";
    if (view.group.listed.members == 0 && view.lag > 0)
        transit.detail = "It has no members";
    return transit;
}

QJsonObject valuesOf(const GroupView& view, const Group& record) {
    constexpr qsizetype mostListed = 10;
    const bool hasLag = view.state != GroupState::NoOffsets && !view.course.pastTheEnd;
    QJsonArray partitions;
    // Of a group that keeps up, the partitions would say nothing, and would change at every poll.
    for (const Group::Partition& each : record.behind.mid(0, view.age >= 10s || view.rules.oneOff ? mostListed : 0))
        partitions << QJsonObject{
            {"topic", each.topic},
            {"partition", each.number},
            {"committed", each.committed ? QJsonValue(QString::number(*each.committed)) : QJsonValue()},
            {"lag_messages", each.lag},
            {"lag_seconds", toSeconds(view.now - each.waitingSince.value_or(view.now))}};
    return {{"kind", "consumer_group"},
            {"members", orNull(view.group.listed.members)},
            {"lag_messages", hasLag ? QJsonValue(view.lag) : QJsonValue()},
            {"lag_seconds", hasLag ? QJsonValue(toSeconds(view.age)) : QJsonValue()},
            {"lost_messages", view.course.lost},
            {"partitions", partitions}};
}

} // namespace

QString partitionText(const PartitionId& id) {
    return "partition " + QString::number(id.number) + " of " + id.topic;
}

GroupView::GroupView(const GroupReading& reading, const GroupCourse& followed, const Rules& given, Instant time)
    : group(reading),
      course(followed),
      rules(given),
      now(time),
      lag(followed.lag()),
      age(time - followed.waitingSince().value_or(time)) {
    limit = rules.stalledAfter.value_or(course.hadMembers ? 2min : 5min);
    limitIsLearned = 2 * course.restsFor.value_or(0ms) > limit;
    if (limitIsLearned)
        limit = 2 * *course.restsFor;
    state = findState();
    expiring = findExpiring();
}

bool GroupView::mayNotBeFoundYet(const Place& place) const {
    return place.isNew && group.listed.members != 0 &&
           now - place.standsSince < rules.stalledAfter.value_or(findsNewPartition);
}

GroupState GroupView::findState() {
    if (group.commits->isEmpty())
        return State::NoOffsets;
    if (lag == 0)
        return State::CaughtUp;
    if (age < limit)
        return State::KeepingUp;

    // With no members and no move in sight, old messages are proof enough. A consumer that joins no group has no
    // members either, so it gets the time to commit once.
    const bool deserted = group.listed.members == 0 && !course.lastMoved;
    const Duration proof = rules.oneOff ? 1ms : std::min<Duration>(limit, 30s);
    for (const Place& place : course.places) {
        if (!place.waitingSince || now - *place.waitingSince < limit)
            continue;
        if (mayNotBeFoundYet(place)) {
            unfound = &place;
            continue;
        }
        if (now - place.standsSince >= (deserted ? proof : limit))
            stuck << &place;
        if (!place.everMoved)
            unmoved = &place;
    }
    // A consumer that works through a backlog may leave a partition for later.
    const bool moves = course.lastMoved && now - *course.lastMoved < limit;
    const bool drains = moves && course.lagTrend.timeToZero(10s).has_value();
    if (!stuck.isEmpty() && !drains)
        return State::Stalled;
    if (!course.lastMoved || unfound)
        return State::InDoubt;
    // Its other partitions say nothing of this one, which may have been stuck since before Highwater started.
    if (unmoved && !drains)
        return rules.oneOff ? State::FallingBehind : State::InDoubt;
    const bool gains = course.ageTrend.change() < 0 || course.lagTrend.change() < 0;
    return drains || gains ? State::CatchingUp : State::FallingBehind;
}

const Place* GroupView::findExpiring() const {
    const auto first = std::ranges::min_element(
        course.places, {}, [](const Place& place) { return place.expires.value_or(endOfTime); });
    if (first == course.places.end() || !first->expires)
        return nullptr;
    const Duration left = *first->expires - now;
    // Where size counts too, a far deadline by age may well be later than the truth.
    if (first->retention->bySize && !first->expiresBySize && left > 1h)
        return nullptr;
    const bool heading = state == State::Stalled || state == State::FallingBehind || state == State::InDoubt;
    const bool halfGone = first->expiresBySize ? left < age : left < first->retention->age.value_or(0ms) / 2;
    return heading || halfGone || (group.listed.members == 0 && !course.restsFor && course.hadMembers) ? &*first
                                                                                                       : nullptr;
}

Group recordOf(const GroupView& view) {
    constexpr qsizetype mostKept = 100;
    Group record{.partitionCount = view.course.places.size()};
    for (const Place& place : view.course.places) {
        if (place.lag > 0)
            record.behind << Group::Partition{.topic = place.id.topic,
                                              .number = place.id.number,
                                              .committed = place.committed,
                                              .lag = place.lag,
                                              .waitingSince = place.waitingSince};
    }
    std::ranges::stable_sort(record.behind, {}, &Group::Partition::waitingSince);
    record.behind.resize(std::min(record.behind.size(), mostKept));
    record.behind.squeeze();
    return record;
}

PipelineSummary summarise(const GroupView& view, const Group& record, const Endpoint& server) {
    PipelineSummary summary{
        .id = view.group.listed.id, .name = view.group.listed.id, .values = valuesOf(view, record)};
    describeGroup(view, summary);
    summary.blindSpots << blindSpotsOf(view);
    summary.transit = transitOf(view, server);
    if (summary.transit.mayBeCurrent && std::ranges::any_of(view.course.places, &Place::atMarker))
        summary.blindSpots
            << "Highwater cannot tell one last unread message from a transaction marker until another message "
               "follows it. Have the consumers commit their position, not the last offset plus one.";

    summary.glance = {.series = lagSecondsSeries,
                      .seriesTitle = "age of the oldest unread message, seconds",
                      .calmBelow = 60,
                      .unit = Glance::Unit::Seconds};
    if (view.state != GroupState::NoOffsets)
        summary.glance.behind = counted(view.lag, "message");
    if (view.age >= view.limit)
        summary.glance.headline = roughly(view.age) + " behind";
    if (const auto& deadline = summary.transit.deadline) {
        summary.glance.deadline = deadline->time;
        summary.glance.outlook = deadline->time > view.now
                                     ? "unread deleted in " + roughly(deadline->time - view.now)
                                     : QString("unread deleted at any moment");
    } else if (const auto left = view.course.lagTrend.timeToZero(10s);
               left && view.state == GroupState::CatchingUp) {
        summary.glance.outlook = "caught up in " + roughly(*left);
    }
    return summary;
}

} // namespace hw::kafka
