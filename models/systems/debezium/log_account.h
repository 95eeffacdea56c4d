#pragma once

#include "models/systems/debezium/log_clues.h"

namespace hw::debezium {

/// What the worker's log has said of one connector and not taken back.
class LogAccount {
public:
    /// A run of complaints about the database, or about Kafka.
    struct Episode {
        /// The most telling of the latest.
        Trouble trouble;
        Instant first;
        Instant last;
    };

    void add(const LogClue& clue, Instant now);
    /// Ends the complaints from before `time`, because another channel shows that they are over.
    void reachedDatabase(Instant time) { m_database.end(time); }
    void reachedKafka(Instant time) { m_kafka.end(time); }

    std::optional<Episode> atDatabase() const { return m_database.open(); }
    std::optional<Episode> atKafka() const { return m_kafka.open(); }
    std::optional<Instant> failedAt() const { return m_failedAt; }
    /// The error that ended Debezium's engine, if that is what failed.
    const Trouble& failure() const { return m_failure; }
    std::optional<Instant> endedAt() const { return m_endedAt; }
    std::optional<Instant> lastCommit() const { return m_lastCommit; }

private:
    struct Side {
        std::optional<Episode> episode;
        /// When the episode's `trouble` was last logged.
        Instant troubleSeen;
        bool over = false;

        void add(const Trouble& trouble, Instant time);
        void end(Instant time) { over = over || (episode && episode->last <= time); }
        std::optional<Episode> open() const { return over ? std::nullopt : episode; }
    };

    Side m_database;
    Side m_kafka;
    std::optional<Instant> m_failedAt;
    Trouble m_failure;
    std::optional<Instant> m_endedAt;
    std::optional<Instant> m_lastCommit;
};

} // namespace hw::debezium
