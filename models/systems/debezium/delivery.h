#pragma once

#include "models/core/trend.h"
#include "models/systems/debezium/connector_roster.h"
#include "models/systems/debezium/log_account.h"

namespace hw::debezium {

/// What a connector's figures show when they are compared from poll to poll.
struct Delivery {
    /// When Kafka last took a record, which may have been a heartbeat. Until that has been seen, it is the time of
    /// the last change that is known to have been delivered.
    std::optional<Instant> lastDelivered;
    /// When Debezium last read a change to a captured table.
    std::optional<Instant> lastChange;
    /// Since when neither a delivery nor an empty connector has been seen.
    Instant silentSince;
    /// Either has been seen at all.
    bool everSound = false;
    /// It is connected, and has nothing queued or in flight.
    bool empty = false;
    /// Records in the queues and in flight.
    qint64 waiting = 0;
    /// Since when records have waited in a task while Kafka took none of them.
    std::optional<Instant> stuckSince;
    /// Since when changes have been waiting for the committed offset to move.
    std::optional<Instant> uncommittedSince;
    /// The most by which the records that wait have grown since then, and have fallen from their peak.
    qint64 growthWhileUncommitted = 0;
    qint64 fallWhileUncommitted = 0;
    /// Since when its committed offset has been the same, while it was connected.
    std::optional<Instant> offsetStandsSince;
    /// Since when it has had no lasting connection to its database, or no task on its worker.
    std::optional<Instant> cutOffSince;
    /// Since when heartbeats, which had been coming, have not.
    std::optional<Instant> pulseLostSince;
    /// The age of the changes that it is delivering.
    std::optional<Duration> behind;
    std::optional<Duration> catchesUpIn;
    /// The time between the last two moves of its offset, which is no less than Connect's flush interval.
    std::optional<Duration> commitGap;
    /// Its offset was moving when its worker's JMX stopped answering, and has not since.
    bool wentDarkWithWorker = false;
    /// How long ago the last new figures came. Nothing is known of that time.
    Duration unseen{};
    bool everConnected = false;
    bool throttled = false;
    /// Whether Kafka has answered the producer lately, if that is known.
    std::optional<bool> kafkaAnswers;
};

/// Follows one connector's offsets and counters. A counter that falls has been reset by a restart, which is neither
/// progress nor the lack of it.
class DeliveryCourse {
public:
    const Delivery& follow(const Sighting& sighting, Instant now);
    /// For a poll with no new figures. Nothing has then lasted any longer than it had at the last ones.
    Delivery hold(const Sighting& sighting, Instant now);
    const LogAccount& log() const { return m_log; }

private:
    struct TaskCourse {
        TaskMetrics last;
        qint64 mostAccepted = 0;
        std::optional<Instant> stuckSince;
        std::optional<Instant> lastAnswer;
        /// When the task had taken in how many records, for those that have not all been delivered.
        QList<std::pair<Instant, qint64>> intake;
    };

    /// True if the offset has moved.
    bool followOffsets(const Sighting& sighting, Instant now);
    /// True if there has been a change since the last poll.
    bool followChanges(const Sighting& sighting, Instant now);
    void followTask(const TaskMetrics& task, qint64 queued, bool committed, Instant now, TaskCourse& course);
    void followTasks(const Sighting& sighting, bool committed, Instant now);
    void followQueueAlone(const Sighting& sighting, Instant now);
    void followCommits(const Sighting& sighting, bool changed, bool committed, Instant now);
    void followConnection(const Sighting& sighting, bool committed, Instant now);
    void followPulse(const Sighting& sighting, bool changed, Instant now);
    void followLag(const Sighting& sighting, Instant now);
    void followWorker(const Sighting& sighting, Instant now);
    void delivered(Instant time);

    Delivery m_delivery;
    LogAccount m_log;
    std::optional<Instant> m_lastPoll;
    std::optional<CommittedOffsets> m_offsets;
    std::optional<Instant> m_lastCommit;
    std::optional<Duration> m_offsetLag;
    std::optional<StreamingMetrics> m_metrics;
    QMap<QString, TaskCourse> m_tasks;
    std::optional<Instant> m_connectedSince;
    std::optional<Instant> m_workerUnreadSince;
    qint64 m_waitingWhenUncommitted = 0;
    std::optional<qint64> m_polled;
    std::optional<Instant> m_lastPulse;
    Trend m_behind;
};

/// The longest that Connect is expected to take to commit an offset: its default, unless commits have come sooner.
Duration flushAllowance(const Delivery& delivery);

} // namespace hw::debezium
