#pragma once

#include "models/core/finding.h"
#include "models/systems/debezium/connect_status.h"

/// What keeps a connector from delivering, as its exceptions and its worker's log tell, and what to do about it.
namespace hw::debezium {

struct Trouble {
    /// On each side, the more telling come first.
    enum class Kind : std::uint8_t {
        PositionLost, ///< The database no longer has the log from which the connector would go on.
        SlotLost,
        SlotInvalid, ///< The slot is lost, or is still being created.
        SlotInUse,
        DatabaseLogin,
        Database,
        RecordTooLarge,
        TopicDenied,
        TopicMissing,
        TopicUnwritable,
        Quota,
        Kafka,
        Unexplained,
    };

    Kind kind = Kind::Unexplained;
    /// The server's own words, redacted and on one line.
    QString quote;
    QString topic;

    bool atDatabase() const { return kind <= Kind::Database; }
    bool losesPosition() const { return kind == Kind::PositionLost || kind == Kind::SlotLost; }
    /// Which side of the connector it blames for being out of service.
    Role role() const {
        if (kind == Kind::Kafka || kind == Kind::TopicUnwritable)
            return Role::OutputFails;
        const bool inputFails =
            kind == Kind::SlotLost || kind == Kind::SlotInvalid || (kind == Kind::Database && topic.isEmpty());
        return inputFails ? Role::InputFails : Role::Stop;
    }
    bool known() const { return kind != Kind::Unexplained; }
};

/// The trouble that one line of a log or of a stack trace names.
Trouble troubleInLine(const QString& line);
/// The most telling trouble in a stack trace. If there is none, the quote is its root cause.
Trouble troubleInTrace(const QString& trace);

struct Advice {
    /// For `Diagnosis::cause`.
    QString cause;
    /// A clause: "Kafka is not answering".
    QString reason;
    QString nextStep;
};

/// For PositionLost: whether `snapshot.mode=when_needed` makes Debezium take a new snapshot. It takes MariaDB's
/// position for a good one, and so it does any position that a binlog has grown past since it was reset.
bool noticesLostPosition(const Trouble& trouble, const ConnectStatus& connector);

/// `failed` says that the task has given up, so that it must be restarted once the cause is removed.
Advice adviseOn(const Trouble& trouble, const ConnectStatus& connector, bool failed);

} // namespace hw::debezium
