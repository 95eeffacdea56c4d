#pragma once

#include "models/systems/debezium/channel_poller.h"

namespace hw::debezium {

/// All that one poll shows of one connector, joined across the channels.
struct Sighting {
    /// How much of it the workers' JMX shows.
    enum class Jmx : std::uint8_t {
        NotConfigured,
        Covered,   ///< Each of its tasks runs on a worker that was read, so missing beans mean something.
        Unread,    ///< A task may be on a worker that could not be read.
        Elsewhere, ///< A task is on a worker that is not configured.
        NoTask,    ///< Its worker was read, and does not run the task that Connect says it runs.
        Vanished,  ///< JMX showed it before, and without Connect's list nothing tells where it went.
    };

    QString id;
    /// Its settings are the last that Connect gave, if any. Its units are Connect's or else JMX's, and empty if
    /// neither says.
    ConnectStatus connector;
    /// Connect lists it at this poll.
    bool listed = false;
    /// Connect has listed it, so that its settings are known.
    bool settingsKnown = false;
    /// Its topic prefix is not known, so its id is Connect's name.
    bool prefixUnknown = false;
    Jmx jmx = Jmx::NotConfigured;
    std::optional<StreamingMetrics> metrics;
    /// It has no `metrics`, perhaps only because the exporter's rules leave them out.
    bool beansMayBeHidden = false;
    Tasks tasks;
    std::optional<CommittedOffsets> offsets;
    bool offsetsFailed = false;
    QList<LogClue> clues;

    /// Nothing says that it is failed, paused, stopped or without a task.
    bool shouldRun() const { return connector.units.isEmpty() || connector.tasksRun(); }
    bool hasTaskCounts() const {
        return std::ranges::any_of(tasks, [](const TaskMetrics& task) { return task.polled.has_value(); });
    }
};

/// Decides which connectors a source has, and joins Connect's names to Debezium's topic prefixes.
///
/// Connect's list is the authority where there is one: notifications outlive their connector, so they alone put a
/// connector on the list only while new ones come.
class Roster {
public:
    struct Known {
        /// Without units.
        ConnectStatus settings;
        bool fromConnect = false;
        bool prefixUnknown = false;
        /// False once Connect has stopped listing it.
        bool present = true;
        Instant lastSeen;
        /// The worker that ran it when it last had beans.
        QString beansWorker;

        void fields(auto& field) {
            field("settings", settings)("from_connect", fromConnect)("prefix_unknown", prefixUnknown);
            field("present", present)("last_seen", lastSeen)("beans_worker", beansWorker);
        }
    };

    /// Sorted by id. `notified` has the time of each connector's newest notification.
    QList<Sighting> sight(const Reading& reading, const QMap<QString, Instant>& notified, Instant now);
    /// The ids that left the list at that call although no connector was deleted.
    QStringList ended() const { return m_ended; }
    bool knows(const QString& id) const { return m_known.contains(id); }
    bool hasEverSeenOne() const { return !m_known.isEmpty(); }

    void fields(auto& field) { field("known", m_known)("connect_read", m_connectWasRead); }

private:
    using Sightings = QMap<QString, Sighting>;

    void addFromConnect(const Reading& reading, const QStringList& notified, Sightings& sightings);
    void addFromJmx(const Reading& reading, const QStringList& notified, Sightings& sightings) const;
    void addRemembered(const Reading& reading, const QMap<QString, Instant>& notified, Instant now,
                       Sightings& sightings);
    QString prefixOf(const QString& connectName, const Reading& reading) const;
    Sighting::Jmx coverageOf(const Sighting& sighting, const Reading& reading, const Sightings& all) const;
    void remember(const Sighting& sighting, Instant now);

    QMap<QString, Known> m_known;
    QMap<QString, QString> m_loggedPrefixes;
    bool m_connectWasRead = false;
    std::optional<Instant> m_watchingSince;
    QStringList m_lastIds;
    QStringList m_ended;
};

} // namespace hw::debezium
