#pragma once

#include "models/systems/debezium/completion.h"
#include "models/systems/debezium/connector_rules.h"
#include "models/systems/debezium/possible_gaps.h"
#include "models/systems/debezium/snapshot_tracker.h"

namespace hw::debezium {

/// Turns a Debezium source's readings into Updates.
class Tracker {
public:
    explicit Tracker(Rules rules) : m_rules(rules), m_snapshots(rules) {}

    Update track(const Reading& reading, Instant now);

    /// The connectors, their dropped records, and notifications and signals are remembered. What is read again on
    /// top of them is merged.
    QByteArray save() const;
    void restore(const QByteArray& memory);

private:
    struct Course {
        DeliveryCourse delivery;
        DroppedRecords dropped;
        PossibleGaps gaps;
        RaisedFaults raised;
        /// Why it is not running, if it is not, and since when.
        QString halt;
        Instant haltedSince;
        Completion completion;
        std::optional<ConnectStatus::Filters> lists;
        std::optional<Instant> listsChanged;
        std::optional<Instant> outOfSightSince;
        Instant backInSightAt;

        void followSight(bool inSight, Instant now);
        void fields(auto& field) {
            field("dropped", dropped)("raised", raised)("halt", halt)("halted", haltedSince)("gaps", gaps);
        }
    };
    struct Memory {
        static constexpr int version = 1;

        Roster roster;
        QMap<QString, Course> courses;

        void fields(auto& field) { field("roster", roster)("courses", courses); }
    };

    ConnectorView viewOf(const Sighting& sighting, const Reading& reading, Instant now);
    void addUnreadParts(const Reading& reading, const QList<Sighting>& sightings, const QStringList& hidden,
                        Update& update);

    Rules m_rules;
    SnapshotTracker m_snapshots;
    Roster m_roster;
    QMap<QString, Course> m_courses;
    /// Since when each worker that cannot be read has been so, by its part's id.
    QMap<QString, Instant> m_workersAway;
    RecordSender<Connector> m_connectorSender;
};

} // namespace hw::debezium
