#include "models/systems/couchdb/repair.h"

#include "models/text/address.h"
#include "models/text/redaction.h"

#include <QCryptographicHash>

namespace hw::couchdb {
namespace {

// The scripts are pasted into sh, bash or zsh. An interactive zsh has no comments, so they have none.

constexpr auto checkAdmin = R"sh(: "${COUCH_AUTH:?set it to admin:password}"
refuse() { echo "$1 Nothing was changed." >&2; exit 1; }
ask() { curl -sS --max-time 30 -H 'Content-Type: application/json' -u "$@"; }
answer_to() { ask "$@" -o /dev/null -w '%{http_code}'; }
command -v jq >/dev/null || refuse 'This needs jq.'
answer=$(answer_to "$COUCH_AUTH" "$server/_scheduler/jobs?limit=1")
[ "$answer" = 200 ] || refuse "The server of the job did not accept COUCH_AUTH as an admin (HTTP $answer).")sh";

constexpr auto checkTarget = R"sh(: "${TARGET_AUTH:?set it to user:password for the target}"
answer=$(answer_to "$TARGET_AUTH" "$target")
[ "$answer" = 200 ] || refuse "The target database cannot be opened with TARGET_AUTH (HTTP $answer)."
case $id in '' | "$checkpoint"*) ;; *) refuse 'The job was edited since this command was copied.' ;; esac)sh";

constexpr auto readId = R"sh(id=$(ask "$COUCH_AUTH" "$scheduled" | jq -r '.id // empty'))sh";

/// A job that is absent while its copy is there was left so by an earlier run. jq 1.6 rounds large numbers.
constexpr auto readJob = R"sh(case $(answer_to "$COUCH_AUTH" "$job") in
200) document=$(ask "$COUCH_AUTH" -f "$job") || refuse 'The job cannot be read.' ;;
404) document=$(jq 'del(._rev)' "$saved" 2>/dev/null) || refuse 'The job does not exist.' ;;
*) refuse 'The job cannot be read.' ;;
esac
field() { printf '%s' "$document" | jq -r "$@"; }
field -e '.source and all(.. | numbers; fabs < 9007199254740992)' >/dev/null ||
  refuse 'jq cannot copy this job exactly.')sh";

/// An ended job is only ever saved over. Any other is first saved over as it is, which shows that the server will
/// take it back; from its removal on, every way out of the script puts it back.
constexpr auto stopJob = R"sh(store() { field "$1" | ask "$COUCH_AUTH" -f -X PUT --data-binary @- "$job"; }
as_new='with_entries(select(.key | startswith("_replication_") | not))'
put_back() {
  trap '' HUP INT TERM
  for try in 1 2 3 4 5 6 7 8 9 10; do
    store "$as_new | del(._rev) | $edit" >/dev/null
    [ "$(answer_to "$COUCH_AUTH" "$job")" = 200 ] && rm -f "$saved" && echo 'The job is in place.' && return
    sleep 1
  done
  echo "The job is NOT back yet. It is saved in $saved: run this command again." >&2
  exit 1
}
case $(field 'if ._rev then ._replication_state else "absent" end') in
completed | failed) ended=yes ;;
absent) ended=; trap put_back EXIT; trap 'exit 1' HUP INT TERM ;;
*)
  ended=
  rev=$(store "$as_new" | jq -r '.rev // empty')
  [ -n "$rev" ] || refuse 'The server would not take the job back.'
  field . >"$saved" || refuse "The job cannot be saved in $saved."
  echo "The job is saved in $saved until it is back."
  trap put_back EXIT; trap 'exit 1' HUP INT TERM
  ask "$COUCH_AUTH" -f -X DELETE "$job?rev=$rev" >/dev/null || exit 1
  waited=0
  until [ "$(answer_to "$COUCH_AUTH" "$scheduled")" = 404 ]; do
    waited=$((waited + 1))
    [ "$waited" -le 20 ] || { echo 'The job was not seen to stop.' >&2; exit 1; }
    sleep 1
  done
  sleep 2 ;;
esac)sh";

constexpr auto deleteCheckpoint = R"sh(answer=$(answer_to "$TARGET_AUTH" -X DELETE "$target/_local/$checkpoint")
case $answer in
200 | 202 | 404) echo 'The target has no checkpoint now, so the job starts from 0.' ;;
*) echo "The checkpoint could not be deleted (HTTP $answer), so the job is not reset." >&2; exit 1 ;;
esac)sh";

constexpr auto rerunEnded = R"sh([ -z "$ended" ] || store "$as_new | $edit")sh";

QString schedulerUrl(const Job& job, const QString& serverUrl) {
    if (job.transient())
        return serverUrl + "/_scheduler/jobs/" + escaped(job.replicationId);
    return serverUrl + "/_scheduler/docs/" + escaped(job.database) + '/' + escaped(job.documentId);
}

/// The job's copy holds its passwords, so it is kept in the home folder, under a name that a second run finds.
QString variablesFor(const Job& job, const QString& serverUrl) {
    const QString url = serverUrl + '/' + escaped(job.database) + '/' + escaped(job.documentId);
    const QByteArray digest = QCryptographicHash::hash(url.toUtf8(), QCryptographicHash::Sha256).toHex().left(12);
    return QStringList{"umask 077", "server=" + shellQuoted(serverUrl), "job=" + shellQuoted(url),
                       "scheduled=" + shellQuoted(schedulerUrl(job, serverUrl)),
                       QString(R"(saved="$HOME/.couchdb-job-%1.json")").arg(QString::fromLatin1(digest))}
        .join('\n');
}

QString inSubshell(const QStringList& parts) {
    return "(\n" + parts.join('\n') + "\n)";
}

} // namespace

Command inspectCommand(const Job& job, const QString& serverUrl) {
    return {"Show the job", R"(curl -fsS --max-time 30 -u "${COUCH_AUTH:?set it to admin:password}" )" +
                                shellQuoted(schedulerUrl(job, serverUrl))};
}

std::optional<Command> restartCommand(const Job& job, const QString& serverUrl, bool dropsSinceSeq) {
    if (job.transient())
        return std::nullopt;
    const QString edit = dropsSinceSeq ? "edit='del(.since_seq)'" : "edit=.";
    return Command{dropsSinceSeq ? "Restart the job without since_seq" : "Restart the job",
                   inSubshell({variablesFor(job, serverUrl), edit, checkAdmin, readJob, stopJob, rerunEnded})};
}

std::optional<Command> resetCommand(const Job& job, const QString& serverUrl, const QString& targetUrl,
                                    const QString& checkpointId) {
    if (job.transient() || targetUrl.isEmpty() || checkpointId.isEmpty())
        return std::nullopt;
    // A reset that fails puts the job back as it was, since_seq included.
    return Command{
        "Reset the job to re-scan from 0",
        inSubshell({variablesFor(job, serverUrl), "target=" + shellQuoted(targetUrl),
                    "checkpoint=" + shellQuoted(escaped(checkpointId)), "edit=.", checkAdmin, readId, checkTarget,
                    readJob, stopJob, deleteCheckpoint, "edit='del(.since_seq)'", rerunEnded})};
}

} // namespace hw::couchdb
