#pragma once

#include "models/core/finding.h"

/// Shell commands that signal a connector. Each checks Kafka first, and makes up its signal's id when it is run.
namespace hw::debezium {

/// Where a connector's topics are and how it names them, as far as the source's settings and Kafka Connect tell.
struct Topics {
    QString bootstrap;
    QString signalTopic;
    /// Its `connector.class`.
    QString connectorClass;

    bool operator==(const Topics&) const = default;
    void fields(auto& field) {
        field("bootstrap", bootstrap)("signal_topic", signalTopic)("class", connectorClass);
    }
};

/// How a table is best copied.
enum class CopyMethod : std::uint8_t {
    Incremental,
    Blocking,
    WithoutKey, ///< It has no primary key, so a plain incremental snapshot would fail.
};

/// What a signal's `data-collections` must say to name these tables.
QStringList patternsFor(const QStringList& tables, const Topics& topics);

/// The ways to start a snapshot, with `method` first. With no patterns, they take the table from `$TABLE`.
QList<Command> copyCommands(const QString& connector, const QStringList& patterns, CopyMethod method,
                            const Topics& topics);
/// Sends a signal of the `type` pause-snapshot, resume-snapshot or stop-snapshot.
Command controlCommand(const QString& connector, const QString& type, const Topics& topics);
/// Counts the snapshot records in a table's topic.
Command countCommand(const QString& connector, const QString& table, const Topics& topics);

/// All of the above that apply to `tables`.
QList<Command> signalCommands(const QString& connector, const QStringList& tables, const Topics& topics,
                              CopyMethod method = CopyMethod::Incremental);

} // namespace hw::debezium
