#pragma once

#include "models/systems/debezium/operation.h"
#include "models/systems/debezium/signal_commands.h"

#include <QRegularExpression>

namespace hw::debezium {

/// A request to a connector, read from its signal topic.
struct Signal {
    enum class Outcome : std::uint8_t { Unknown, Waiting, ActedOn, NotActedOn, NothingToActOn };

    QString connector; ///< The record's key.
    QString id;
    QString type;
    bool blocking = false;
    QStringList collections; ///< Regular expressions.
    Instant time;
    /// Why Debezium cannot use it.
    QString flaw;
    Outcome outcome = Outcome::Unknown;
    /// The key of the operation that followed.
    QString operation;
    /// It has conditions or a surrogate key, which are not kept, so a plain signal is not the same.
    bool narrowed = false;
    /// The patterns of the tables that its conditions are for. Empty if it narrows every table or none.
    QStringList narrowedCollections;
    /// Its flaw has stopped the connector from reading any further signal.
    bool needsTaskRestart = false;

    /// Nothing for a signal that is not about snapshots.
    static std::optional<Signal> parse(const QByteArray& key, const QByteArray& value, Instant time);

    /// Sets the outcome, given its connector's operations. `knownFrom` is the time from which notifications would
    /// have been read.
    void tieTo(const QList<Operation>& operations, Instant knownFrom, Instant now, Duration patience);
    /// Sets `narrowed` on the tables that it asked its operation for. Call it for each signal, oldest first.
    void markTables(QList<Operation>& operations) const;
    QString outcomeText() const;

    bool operator==(const Signal&) const = default;
    void fields(auto& field) {
        field("connector", connector)("id", id)("type", type)("blocking", blocking)("collections", collections);
        field("time", time)("flaw", flaw)("outcome", outcome)("operation", operation)("narrowed", narrowed);
        field("needs_task_restart", needsTaskRestart)("narrowed_collections", narrowedCollections);
    }
};

/// What an entry of a signal's `data-collections` matches.
QRegularExpression collectionPattern(const QString& pattern);

} // namespace hw::debezium
