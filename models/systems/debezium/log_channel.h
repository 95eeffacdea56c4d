#pragma once

#include "models/clients/http/http_client.h"
#include "models/systems/debezium/log_follower.h"

namespace hw::debezium {

/// Reads a worker's log on another thread, so that a disk that hangs holds up neither the source's other channels
/// nor other sources.
class LogChannel {
public:
    struct Piece {
        Harvest harvest;
        /// Nothing until the log has been read to its end.
        std::optional<LogClues> clues;
    };

    LogChannel(HttpClient& waits, const QString& path, Duration patience)
        : m_waits(waits), m_path(path), m_patience(patience) {}

    /// What was written since the last piece. A read that outlasts the patience is a failure until it has finished.
    QCoro::Task<Result<Piece>> read();
    const QString& path() const { return m_path; }

private:
    HttpClient& m_waits;
    QString m_path;
    Duration m_patience;
    /// Only the read under way may use it, which can outlive the channel.
    std::shared_ptr<LogFollower> m_follower = std::make_shared<LogFollower>(m_path);
    std::optional<QFuture<Result<Piece>>> m_underWay;
};

} // namespace hw::debezium
