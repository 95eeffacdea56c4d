#pragma once

#include "models/systems/debezium/connector_roster.h"

namespace hw::debezium {

/// The tables that were taken off a connector's lists while it ran, and then put back. Debezium goes on from where
/// it is, and neither sends what changed meanwhile nor takes a snapshot.
class RelistedTables {
public:
    /// `topics` are those that the connector has written to. Only a table that has one is followed.
    void follow(const Sighting& sighting, const QStringList& topics, Instant now);

    /// By table, the last poll at which it was still off the lists.
    const QMap<QString, Instant>& putBack() const { return m_putBack; }

    void fields(auto& field) { field("lists", m_lists)("absences", m_absences)("put_back", m_putBack); }

private:
    struct Absence {
        Instant lastSeen;
        qint64 pollsWhileRunning = 0;

        void fields(auto& field) { field("last_seen", lastSeen)("polls_while_running", pollsWhileRunning); }
    };

    void followEdit(const Sighting& sighting, const QStringList& topics);

    std::optional<ConnectStatus::Filters> m_lists;
    QMap<QString, Absence> m_absences;
    QMap<QString, Instant> m_putBack;
};

} // namespace hw::debezium
