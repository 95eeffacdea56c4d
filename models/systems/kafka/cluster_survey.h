#pragma once

#include "models/systems/kafka/cluster_reading.h"
#include "models/systems/kafka/group_choice.h"
#include "models/systems/kafka/replica_survey.h"

#include <QSet>

namespace hw::kafka {

/// The questions of one poll, in order. It blocks, and remembers what need not be asked at every poll.
class ClusterSurvey {
public:
    Result<ClusterReading> take(ClusterClient& client, const GroupChoice& choice, const Clock& clock);

private:
    /// The topics on which a group had offsets, those that its members were last seen to subscribe to, and how
    /// many members and offsets it had.
    struct Interest {
        QStringList topics;
        Instant readAt;
        QStringList subscribed;
        std::optional<qint64> members;
        qsizetype offsetCount = 0;
    };
    struct Dated {
        qint64 offset = 0;
        Stamp stamp;
        Instant searchedAt;
    };

    void readCommits(ClusterClient& client, const QList<ListedGroup>& listed, const GroupChoice& choice,
                     Instant now, ClusterReading& reading);
    static void readEnds(ClusterClient& client, const GroupChoice& choice, ClusterReading& reading);
    void readStarts(ClusterClient& client, ClusterReading& reading);
    void readRetention(ClusterClient& client, Instant now, ClusterReading& reading);
    void readStamps(ClusterClient& client, ClusterReading& reading);

    ReplicaSurvey m_replicas;
    QHash<QString, Interest> m_interests;
    QHash<QString, Retention> m_retention;
    QSet<QString> m_retentionAsked;
    Instant m_retentionAt;
    Instant m_allStartsAt;
    /// The ends as they were ten to twenty seconds ago, and those that will take their place.
    Offsets m_olderEnds;
    Offsets m_newerEnds;
    Instant m_newerEndsAt;
    /// By group.
    QHash<QString, ByPartition<Dated>> m_dated;
};

} // namespace hw::kafka
