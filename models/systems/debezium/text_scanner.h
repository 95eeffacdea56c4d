#pragma once

#include "models/systems/debezium/harvest.h"

#include <vector>

namespace hw::debezium {

/// Finds notifications in text, line by line, whatever mix it is of log lines and JSON: one to a line,
/// pretty-printed, in a list, or behind a key as Kafka's console tools print them.
class TextScanner {
public:
    /// A text known to be a log is never blamed for lines that are not notifications.
    explicit TextScanner(bool isLog = false) : m_isLog(isLog) {}

    void addLine(const QString& text);
    /// What has been found since the last call. `atEnd` says that no more lines will come.
    Harvest take(bool atEnd);

    static constexpr qsizetype longestRecord = qsizetype{64} * 1024 * 1024;

private:
    bool continueMessage(const QString& line);
    void readMessage();
    void abandonMessage();
    void scanJson(const QString& line);
    void closeValue();
    void abandonValue(const QString& reason);
    void reject(Harvest& harvest, qint64 line, const QString& reason) const;

    Harvest m_harvest;
    /// Lines that are errors only if the text turns out not to be a log.
    Harvest m_strays;
    bool m_isLog;
    qint64 m_line = 0;

    /// The end of the last line, and a logged notification that has not ended yet: a terminal wraps long lines.
    QString m_lineEnd;
    QString m_message;
    qint64 m_messageLine = 0;
    int m_messageAttempts = 0;
    /// The first line that is a record with a null value.
    qint64 m_nullLine = 0;

    /// The JSON object being gathered, where its open objects begin, and the innermost whole ones that may be
    /// notifications, to save if it never closes.
    QString m_value;
    qint64 m_valueLine = 0;
    qsizetype m_valueIndent = 0;
    std::vector<qsizetype> m_open;
    QList<std::pair<qsizetype, qsizetype>> m_salvage;
};

/// Reads a saved file. `progress` gets the fraction read, and returns false to cancel.
Result<Harvest> readNotificationFile(const QString& path, const std::function<bool(double)>& progress = {});

} // namespace hw::debezium
