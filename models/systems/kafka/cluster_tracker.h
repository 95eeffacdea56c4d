#pragma once

#include "models/core/topic_state.h"
#include "models/systems/kafka/deleted_offsets.h"
#include "models/systems/kafka/group.h"
#include "models/systems/kafka/reassignments.h"

namespace hw::kafka {

/// Adds what Kafka's own protocol shows to a source's Updates: its groups, its topics, and its brokers from
/// outside.
class ClusterTracker {
public:
    /// `hasMetrics` says that the Update has the brokers' own metrics already.
    void track(const Result<ClusterReading>& reading, bool hasMetrics, const Rules& rules, Update& update);

    void fields(auto& field) {
        field("groups", m_courses)("may_leave", m_mayLeave)("deleted", m_deleted)("reassignments", m_reassignments);
    }

private:
    void trackGroups(const ClusterReading& reading, const Rules& rules, Update& update);
    void findDeletedOffsets(const ClusterReading& reading, Instant now);
    void noteDepartures(const ClusterReading& reading, const QStringList& mayLeave, Update& update);

    PartitionLogs m_logs;
    QHash<QString, GroupCourse> m_courses;
    /// The brokers that held nothing and the groups that had nothing waiting, whose leaving is no loss.
    QStringList m_mayLeave;
    QHash<QString, Group> m_groups;
    DeletedOffsets m_deleted;
    Reassignments m_reassignments;
    RecordSender<Group> m_groupSender;
    RecordSender<TopicState> m_topicSender;
};

} // namespace hw::kafka
