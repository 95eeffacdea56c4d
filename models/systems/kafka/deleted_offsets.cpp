#include "models/systems/kafka/deleted_offsets.h"

#include "models/systems/kafka/rule_catalogue.h"
#include "models/text/wording.h"

namespace hw::kafka {
namespace {

std::optional<qint64> commitOn(const PartitionId& id, const GroupView& view) {
    const auto commit = view.group.commits->constFind(id);
    return commit == view.group.commits->cend() ? std::nullopt : std::optional(*commit);
}

/// How many messages from `next` on retention has deleted. Compaction moves the start too, but loses no key.
qint64 deletedFrom(qint64 next, const PartitionId& id, const GroupView& view, const PartitionLogs& logs) {
    const auto place = std::ranges::find(view.course.places, id, &Place::id);
    if (place == view.course.places.end() || (place->retention && !place->retention->deletes))
        return 0;
    const auto log = logs.constFind(id);
    return log == logs.cend() ? 0 : std::max<qint64>(0, log->start.value_or(0) - next);
}

} // namespace

void DeletedOffsets::remember(const GroupView& view) {
    // A group that reads all the time has always read a little more than it has committed.
    if (view.state == GroupView::State::NoOffsets || view.age < std::min<Duration>(10s, view.limit))
        return;
    QList<Position> positions;
    positions.reserve(view.course.places.size());
    for (const Place& place : view.course.places) {
        const std::optional<qint64> commit = commitOn(place.id, view);
        positions << Position{.topic = place.id.topic,
                              .number = place.id.number,
                              .next = place.lag > 0 ? place.end - place.lag : commit.value_or(place.end),
                              .end = place.end,
                              .hadCommit = commit.has_value()};
    }
    m_positions.insert(view.group.listed.id, positions);
}

void DeletedOffsets::compare(const QString& name, const Commits& commits, Instant now) {
    constexpr qsizetype mostKept = 10;
    QList<Position> positions = m_positions.take(name);
    // A partition on which nothing waited counts too, since it may be written to before the group is back.
    positions.removeIf([&commits](const Position& each) { return commits.contains(each.id()); });
    const auto hadWaiting = [](const Position& each) { return each.next < each.end; };
    if (std::ranges::none_of(positions, &Position::hadCommit) || std::ranges::none_of(positions, hadWaiting))
        return;

    QList<Deletion>& deletions = m_deletions[name];
    const qint64 number = deletions.isEmpty() ? 1 : deletions.last().number + 1;
    // The first one stays, since a reset to its offsets makes up for all the others.
    if (deletions.size() == mostKept)
        deletions.removeAt(1);
    deletions << Deletion{.number = number, .time = now, .inDoubt = positions};
}

void DeletedOffsets::findDeletedTopics(const ClusterReading& reading) {
    for (QList<Deletion>& deletions : m_deletions) {
        for (Deletion& deletion : deletions) {
            for (Position& position : deletion.inDoubt) {
                const bool isShorter = reading.ends.value(position.id(), position.end) < position.end;
                position.topicWasGone = position.topicWasGone || isShorter || !reading.layout.find(position.id());
            }
        }
    }
}

void DeletedOffsets::forgetOld(Instant now) {
    // Forgetting one deletion of several could bring a dismissed finding back with another cause.
    m_deletions.removeIf(
        [now](const auto& each) { return each.value().isEmpty() || now - each.value().last().time > 7 * 24h; });
}

bool DeletedOffsets::follow(Position& position, const GroupView& view, const PartitionLogs& logs) {
    const std::optional<qint64> commit = commitOn(position.id(), view);
    const bool isRead = view.group.listed.members > 0 && view.group.listed.topics.contains(position.topic);
    const auto log = logs.constFind(position.id());
    if ((!commit && !isRead) || log == logs.cend() || !log->current)
        return false;

    if (!position.returned) {
        position.returned = view.now;
        // A topic that the login could not see for a while still has its offsets.
        position.topicWasGone = position.topicWasGone && commit != position.next;
        position.lost = position.topicWasGone ? std::max<qint64>(0, position.end - position.next)
                                              : deletedFrom(position.next, position.id(), view, logs);
    }
    if (position.topicWasGone)
        return position.next >= position.end;
    // A consumer with no offset begins at the end, at the latest.
    return position.lost == 0 && commit.value_or(log->end) <= position.next;
}

std::optional<Diagnosis> DeletedOffsets::judge(const GroupView& view, const PartitionLogs& logs) {
    const auto deletions = m_deletions.find(view.group.listed.id);
    if (deletions == m_deletions.end())
        return std::nullopt;
    const auto isPassed = [&view](const Position& each) {
        // One that has begun at the end of a quiet partition has nothing to commit.
        const bool hadTimeToCommit =
            view.now - each.returned.value_or(view.now) >= std::min<Duration>(view.limit, 1min);
        return each.returned && (each.lost > 0 || commitOn(each.id(), view) || hadTimeToCommit);
    };
    QList<Deletion> passed;
    for (Deletion& deletion : *deletions) {
        for (Position& position : std::exchange(deletion.inDoubt, {})) {
            if (!follow(position, view, logs))
                deletion.inDoubt << position;
        }
        if (std::ranges::any_of(std::as_const(deletion.inDoubt), isPassed))
            passed << deletion;
    }
    deletions->removeIf([](const Deletion& each) { return each.inDoubt.isEmpty(); });
    return passed.isEmpty() ? std::nullopt : std::optional(describe(passed, view, logs));
}

Diagnosis DeletedOffsets::describe(const QList<Deletion>& passed, const GroupView& view,
                                   const PartitionLogs& logs) {
    const auto timeOf = [&view](const Deletion& each) { return datedText(each.time, Zone::Utc, view.now); };
    QStringList details;
    qint64 lost = 0;
    bool canBeReadAgain = true;
    for (const Deletion& deletion : passed) {
        QStringList offsets;
        for (const Position& position : deletion.inDoubt) {
            offsets << QString("offset %1 on %2").arg(position.next).arg(partitionText(position.id()));
            lost += position.lost;
            canBeReadAgain = canBeReadAgain && !position.topicWasGone &&
                             deletedFrom(position.next, position.id(), view, logs) == 0;
        }
        details << QString("Until %1 UTC, it was at %2.").arg(timeOf(deletion), offsets.join(", "));
    }
    if (passed.size() > 1)
        details << "Reset it to the offsets of the first deletion that nobody has dealt with.";

    const Deletion& latest = passed.last();
    const QString deleted =
        QString("At %1 UTC its offsets were found deleted, while messages waited for it. ").arg(timeOf(latest));
    Diagnosis diagnosis{.severity = rule::groupMayHaveSkipped.severity,
                        .cause = latest.number == 1 ? "deleted" : QString("deleted %1 times").arg(latest.number),
                        .dismissible = true,
                        .mayLoseData = true};
    if (lost > 0) {
        diagnosis.summary = view.subject() + " has probably missed at least " + counted(lost, "message");
        diagnosis.evidence = deleted + "When it was seen again, Kafka no longer had those messages. Retention "
                                       "had passed them, or their topic had been deleted.";
        diagnosis.nextStep = "If the group needs that data, send it again from its origin, for example with a new "
                             "snapshot. Then dismiss this finding.";
        return diagnosis;
    }
    diagnosis.summary = view.subject() + " may have skipped messages";
    diagnosis.evidence = deleted + "It is back, but Kafka does not show whether it has read them.";
    diagnosis.nextStep = "If its consumers have auto.offset.reset=earliest, dismiss this finding. If not, ";
    if (canBeReadAgain) {
        diagnosis.nextStep += "stop them, reset the group to the offsets under Details, and start them again.";
        diagnosis.details = details.join(' ');
    } else {
        diagnosis.nextStep += "send the data again from its origin, since Kafka has deleted some of it by now.";
    }
    return diagnosis;
}

} // namespace hw::kafka
