#pragma once

#include "models/core/finding.h"
#include "models/systems/kafka/group.h"
#include "models/systems/kafka/group_state.h"

namespace hw::kafka {

/// The groups that were deleted while messages waited for them. One that comes back may start after those messages,
/// and its commits then look just as if it had read them.
class DeletedGroups {
public:
    /// `last` is the group as it was at the poll before.
    void note(const QString& name, const Group& last, Instant now);
    void forgetOld(Instant now);
    /// Nothing, unless the group was deleted and has since committed past what was waiting.
    std::optional<Diagnosis> judge(const GroupView& view);

    void fields(auto& field) { field("deletions_by_group", m_deletions); }

private:
    struct Deletion {
        /// It counts the group's deletions from 1.
        qint64 number = 1;
        Instant time;
        /// Those on which it has not been seen to start early enough.
        QList<Group::Partition> unread;

        void fields(auto& field) { field("number", number)("time", time)("unread", unread); }
    };

    /// The oldest is first.
    QHash<QString, QList<Deletion>> m_deletions;
};

} // namespace hw::kafka
