#include "models/systems/debezium/signal_commands.h"

#include "models/systems/debezium/table_list.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

/// Marks where a signal's JSON takes a variable of the operator's shell. No pattern has a backslash before an @.
constexpr auto tableVariable = "\\@TABLE";
constexpr auto keyVariable = "\\@KEY_COLUMN";

bool isClass(const Topics& topics, const char* name) {
    return topics.connectorClass.contains(QLatin1String(name), Qt::CaseInsensitive);
}

/// A subshell, so that a step which fails does not close the operator's terminal.
QString inSubshell(const QString& ifItFails, const QStringList& steps) {
    return "(\nfail() { echo \"" + ifItFails + ": $1\" >&2; exit 1; }\n" + steps.join('\n') + "\n)";
}

/// Asking for one topic by name could create it, so all are listed.
QStringList listTopics(const Topics& topics) {
    QStringList steps;
    if (topics.bootstrap.isEmpty())
        steps << R"([ -n "${BROKER:-}" ] || fail 'set BROKER to the host:port of Kafka.')" << "broker=$BROKER";
    else
        steps << "broker=" + shellQuoted(topics.bootstrap);
    return steps << R"(topics=$(kcat -b "$broker" -L) || fail "kcat cannot list the topics at $broker. )"
                    R"(If Kafka needs a login, put it in ~/.config/kcat.conf.")"
                 << R"(exists() { printf '%s\n' "$topics" | grep -qF "topic \"$1\" with"; })";
}

QString requireName(const QString& variable, const QString& meaning) {
    return QString(R"(printf '%s\n' "${%1:-}" | grep -Eqx '[A-Za-z0-9_.-]+' || fail 'set %1 to %2.')")
        .arg(variable, meaning);
}

QString sendScript(const QString& connector, const QString& type, const QJsonObject& data, const Topics& topics) {
    // The id is put in front when the command is run.
    const QString json = QString::fromUtf8(compactJson(QJsonObject{{"type", type}, {"data", data}}));
    QString rest = shellQuoted(json.mid(1));
    QStringList steps;
    const auto takeFromShell = [&](const QString& mark, const QString& meaning) {
        const QString inJson = "\"\\" + mark + '"';
        if (!rest.contains(inJson))
            return;
        steps << requireName(mark.mid(2), meaning);
        rest.replace(inJson, "\"'\"$" + mark.mid(2) + "\"'\"");
    };
    takeFromShell(tableVariable, "the table to copy, such as public.orders");
    takeFromShell(keyVariable, "a column that is unique and never null");

    const QString topic = topics.signalTopic.isEmpty() ? connector + "-signal" : topics.signalTopic;
    steps << "topic=" + shellQuoted(topic) << "key=" + shellQuoted(connector) << "signal=" + rest
          << listTopics(topics)
          << R"(exists "$topic" || fail "Kafka has no topic $topic. Check the connector's signal.kafka.topic, )"
             R"(and that its signal.enabled.channels includes kafka.")";
    // A second pause, resume or stop changes nothing, but a second snapshot would copy every row again.
    if (type == "execute-snapshot")
        steps << R"(last=$(kcat -b "$broker" -C -q -e -t "$topic" -p 0 -o -1 -f '%T %k %s\n') || )"
                 R"(fail "kcat cannot read $topic.")"
              << R"sh(case $last in *" $key {"*"$signal") if [ $(($(date +%s) - ${last%% *} / 1000)) -lt 60 ]; )sh"
                 R"(then echo 'The same signal was sent less than a minute ago, so it was not sent again.'; )"
                 R"(exit 0; fi ;; esac)";
    // Debezium reads only partition 0, and only records whose key is its topic prefix.
    steps << "id=" + type.section('-', 0, 0) +
                 R"(-$(date -u +%Y%m%d-%H%M%S)-$(od -An -N4 -tx4 /dev/urandom | tr -d ' '))"
          << R"(printf '{"id":"%s",%s\n' "$id" "$signal" | kcat -b "$broker" -P -t "$topic" -p 0 -k "$key" || )"
             R"(fail "kcat cannot write to $topic.")"
          << R"(echo "Sent signal $id.")";
    return inSubshell("No signal was sent", steps);
}

