#include "models/systems/cockroach/feed_error.h"

#include <QRegularExpression>

#include <array>

namespace hw::cockroach {

namespace {

/// A short message can be read as it is. A chain of wrapped errors cannot.
QString unexplainedText(const QString& error) {
    constexpr qsizetype longestPlain = 100;
    if (error.isEmpty())
        return "the server gives no reason";
    if (error.size() > longestPlain || error.contains(": "))
        return "the server gives a reason that Highwater does not know";
    return error;
}

} // namespace

FeedError explainError(const QString& error, const QString& sink) {
    struct Known {
        const char* cause = nullptr;
        QRegularExpression pattern;
        const char* what = nullptr;
        const char* remedy = "";
        Recovery recovery = Recovery::Resume;
    };
    using enum Recovery;
    // One error wraps another, so the more exact causes come first.
    static const std::array known{
        Known{"history", QRegularExpression("must be after replica GC threshold"),
              "the history that it needed has been garbage-collected", "", FromScratch},
        Known{"protection", QRegularExpression("exceeds job configured limit of"),
              "its protected timestamp expired", "", FromScratch},
        Known{"table_dropped", QRegularExpression("was dropped"), "a table that it watched was dropped", "",
              WithoutTable},
        Known{"table_truncated", QRegularExpression("was truncated"), "a table that it watches was truncated", "",
              FromScratch},
        Known{"table_offline", QRegularExpression("cannot target offline table"),
              "a table that it watches is offline, for example during an IMPORT",
              "Wait until the table is back online.", FromScratch},
        Known{"schema_policy", QRegularExpression("shut down due to schema change"),
              "a schema change stopped it, as its schema_change_policy asks",
              "Prepare the consumers for the new schema.", FromCursor},
        Known{"restored", QRegularExpression("originally created by cluster"),
              "the job was restored from another cluster", "", FromScratch},
        Known{"registry", QRegularExpression("[Ss]chema registry"), "the schema registry did not answer",
              "Check the registry and the feed's credentials for it."},
        Known{"draining", QRegularExpression("node draining"), "a node was draining",
              "Wait for that node to finish restarting."},
        Known{"node", QRegularExpression(R"(failed to connect to n\d|inbox communication error|no inbound stream)"),
              "one of the cluster's nodes could not be reached", "Check that every node is running."},
        Known{"dns", QRegularExpression("no such host|server misbehaving"), "the %sink's name does not resolve",
              "Check the %sink's host name, and DNS on every node."},
        Known{"message_size", QRegularExpression("[Mm]essage (was )?too large|MESSAGE_TOO_LARGE"),
              "a message was larger than the sink accepts", "Raise the sink's size limit."},
        Known{"topic", QRegularExpression("UNKNOWN_TOPIC_OR_PARTITION|topic or partition that does not exist"),
              "its topic does not exist", "Create the topic."},
        Known{"certificate", QRegularExpression("x509|certificate"), "the sink's certificate was not accepted",
              "Check that certificate and the feed's ca_cert."},
        Known{"credentials",
              QRegularExpression("SASL|[Aa]uthenticat|[Uu]nauthorized|not authorized|AUTHORIZATION_FAILED|"
                                 "[Aa]ccess ?[Dd]enied"),
              "the sink refused its credentials", "Check the feed's credentials, and their rights at the sink."},
        Known{"kafka", QRegularExpression("run out of available brokers"),
              "the Kafka sink had no broker to talk to", "Check the brokers, and that every node can reach them."},
        Known{"kafka", QRegularExpression("LEADER_NOT_AVAILABLE|no leader for this (topic-)?partition"),
              "a partition of its topic has no leader", "Look for a Kafka broker that is down."},
        Known{"network", QRegularExpression("connection refused|i/o timeout|deadline exceeded|connection reset"),
              "the %sink could not be reached", "Check the %sink, and that every node can reach it."},
    };
    // A host may be called anything, such as "certificates.example.com".
    static const QRegularExpression address(R"(\S+://\S+|[\w-]++(?:\.[\w-]++)+)");
    const QString words = QString(error).remove(address);
    const bool toKafka = sink.section("://", 0, 0).contains("kafka") || sink.startsWith("confluent-cloud:");
    const QString sinkWord = toKafka ? "broker" : "sink";
    for (const Known& each : known) {
        if (words.contains(each.pattern))
            return {.cause = each.cause,
                    .what = QString(each.what).replace("%sink", sinkWord),
                    .remedy = QString(each.remedy).replace("%sink", sinkWord),
                    .recovery = each.recovery};
    }
    return {.cause = "unexplained",
            .what = unexplainedText(error),
            .remedy = "Find the cause at the sink and in the nodes' logs, and remove it."};
}

} // namespace hw::cockroach
