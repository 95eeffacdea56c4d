#pragma once

#include "models/systems/debezium/engine_log.h"
#include "models/systems/debezium/trouble.h"

namespace hw::debezium {

/// A line of the worker's log that says something about a connector's delivery.
struct LogClue {
    enum class Kind : std::uint8_t {
        Trouble,
        Delivered, ///< Connect committed offsets for acknowledged records.
        Streaming, ///< Debezium reached its database.
        Refused,   ///< Connect could not convert or send a record, and drops it or fails the task.
        Statement, ///< The binlog had a change as a statement, which Debezium skips.
        Failed,
        Ended,   ///< Debezium Server has shut its engine down.
        Stopped, ///< Connect stopped the task or created it anew, so earlier lines no longer describe it.
    };

    Kind kind = Kind::Trouble;
    /// Connect's name, or in Debezium's log layout the topic prefix. Empty in Debezium Server's log, where every
    /// line is about its one connector.
    QString connector;
    Trouble trouble;
    /// How long before the log's last write the line was written.
    Duration age{};
    /// The one that a Statement changes. The statement itself holds the user's data, and is not kept.
    QString table;
};

struct LogClues {
    /// Oldest first.
    QList<LogClue> clues;
    /// The topic prefix of each connector that has logged a notification, by Connect's name.
    QMap<QString, QString> prefixes;
    /// Set if it is Debezium Server's log.
    std::optional<EngineConnector> engineConnector;
};

/// Finds the clues in a worker's log, plain or JSON. A log's times have no zone, so only their differences are
/// used.
class ClueScanner {
public:
    void addLine(const QByteArray& line);
    /// What has been found since the last call.
    LogClues take();

private:
    void addEntry(const QByteArray& whole);
    void addEngineEntry(const EngineLogEntry& entry);
    void addCause(const QString& trace);
    void add(LogClue::Kind kind, const Trouble& trouble = {});

    /// Whose entry is being read, and whether that is a warning or an error, whose causes may follow.
    QString m_connector;
    bool m_complaining = false;
    bool m_engineFailing = false;
    std::optional<EngineConnector> m_engineConnector;
    QByteArray m_lastEntryStart;
    QList<std::pair<LogClue, std::optional<Instant>>> m_found;
    QMap<QString, QString> m_prefixes;
};

} // namespace hw::debezium
