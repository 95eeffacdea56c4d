#include "models/systems/debezium/connect_commands.h"

#include "models/text/address.h"
#include "models/text/redaction.h"

namespace hw::debezium {
namespace {

struct ConnectCall {
    const char* curlOptions = "";
    /// Below the connector's own path.
    const char* route = "";
};

constexpr ConnectCall resumeCall{"-X PUT", "resume"};
constexpr ConnectCall whenNeededCall{
    R"(-X PATCH -H 'Content-Type: application/json' -d '{"snapshot.mode": "when_needed"}')", "config"};

struct GuardedChange {
    /// A pattern of the shell's `case`, which the connector's status must match.
    QString onlyIf;
    QList<ConnectCall> calls;
    QString otherwise;
};

QString scriptFor(const QString& connectUrl, const QString& connectName, const GuardedChange& change) {
    const QString server = connectUrl.isEmpty() ? R"("${CONNECT_URL:?set it to the address of Kafka Connect}")"
                                                : shellQuoted(connectUrl);
    // An escaped name holds nothing that a shell expands.
    const auto url = [&](const QString& route) -> QString {
        return "\"$server/connectors/" + escaped(connectName) + '/' + route + '"';
    };
    const QString login =
        R"(${CONNECT_AUTH:+"-u$CONNECT_AUTH"} ${CONNECT_TOKEN:+"-HAuthorization: Bearer $CONNECT_TOKEN"})";
    QStringList calls;
    for (const ConnectCall& call : change.calls)
        calls << QString("    connect ") + call.curlOptions + ' ' + url(call.route) + " >/dev/null || exit";
    const QStringList lines{"(",
                            "server=" + server,
                            "connect() { curl -fsS " + login + R"( "$@"; })",
                            "state=$(connect " + url("status") + ") || exit",
                            "case $state in",
                            change.onlyIf + ')',
                            calls.join('\n'),
                            "    echo 'Kafka Connect has accepted the request.' ;;",
                            "*) echo '" + change.otherwise + " Nothing was changed.' ;;",
                            "esac",
                            ")"};
    return lines.join('\n');
}

GuardedChange whileHalted(const QList<ConnectCall>& calls) {
    return {.onlyIf = R"(*'"PAUSED"'* | *'"STOPPED"'*)",
            .calls = calls,
            .otherwise = "The connector is neither paused nor stopped."};
}

} // namespace

Command resumeCommand(const QString& connectUrl, const QString& connectName) {
    return {"Resume the connector", scriptFor(connectUrl, connectName, whileHalted({resumeCall}))};
}

Command restartCommand(const QString& connectUrl, const QString& connectName) {
    const GuardedChange restart{.onlyIf = R"(*'"FAILED"'*)",
                                .calls = {{"-X POST", "restart?includeTasks=true&onlyFailed=true"}},
                                .otherwise = "No task has failed."};
    return {"Restart the failed tasks", scriptFor(connectUrl, connectName, restart)};
}

Command newSnapshotCommand(const QString& connectUrl, const QString& connectName) {
    const GuardedChange patch{.onlyIf = "*'no longer available on the server'*",
                              .calls = {whenNeededCall},
                              .otherwise = "No task has lost its position."};
    return {"Take a new snapshot", scriptFor(connectUrl, connectName, patch)};
}

Command resumeWithSnapshotCommand(const QString& connectUrl, const QString& connectName) {
    return {"Resume with a new snapshot",
            scriptFor(connectUrl, connectName, whileHalted({whenNeededCall, resumeCall}))};
}

} // namespace hw::debezium
