#include "models/systems/debezium/connect_commands.h"

#include "models/text/address.h"
#include "models/text/redaction.h"

namespace hw::debezium {
namespace {

struct GuardedChange {
    /// A pattern of the shell's `case`, which the connector's status must match.
    QString onlyIf;
    QString curlOptions;
    /// Below the connector's own path.
    QString route;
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
    const QStringList lines{"(",
                            "server=" + server,
                            "connect() { curl -fsS " + login + R"( "$@"; })",
                            "state=$(connect " + url("status") + ") || exit",
                            "case $state in",
                            change.onlyIf + ')',
                            "    connect " + change.curlOptions + ' ' + url(change.route) + " >/dev/null || exit",
                            "    echo 'Kafka Connect has accepted the request.' ;;",
                            "*) echo '" + change.otherwise + " Nothing was changed.' ;;",
                            "esac",
                            ")"};
    return lines.join('\n');
}

} // namespace

Command resumeCommand(const QString& connectUrl, const QString& connectName) {
    const GuardedChange resume{.onlyIf = R"(*'"PAUSED"'* | *'"STOPPED"'*)",
                               .curlOptions = "-X PUT",
                               .route = "resume",
                               .otherwise = "The connector is neither paused nor stopped."};
    return {"Resume the connector", scriptFor(connectUrl, connectName, resume)};
}

Command restartCommand(const QString& connectUrl, const QString& connectName) {
    const GuardedChange restart{.onlyIf = R"(*'"FAILED"'*)",
                                .curlOptions = "-X POST",
                                .route = "restart?includeTasks=true&onlyFailed=true",
                                .otherwise = "No task has failed."};
    return {"Restart the failed tasks", scriptFor(connectUrl, connectName, restart)};
}

Command newSnapshotCommand(const QString& connectUrl, const QString& connectName) {
    const GuardedChange patch{
        .onlyIf = "*'no longer available on the server'*",
        .curlOptions = R"(-X PATCH -H 'Content-Type: application/json' -d '{"snapshot.mode": "when_needed"}')",
        .route = "config",
        .otherwise = "No task has lost its position."};
    return {"Take a new snapshot", scriptFor(connectUrl, connectName, patch)};
}

} // namespace hw::debezium
