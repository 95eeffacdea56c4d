#pragma once

#include "models/systems/debezium/log_clues.h"
#include "models/systems/debezium/text_scanner.h"

#include <QFile>
#include <QStringDecoder>

namespace hw::debezium {

/// Follows a Connect worker's log from its beginning, through rotation and truncation.
class LogFollower {
public:
    explicit LogFollower(const QString& path) : m_path(path) {}

    /// The notifications written since the last read, up to a bounded amount of log.
    Result<Harvest> read();
    bool caughtUp() const { return m_caughtUp; }
    /// The clues in what has been read since the last call, with their ages counted from the present.
    LogClues takeClues();

private:
    void readOpenFile();
    /// Whether the path now names another file, or this one has been emptied.
    bool replaced() const;

    QString m_path;
    QFile m_file;
    TextScanner m_scanner{true};
    ClueScanner m_clues;
    /// The open file's first bytes, by which it is recognised.
    QByteArray m_head;
    /// Valid only for a log that is not in UTF-8, as PowerShell writes one.
    QStringDecoder m_decoder;
    QByteArray m_partialLine;
    bool m_caughtUp = false;
};

} // namespace hw::debezium
