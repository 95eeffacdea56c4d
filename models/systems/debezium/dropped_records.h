#pragma once

#include "models/systems/debezium/connector_roster.h"

namespace hw::debezium {

/// The records that Connect has dropped under `errors.tolerance=all`, and the events that Debezium has skipped
/// under a handling mode. A restart resets their counts, but brings no record back, so the count is carried over
/// it.
struct DroppedRecords {
    /// Nothing if no channel tells.
    std::optional<qint64> count;
    std::optional<Instant> last;
    /// Drops after a lull are a new bout, which a person must hear of even if the finding is still open.
    /// Drops that were over a day old when first seen are counted, but are no bout.
    qint64 bouts = 0;
    QString topic;
    /// Connect's count for each task at the last poll.
    QMap<QString, qint64> counted;
    /// Drops that the log has shown and Connect's counts have not, as when the task restarted before they were
    /// read.
    qint64 onlyLogged = 0;
    /// Debezium's count at the last poll.
    qint64 countedEvents = 0;
    /// The last drop was Debezium's, of an event that may have held many rows.
    bool lastWasAnEvent = false;

    void follow(const Sighting& sighting, bool logRead, Instant now);

    void fields(auto& field) {
        field("count", count)("last", last)("bouts", bouts)("topic", topic)("counted", counted);
        field("counted_events", countedEvents)("last_was_event", lastWasAnEvent)("only_logged", onlyLogged);
    }

private:
    void add(qint64 records, Instant time, Instant now);
    void followEvents(const Sighting& sighting, Instant now);
    void followLog(const Sighting& sighting, Instant now);
    void followTasks(const Sighting& sighting, bool tolerated, Instant now);

    bool m_wasTolerated = false;
};

} // namespace hw::debezium
