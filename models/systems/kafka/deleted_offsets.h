#pragma once

#include "models/core/finding.h"
#include "models/systems/kafka/group_state.h"

namespace hw::kafka {

/// The offsets that were deleted while messages waited for their group: with the group, with their topic, or by
/// themselves. A group that comes back may start after those messages, and its commits then look just as if it had
/// read them.
class DeletedOffsets {
public:
    /// Notes where the group stands, if messages wait for it.
    void remember(const GroupView& view);
    QStringList rememberedGroups() const { return m_positions.keys(); }
    /// Finds the remembered offsets that `commits` lacks, and forgets the others. A deleted group has no commits.
    void compare(const QString& name, const Commits& commits, Instant now);
    /// Call it at each poll, since a topic may be deleted while its group is away.
    void findDeletedTopics(const ClusterReading& reading);
    void forgetOld(Instant now);
    /// Nothing, unless the group is back and may have missed what was waiting.
    std::optional<Diagnosis> judge(const GroupView& view, const PartitionLogs& logs);

    void fields(auto& field) { field("positions_by_group", m_positions)("offset_deletions_by_group", m_deletions); }

private:
    /// Where a group stood on one partition.
    struct Position {
        QString topic;
        int number = 0;
        /// The next message that it had to read, and the partition's end.
        qint64 next = 0;
        qint64 end = 0;
        bool hadCommit = false;
        /// Its topic has been deleted since, so these offsets mean nothing any more.
        bool topicWasGone = false;
        /// When the group was seen there again, and how many of its messages Kafka no longer had then.
        std::optional<Instant> returned;
        qint64 lost = 0;

        PartitionId id() const { return {topic, number}; }
        void fields(auto& field) {
            field("topic", topic)("number", number)("next", next)("end", end)("had_commit", hadCommit);
            field("topic_was_gone", topicWasGone)("returned", returned)("lost", lost);
        }
    };
    struct Deletion {
        /// It counts the group's deletions from 1.
        qint64 number = 1;
        Instant time;
        /// Those on which it has not been seen to start early enough.
        QList<Position> inDoubt;

        void fields(auto& field) { field("number", number)("time", time)("in_doubt", inDoubt); }
    };

    /// Whether the group is now seen to have missed nothing there.
    static bool follow(Position& position, const GroupView& view, const PartitionLogs& logs);
    static Diagnosis describe(const QList<Deletion>& passed, const GroupView& view, const PartitionLogs& logs);

    QHash<QString, QList<Position>> m_positions;
    /// The oldest is first.
    QHash<QString, QList<Deletion>> m_deletions;
};

} // namespace hw::kafka
