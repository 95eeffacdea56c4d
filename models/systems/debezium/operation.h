#pragma once

#include "models/core/health.h"
#include "models/systems/debezium/notification.h"

namespace hw::debezium {

/// One table within a snapshot.
struct TableScan {
    enum class Stage : std::uint8_t { Waiting, Scanning, Scanned, Removed, Unfinished };

    QString name;
    Stage stage = Stage::Waiting;
    /// Debezium's result, once there is one.
    QString status;
    std::optional<qint64> rows;
    std::optional<Instant> started;
    std::optional<Instant> ended;
    /// These two only where the notifications support them.
    std::optional<double> fractionDone;
    std::optional<Instant> expectedEnd;
    QList<Notification> notifications;
    /// The snapshot lists it and never meant to read it, as with the signal table.
    bool leftOut = false;
    /// Its signal had a filter or a surrogate key, with which a scan can succeed and leave rows out.
    bool narrowed = false;

    bool copied() const { return stage == Stage::Scanned && (status == "SUCCEEDED" || status == "EMPTY"); }
    bool failed() const { return stage == Stage::Scanned && !status.isEmpty() && !copied(); }
    bool pending() const { return !leftOut && (stage == Stage::Waiting || stage == Stage::Scanning); }

    bool operator==(const TableScan&) const = default;
    void fields(auto& field) {
        field("name", name)("stage", stage)("status", status)("rows", rows)("started", started)("ended", ended);
        field("done", fractionDone)("expected_end", expectedEnd)("notifications", notifications);
        field("left_out", leftOut)("narrowed", narrowed);
    }
};

/// One snapshot of one connector, from its first notification to its result.
struct Operation {
    static constexpr auto kind = "debezium.operation";
    static constexpr int version = 1;

    enum class State : std::uint8_t {
        Running,
        Paused,
        Completed,
        CompletedWithFailures,
        Aborted,
        Skipped,
        Interrupted,
        /// It reported COMPLETED, but a record within it could not be read.
        Unconfirmed,
    };

    QString key;
    QString connector;
    Notification::Snapshot snapshot = Notification::Snapshot::Initial;
    /// The signals that it ran under. With more than one, which table came from which signal is not known.
    QStringList ids;
    State state = State::Running;
    /// False if its STARTED was not read, so that it began before `started`.
    bool startSeen = false;
    std::optional<Instant> started;
    std::optional<Instant> ended;
    /// The `order` of its first and latest notifications.
    Instant first;
    Instant latest;
    QList<TableScan> tables;
    /// Those that are about no one table.
    QList<Notification> notifications;
    /// A record between its notifications could not be read.
    bool partlyUnreadable = false;

    bool open() const { return state == State::Running || state == State::Paused; }
    bool incremental() const { return snapshot == Notification::Snapshot::Incremental; }
    /// Debezium reported COMPLETED, whatever became of the tables.
    bool completed() const {
        return state == State::Completed || state == State::CompletedWithFailures || state == State::Unconfirmed;
    }
    /// It completed, but what became of this table was never reported.
    bool lacksResultFor(const TableScan& table) const {
        return completed() && table.stage == TableScan::Stage::Unfinished && !table.leftOut &&
               (partlyUnreadable || (incremental() && startSeen));
    }
    /// The tables that it was to copy, which the signal table is not among.
    QStringList tableNames() const;
    qsizetype tableCount() const;
    QString stateName() const;
    Health health() const;
    std::optional<qint64> rows() const;
    /// As in `timeline --json`.
    QJsonObject toJson() const;

    bool operator==(const Operation&) const = default;
    void fields(auto& field) {
        field("key", key)("connector", connector)("snapshot", snapshot)("ids", ids)("state", state)("start_seen",
                                                                                                    startSeen);
        field("started", started)("ended", ended)("first", first)("latest", latest)("tables", tables)(
            "notifications", notifications);
        field("partly_unreadable", partlyUnreadable);
    }
};

/// Whether a snapshot that began after that time has copied every row of the table.
bool anyCopiedAllOf(const QList<Operation>& operations, const QString& table, Instant after);

} // namespace hw::debezium
