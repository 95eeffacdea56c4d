#pragma once

#include <QString>

#include <optional>

/// The log of Debezium Server, which runs one connector in Debezium's engine and has no Kafka Connect.
namespace hw::debezium {

/// The start of one entry. In the plain layout the exception's causes follow on lines of their own.
struct EngineLogEntry {
    /// The message, and then its exception with each cause on a line of its own.
    QString text;
    /// It is a warning, an error, or the engine's report of a retry.
    bool complains = false;
    QString thread;

    /// Nothing if the line is in neither of Debezium Server's layouts, plain and JSON.
    static std::optional<EngineLogEntry> parse(const QByteArray& line);

    /// The engine gives up, and the process ends.
    bool tellsOfFailure() const { return text.startsWith("Engine has failed with"); }
    /// An engine never runs again from this state, and its process may end before it can log that it has stopped.
    bool tellsOfEnd() const {
        return text.startsWith("Engine state has changed") && text.endsWith("to 'STOPPING'");
    }
    /// The engine has started its connector, so any earlier failure is over.
    bool tellsOfStart() const { return text.endsWith("to 'POLLING_TASKS'"); }
};

/// What the log has said of its one connector. Most lines do not name it.
struct EngineConnector {
    /// Each is empty until a line has given it.
    QString prefix;
    QString slot;
    QString host;
    QString port;

    void learnFrom(const EngineLogEntry& entry);
    /// As it starts, the engine lists its settings, each on an indented line.
    void learnFromSetting(const QString& line);
};

} // namespace hw::debezium
