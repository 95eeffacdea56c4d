#pragma once

#include "models/core/clock.h"

#include <QMap>
#include <QStringList>

#include <algorithm>
#include <optional>

/// What Kafka Connect says of its connectors.
namespace hw::debezium {

/// The connector itself, or one of its tasks, as Kafka Connect reports it.
struct ConnectUnit {
    QString name; ///< "connector" or "task 0"
    QString state;
    QString worker;
    QString trace;

    bool operator==(const ConnectUnit&) const = default;
    void fields(auto& field) { field("name", name)("state", state)("worker", worker)("trace", trace); }
};

/// A Debezium connector or a sink in Kafka Connect. Of its configuration, which holds passwords, only these few
/// settings are kept.
struct ConnectStatus {
    QString name;
    /// The connector, then its tasks.
    QList<ConnectUnit> units;
    QString notificationChannels;
    QString notificationTopic;
    QString signalTopic;
    /// A sink's consumer group. Empty for a source.
    QString group;
    QString database; ///< "host:port"
    /// PostgreSQL's replication slot. Empty for other databases.
    QString slot;
    /// With `errors.tolerance=all`, Connect drops a record that it cannot send.
    bool dropsRecords = false;
    /// With `snapshot.mode=initial_only` it never streams.
    bool snapshotOnly = false;
    /// Its `snapshot.mode` is sure to copy the rows if it starts with no offsets.
    bool copiesAtFirstStart = false;
    /// Its snapshots are told to copy only some tables or rows.
    bool narrowsSnapshots = false;
    std::optional<Duration> heartbeat;
    /// Other connectors with the same topic prefix.
    QStringList twins;
    QString connectorClass;
    QString signalChannels;
    /// Its `heartbeat.action.query` writes to the database, so that its offset moves while its tables are idle.
    bool heartbeatWrites = false;
    /// A handling mode has Debezium skip an event that it cannot read, instead of failing.
    bool skipsEvents = false;
    /// A sink keeps the records that it skips in a dead letter queue.
    bool keepsDeadLetters = false;
    /// The topics that a sink lists.
    QStringList sinkTopics;
    /// For PostgreSQL with pgoutput.
    QString publication;
    /// For PostgreSQL, MySQL and MariaDB: its lists of what it captures and what it leaves out. A database of the
    /// last two counts as a schema.
    struct Filters {
        QString tables;
        QString notTables;
        QString schemas;
        QString notSchemas;

        bool operator==(const Filters&) const = default;
        void fields(auto& field) {
            field("tables", tables)("not_tables", notTables)("schemas", schemas)("not_schemas", notSchemas);
        }
    } filters;
    /// The Kafka that its own clients use. Connect does not tell the worker's.
    QString bootstrap;
    /// Its log shows that it runs in Debezium Server, with no Kafka Connect. It is not stored.
    bool inEngine = false;

    bool isSink() const { return !group.isEmpty(); }
    bool any(const char* state) const {
        return std::ranges::any_of(units, [state](const ConnectUnit& unit) { return unit.state == state; });
    }
    /// It has a task, and every task runs. The tasks go on while the connector itself moves to another worker.
    bool tasksRun() const {
        return units.size() > 1 && std::all_of(units.begin() + 1, units.end(),
                                               [](const ConnectUnit& unit) { return unit.state == "RUNNING"; });
    }
    bool operator==(const ConnectStatus&) const = default;
    void fields(auto& field) {
        field("name", name)("units", units)("channels", notificationChannels)("topic", notificationTopic);
        field("signal_topic", signalTopic)("group", group)("database", database)("slot", slot);
        field("drops", dropsRecords)("snapshot_only", snapshotOnly)("heartbeat", heartbeat)("twins", twins);
        field("class", connectorClass)("signal_channels", signalChannels);
        field("heartbeat_writes", heartbeatWrites)("skips_events", skipsEvents)("dead_letters", keepsDeadLetters);
        field("sink_topics", sinkTopics)("publication", publication)("filters", filters)("bootstrap", bootstrap);
        field("copies_at_first_start", copiesAtFirstStart)("narrows_snapshots", narrowsSnapshots);
    }
};

/// By topic prefix. A sink, and a connector whose prefix is taken or is a placeholder such as `${env:PREFIX}`, are
/// under `keyWithoutPrefix`.
using ConnectStatuses = QMap<QString, ConnectStatus>;

/// No topic prefix can hold a colon.
inline QString keyWithoutPrefix(const QString& connectName) {
    return ':' + connectName;
}

} // namespace hw::debezium
