#pragma once

#include "models/core/trend.h"
#include "models/systems/kafka/partition_log.h"

namespace hw::kafka {

/// Where a group stands on one partition, at one poll.
struct Place {
    PartitionId id;
    std::optional<qint64> committed;
    qint64 end = 0;
    /// The messages that it has yet to read.
    qint64 lag = 0;
    /// It has read all that had arrived by then. Nothing if that cannot be proved.
    std::optional<Instant> passedUpTo;
    /// Its next message had arrived by then.
    std::optional<Instant> waitingSince;
    /// Since when its commit has been seen where it is, and whether it was ever seen anywhere else.
    Instant standsSince;
    bool everMoved = false;
    /// All that is left may be a transaction's marker, which counts as no lag.
    bool atMarker = false;
    /// It has no commit, and the partition holds messages that it may or may not be meant to read.
    bool unplaced = false;
    /// The partition was added while Highwater watched, and it has no commit there yet.
    bool isNew = false;
    /// When retention may delete its next message, and what is known of that.
    std::optional<Instant> expires;
    bool expiresBySize = false;
    std::optional<Retention> retention;
};

/// What a group's commits show when they are compared with its partitions from poll to poll.
class GroupCourse {
public:
    void follow(const GroupReading& group, const ClusterReading& cluster, PartitionLogs& logs, Instant now);

    /// By topic and number. They are not needed after their poll.
    QList<Place> places;
    QStringList topics;
    /// Topics on which it has old offsets, though its members have never been seen to subscribe to them.
    QStringList formerTopics;
    /// A partition that has a leader gave no end; or its end lies before the group's commit.
    std::optional<PartitionId> unread;
    std::optional<PartitionId> pastTheEnd;
    /// The last added partition on which messages had waited for its first commit, and when that came.
    std::optional<std::pair<PartitionId, Instant>> lateStart;
    /// The cluster has transactions, so what it has not committed may be an aborted one.
    bool mayHaveMarkers = false;
    /// Messages that it commits in a second.
    std::optional<double> rate;
    std::optional<Instant> lastMoved;
    /// The age in seconds of its oldest unread message, and its lag in messages.
    Trend ageTrend;
    Trend lagTrend;

    bool hadMembers = false;
    /// How long it rests between short runs, if it has been seen to, as a batch job does.
    std::optional<Duration> restsFor;
    /// Messages that were deleted unread, when the last were, and in how many bouts.
    qint64 lost = 0;
    std::optional<Instant> lastLoss;
    qint64 lossBouts = 0;
    QString lossTopic;

    qint64 lag() const;
    std::optional<Instant> waitingSince() const;

    void fields(auto& field) {
        field("had_members", hadMembers)("rests_for", restsFor)("lost", lost)("last_loss", lastLoss);
        field("loss_bouts", lossBouts)("loss_topic", lossTopic)("lost_up_to", m_lostUpTo)("topics_in_use", m_inUse);
        field("never_read", m_neverRead);
    }

private:
    struct Seat {
        std::optional<qint64> committed;
        /// With no commit: the end when that was first seen, and whether the partition was empty then. One that
        /// was added later counts as empty.
        qint64 firstEnd = 0;
        bool wasEmpty = false;
        bool wasAdded = false;
        /// It has been seen with nothing left, so that one offset more is no marker.
        bool reachedEnd = false;
        Instant standsSince;
        bool everMoved = false;
        /// These two stay while the commit does.
        std::optional<Instant> passedUpTo;
        std::optional<Instant> waitingSince;
    };
    /// Messages that wait on a partition with no commit. Only one who saw it empty knows that they are lag.
    struct NeverRead {
        qint64 from = 0;
        Instant since;
        bool wasAdded = false;

        void fields(auto& field) { field("from", from)("since", since)("added", wasAdded); }
    };
    /// A stretch in which it commits, after one in which it had no members and did not.
    struct Run {
        Instant began;
        Duration restBefore{};
    };

    void chooseTopics(const GroupReading& group, const ClusterReading& cluster);
    Place placeOn(const PartitionId& id, const GroupReading& group, const ClusterReading& cluster,
                  PartitionLog& log, Instant now);
    Seat firstSeat(const Place& place, qint64 start, Instant now) const;
    void noteNeverRead();
    void countLoss(const PartitionId& id, qint64 committed, qint64 start, Instant now);
    void followRuns(const GroupReading& group, std::optional<Instant> wasWaitingSince, Instant now);

    ByPartition<Seat> m_seats;
    /// How many partitions each topic had when it was first followed.
    QMap<QString, qsizetype> m_firstPartitions;
    /// The topics that it has been seen to subscribe to or to read.
    QStringList m_inUse;
    /// By "topic/partition", the start up to which losses have been counted.
    QMap<QString, qint64> m_lostUpTo;
    /// By "topic/partition".
    QMap<QString, NeverRead> m_neverRead;
    /// As it was at the last poll.
    std::optional<Instant> m_waitingSince;
    qint64 m_advanced = 0;
    Trend m_advancedTrend;
    std::optional<Run> m_run;
    std::optional<Duration> m_lastRest;
    /// It has had no members, and has not moved, at some poll since it last moved.
    bool m_rested = false;
};

} // namespace hw::kafka
