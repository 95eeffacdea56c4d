#pragma once

#include "models/core/update.h"
#include "models/systems/kafka/group.h"
#include "models/systems/kafka/group_course.h"

namespace hw::kafka {

/// One group at one poll, with all that its state and its rules go by.
struct GroupView {
    enum class State : std::uint8_t {
        NoOffsets,
        InDoubt, ///< Old messages wait, and it has not been watched for long enough to tell whether it moves.
        CaughtUp,
        KeepingUp,
        CatchingUp,
        FallingBehind,
        Stalled,
    };

    GroupView(const GroupReading& reading, const GroupCourse& followed, const Rules& given, Instant time);

    const GroupReading& group;
    const GroupCourse& course;
    Rules rules;
    Instant now;
    /// How long a message may wait.
    Duration limit{};
    /// That is longer than the rules say, because it has run as a batch job does.
    bool limitIsLearned = false;
    qint64 lag = 0;
    /// How long the oldest has.
    Duration age{};
    /// The partitions on which it has stood for too long.
    QList<const Place*> stuck;
    /// One on which old messages wait, and on which it has not been seen to move.
    const Place* unmoved = nullptr;
    /// A new one on which messages wait, and which its consumers may not have found yet.
    const Place* unfound = nullptr;
    State state = State::NoOffsets;
    /// The partition on which retention first deletes what is unread, if the group is heading for that.
    const Place* expiring = nullptr;

    QString subject() const { return "Consumer group " + group.listed.id; }

private:
    bool mayNotBeFoundYet(const Place& place) const;
    State findState();
    const Place* findExpiring() const;
};

Group recordOf(const GroupView& view);
/// `server` has only the cluster's identity and addresses.
PipelineSummary summarise(const GroupView& view, const Group& record, const Endpoint& server);
/// "partition 2 of shop.public.orders"
QString partitionText(const PartitionId& id);

} // namespace hw::kafka
