#include "models/systems/debezium/trouble.h"

#include "models/text/redaction.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

using TroubleKind = Trouble::Kind;

struct TroubleSign {
    TroubleKind kind;
    /// Its capture, if any, is the topic, or for the database a publication that it lacks.
    QRegularExpression pattern;
};

const QList<TroubleSign>& troubleSigns() {
    const auto sign = [](TroubleKind kind, const char* pattern) {
        return TroubleSign{kind, QRegularExpression(pattern)};
    };
    static const QList<TroubleSign> signs{
        sign(TroubleKind::PositionLost,
             "no longer available on the server|Could not find first log file name in binary log index|"
             "has purged binary logs|has already been removed|resume point may no longer be in the oplog|"
             "None of (?:the )?log files contains? offset SCN|Could not find GTID state requested|"
             "could not find next log"),
        sign(TroubleKind::SlotLost,
             "(?:can no longer (?:get changes from|access)|cannot read from logical) replication slot|"
             "slot has (?:never previously reserved WAL, or (?:it )?has )?been invalidated"),
        sign(TroubleKind::SlotInvalid,
             "Cannot obtain valid replication slot|Unable to obtain valid replication slot"),
        sign(TroubleKind::SlotInUse, "replication slot \\S+ is active"),
        sign(TroubleKind::DatabaseLogin,
             "password authentication failed|no pg_hba.conf entry|Access denied for user|Login failed for user|"
             "ORA-01017|not permitted to log in"),
        sign(TroubleKind::Database, R"~(publication "([^"]+)" does not exist)~"),
        sign(TroubleKind::Database,
             "not currently accepting connections|Connection to \\S+ refused|The connection attempt failed|"
             "Database connection failed|the database system is|terminating connection due to|"
             "Communications link failure|Socket fail to connect|Failed to connect to the MySQL|"
             "TCP/IP connection to the host|ORA-12541|MongoSocket|MongoTimeoutException"),
        sign(TroubleKind::RecordTooLarge, "RecordTooLargeException"),
        sign(TroubleKind::TopicDenied,
             R"((?|([\w.-]+)=TOPIC_AUTHORIZATION_FAILED|Not authorized to access topics: \[([\w.-]+)))"),
        sign(TroubleKind::TopicMissing,
             R"((?|([\w.-]+)=UNKNOWN_TOPIC_OR_PARTITION|Topic ([\w.-]+) not present in metadata|)"
             R"(unknown topic or partition error in produce request on partition ([\w.-]+)-\d+))"),
        sign(TroubleKind::TopicUnwritable, R"(on topic-partition ([\w.-]+)-\d+, retrying.*NOT_ENOUGH_REPLICAS)"),
        sign(TroubleKind::Kafka, "Connection to node \\S+ \\S+ could not be established|Bootstrap broker .* "
                                 "disconnected|kafka.common.errors.TimeoutException")};
    return signs;
}

/// Debezium puts its whole offset between the start of a message and its point, so the middle is what is cut.
QString quoteOf(const QString& line) {
    constexpr qsizetype head = 160;
    constexpr qsizetype tail = 240;
    constexpr qsizetype longestRead = 20'000;
    const QString text = excerpt(line, longestRead);
    return text.size() <= head + tail ? text : text.left(head) + " … " + text.right(tail);
}

QString named(const QString& noun, const QString& joint, const QString& name) {
    return name.isEmpty() ? noun : noun + joint + name;
}

} // namespace

Trouble troubleInLine(const QString& line) {
    for (const TroubleSign& sign : troubleSigns()) {
        if (const auto match = sign.pattern.match(line); match.hasMatch())
            return {sign.kind, quoteOf(line), match.captured(1)};
    }
    return {};
}

Trouble troubleInTrace(const QString& trace) {
    const QString causedBy = "Caused by: ";
    Trouble best{.quote = quoteOf(trace.section(causedBy, -1).section('\n', 0, 0))};
    for (QString line : trace.split('\n')) {
        const Trouble found = troubleInLine(line.remove(causedBy));
        if (found.known() && found.kind <= best.kind)
            best = found;
    }
    return best;
}

bool noticesLostPosition(const Trouble& trouble, const ConnectStatus& connector) {
    return !connector.connectorClass.contains("MariaDb") && !trouble.quote.contains("Could not find GTID state") &&
           !trouble.quote.contains("could not find next log");
}

Advice adviseOn(const Trouble& trouble, const ConnectStatus& connector, bool failed) {
    const QString database = named("the database", " at ", connector.database);
    const QString slot = named("the replication slot", " ", connector.slot);
    const QString topic = trouble.topic.isEmpty() ? "a topic that it writes to" : "the topic " + trouble.topic;
    const QString newSnapshot = "take a new snapshot: set snapshot.mode to when_needed. A restart does not help, "
                                "and rows that were deleted meanwhile stay in the topics.";
    const QString restart =
        connector.inEngine ? ", then start Debezium Server again." : ", then restart the failed task.";
    const QString then = failed ? restart : ". The connector goes on by itself.";
    // The producer keeps trying the partition that it first chose for a record.
    const QString thenWithTopic =
        failed ? restart
               : ". The connector then goes on by itself. If the topic was recreated with fewer partitions, " +
                     QString(connector.inEngine ? "restart Debezium Server." : "restart the task.");
    switch (trouble.kind) {
    case TroubleKind::PositionLost:
        if (!noticesLostPosition(trouble, connector))
            return {
                "log", "the database no longer has its log from the last delivered change",
                "To fill the gap, take a new snapshot: stop the connector, delete its offsets in Kafka Connect, "
                "and resume it with snapshot.mode=initial. A restart does not help, and rows that were deleted "
                "meanwhile stay in the topics."};
        if (connector.slot.isEmpty() && !trouble.quote.contains("Postgres"))
            return {"log", "the database no longer has its log from the last delivered change",
                    "To fill the gap, " + newSnapshot};
        return {"slot", slot + " no longer has the changes since the last delivery",
                "To fill the gap, " + newSnapshot};
    case TroubleKind::SlotLost:
        return {"slot", slot + " is lost", "Drop the slot with pg_drop_replication_slot and " + newSnapshot};
    case TroubleKind::SlotInvalid:
        return {"slot", slot + " is lost or not ready",
                "Look up the slot in pg_replication_slots. If its wal_status is not lost, end the long transaction "
                "that the slot waits for. If it is lost, drop the slot and " +
                    newSnapshot};
    case TroubleKind::SlotInUse:
        return {"slot", "another client is using " + slot,
                "Stop the client that pg_replication_slots shows as active_pid" + then};
    case TroubleKind::DatabaseLogin:
        return {"database", database + " refuses the connector's login",
                "Correct the connector's password, or its access to the database" + then};
    case TroubleKind::Database:
        if (!trouble.topic.isEmpty())
            return {"publication", "the publication " + trouble.topic + " does not exist",
                    "Create the publication again. If the error goes on, the slot cannot get past the changes that "
                    "were made while the publication was missing, so drop the slot and " +
                        newSnapshot};
        return {"database", "it is not connected to " + database,
                "Check that " + database + " is up and accepts the connector's connections" + then};
    case TroubleKind::RecordTooLarge:
        return {"record", "a record is too large for Kafka",
                "Raise the connector's producer.override.max.request.size and the topic's max.message.bytes, then "
                "restart the task."};
    case TroubleKind::TopicDenied:
        return {"topic", "Kafka does not let it write to " + topic,
                "Grant the worker's Kafka user Write and Describe on " + topic + ", then restart the task."};
    case TroubleKind::TopicMissing: return {"topic", topic + " does not exist", "Create " + topic + thenWithTopic};
    case TroubleKind::TopicUnwritable:
        return {"topic", "Kafka answers, but takes no records for " + topic,
                "Check that " + topic + " exists and has enough in-sync replicas" + thenWithTopic};
    case TroubleKind::Quota:
        return {"kafka quota", "Kafka throttles it with a quota",
                "Raise the producer_byte_rate quota of the connector's Kafka user or client id."};
    case TroubleKind::Kafka:
        return {"kafka", "Kafka is not taking its records",
                "Check that the Kafka brokers are up and that the worker can reach them" + then};
    case TroubleKind::Unexplained: break;
    }
    return {"task", {}, "Fix the cause that the task's stack trace and the worker's log show" + then};
}

} // namespace hw::debezium