/// The names that the table's topic may have. Oracle's leaves out the database, and SQL Server's does not.
QStringList topicNamesOf(const QString& connector, const QString& table, const Topics& topics) {
    static const QRegularExpression notAllowed("[^A-Za-z0-9._-]");
    QStringList names{table};
    if (!databaseOf(table).isEmpty() && isClass(topics, "Oracle"))
        names = {table.section('.', 1)};
    else if (!databaseOf(table).isEmpty() && !isClass(topics, "SqlServer") && !isClass(topics, "MongoDb"))
        names << table.section('.', 1);
    for (QString& name : names)
        name = QString(connector + '.' + name).replace(notAllowed, "_");
    return names;
}

} // namespace

QStringList patternsFor(const QStringList& tables, const Topics& topics) {
    // MongoDB's connector takes a pattern that matches no collection it has seen for a name, backslashes and all.
    // A dot matches itself, and a hyphen means nothing here, so those stay as they are for every connector.
    static const QRegularExpression special(R"(([\\^$|?*+()\[\]{}]))");
    QStringList patterns = tables;
    if (!isClass(topics, "MongoDb"))
        patterns.replaceInStrings(special, R"(\\1)");
    return patterns;
}

QList<Command> copyCommands(const QString& connector, const QStringList& patterns, CopyMethod method,
                            const Topics& topics) {
    const QJsonArray collections =
        QJsonArray::fromStringList(patterns.isEmpty() ? QStringList{tableVariable} : patterns);
    const auto execute = [&](const QString& title, QJsonObject data) {
        data["data-collections"] = collections;
        return Command{title, sendScript(connector, "execute-snapshot", data, topics)};
    };
    const Command incremental = execute("Start an incremental snapshot", {{"type", "incremental"}});
    const Command blocking = execute("Start a blocking snapshot", {{"type", "blocking"}});
    switch (method) {
    case CopyMethod::Incremental: return {incremental, blocking};
    case CopyMethod::Blocking: return {blocking, incremental};
    case CopyMethod::WithoutKey: break;
    }
    return {blocking, execute("Start an incremental snapshot with a surrogate key, which must be unique",
                              {{"type", "incremental"}, {"surrogate-key", keyVariable}})};
}

Command controlCommand(const QString& connector, const QString& type, const Topics& topics) {
    QString title = type.section('-', 0, 0) + " the incremental snapshot";
    title[0] = title[0].toUpper();
    const QJsonObject data = type == "stop-snapshot" ? QJsonObject{{"type", "incremental"}} : QJsonObject();
    return {title, sendScript(connector, type, data, topics)};
}

Command countCommand(const QString& connector, const QString& table, const Topics& topics) {
    const QStringList names = topicNamesOf(connector, table, topics);
    QStringList steps = listTopics(topics);
    steps << "topic=" + shellQuoted(names.first());
    if (names.size() > 1)
        steps << R"(exists "$topic" || topic=)" + shellQuoted(names.last());
    // A pipe hides the failure of all but its last step, so kcat's is sent down it as a line that is not JSON.
    steps << R"(exists "$topic" || fail "Kafka has no topic $topic: no row was sent, or the connector renames it.")"
          << R"({ kcat -b "$broker" -C -q -e -t "$topic" || echo failed; } | )"
             R"(jq -n 'reduce (inputs | (.payload // .) | select(.op == "r")) as $row (0; . + 1)' || )"
             R"(fail "$topic could not be read as JSON.")";
    return {"Count the snapshot records in the table's topic", inSubshell("Nothing was counted", steps)};
}

QList<Command> signalCommands(const QString& connector, const QStringList& tables, const Topics& topics,
                              CopyMethod method) {
    QList<Command> commands = copyCommands(connector, patternsFor(tables, topics), method, topics);
    for (const char* type : {"pause-snapshot", "resume-snapshot", "stop-snapshot"})
        commands << controlCommand(connector, type, topics);
    if (tables.size() == 1)
        commands << countCommand(connector, tables.first(), topics);
    return commands;
}

} // namespace hw::debezium
