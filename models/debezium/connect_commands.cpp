#include "models/debezium/connect_commands.h"

#include "models/core/redaction.h"
#include "models/net/address.h"

namespace hw::debezium {
namespace {

/// Runs `change` only if the connector's status matches `pattern`, which is one of a shell's `case`.
QString guardedChange(const QString& connectUrl, const QString& connectName, const QString& pattern,
                      const QString& change, const QString& otherwise) {
    const QString server = connectUrl.isEmpty() ? R"("${CONNECT_URL:?set it to the address of Kafka Connect}")"
                                                : shellQuoted(connectUrl);
    return QStringList{
        "(",
        "connector=" + server + shellQuoted("/connectors/" + escaped(connectName)),
        R"(connect() { curl -fsS ${CONNECT_AUTH:+"-u$CONNECT_AUTH"} ${CONNECT_TOKEN:+"-HAuthorization: Bearer $CONNECT_TOKEN"} "$@"; })",
        R"(state=$(connect "$connector/status") || exit)",
        "case $state in",
        "    " + pattern + ") connect " + change +
            " >/dev/null && echo 'Kafka Connect has accepted the request.' ;;",
        "    *) echo '" + otherwise + " Nothing was changed.' ;;",
        "esac",
        ")"}
        .join('\n');
}

} // namespace

Command resumeCommand(const QString& connectUrl, const QString& connectName) {
    return {"Resume the connector",
            guardedChange(connectUrl, connectName, R"(*'"PAUSED"'* | *'"STOPPED"'*)",
                          R"(-X PUT "$connector/resume")", "The connector is neither paused nor stopped.")};
}

Command restartCommand(const QString& connectUrl, const QString& connectName) {
    return {"Restart the failed tasks",
            guardedChange(connectUrl, connectName, R"(*'"FAILED"'*)",
                          R"(-X POST "$connector/restart?includeTasks=true&onlyFailed=true")",
                          "No task has failed.")};
}

Command newSnapshotCommand(const QString& connectUrl, const QString& connectName) {
    return {
        "Take a new snapshot",
        guardedChange(
            connectUrl, connectName, "*'no longer available on the server'*",
            R"(-X PATCH -H 'Content-Type: application/json' -d '{"snapshot.mode": "when_needed"}' "$connector/config")",
            "No task has lost its position.")};
}

} // namespace hw::debezium
