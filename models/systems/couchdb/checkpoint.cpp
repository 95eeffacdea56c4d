#include "models/systems/couchdb/checkpoint.h"

#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace hw::couchdb {

Result<Checkpoint> Checkpoint::parse(const QJsonObject& document) {
    Checkpoint checkpoint;
    checkpoint.byPouchDb = document.contains("last_seq") && !document.contains("source_last_seq") &&
                           (document.contains("_id") || document.contains("replicator"));
    if (!checkpoint.byPouchDb && !document["session_id"].isString())
        return badReply("it is not a replication checkpoint: it has no session_id");
    if (document.contains("history") && !document["history"].isArray())
        return badReply("it is not a replication checkpoint: its history is not a list");

    const QJsonValue last = document[checkpoint.byPouchDb ? "last_seq" : "source_last_seq"];
    checkpoint.sessionId = document["session_id"].toString();
    checkpoint.last = Sequence::parse(last).value_or(Sequence{});
    checkpoint.revision = document["_rev"].toString();
    checkpoint.pouchVersion = checkpoint.byPouchDb ? integerOf(document["version"]).value_or(0) : 0;
    for (const auto& item : document["history"].toArray()) {
        const QJsonObject entry = item.toObject();
        if (!entry["session_id"].isString())
            return badReply("it is not a replication checkpoint: an entry of its history has no session_id");
        checkpoint.history << CheckpointSession{
            .id = entry["session_id"].toString(),
            .recorded =
                Sequence::parse(entry[checkpoint.byPouchDb ? "last_seq" : "recorded_seq"]).value_or(Sequence{}),
            .startedFrom = numberOf(Sequence::parse(entry["start_last_seq"])),
            .ended = parseHttpDate(entry["end_time"].toString()),
            .checked = integerOf(entry["missing_checked"]),
            .written = integerOf(entry["docs_written"]),
            .refused = integerOf(entry["doc_write_failures"])};
    }
    return checkpoint;
}

QStringList Checkpoint::sessionIds() const {
    QStringList ids;
    for (const CheckpointSession& session : history)
        ids << session.id;
    return ids;
}

Result<CheckpointEnd> CheckpointEnd::fromFile(const QString& path) {
    const auto json = readJsonFile(path);
    if (!json)
        return fail(json.error());
    CheckpointEnd end{.label = QFileInfo(path).fileName()};
    if (const QString error = (*json)["error"].toString(); !error.isEmpty()) {
        const QString reason = (*json)["reason"].toString();
        end.cause = QString("%1 holds the error %2").arg(path, excerpt(error + ": " + reason));
        if (error == "not_found")
            end.outcome = meansNoDatabase(reason) ? Outcome::NoDatabase : Outcome::NoCheckpoint;
        else if (error == "unauthorized" || error == "forbidden")
            end.outcome = Outcome::NotAuthorised;
        return end;
    }
    const auto checkpoint = Checkpoint::parse(*json);
    if (!checkpoint)
        return invalid(path + ": " + checkpoint.error().message);
    end.outcome = Outcome::Found;
    end.checkpoint = *checkpoint;
    return end;
}

QString CheckpointEnd::outcomeText() const {
    switch (outcome) {
    case Outcome::Found: return "last seq " + checkpoint.last.text();
    case Outcome::NoCheckpoint: return "no checkpoint";
    case Outcome::NoDatabase: return "no database";
    case Outcome::NotAuthorised: return "not authorised";
    case Outcome::NotConfigured: return "not in the workspace";
    case Outcome::Unreachable: break;
    }
    return "unreachable";
}

QString checkpointIdOf(const QString& jobId) {
    static const QRegularExpression affixes(R"(^_local/|((\+|%2[Bb])(continuous|create_target))+$)");
    return jobId.trimmed().remove(affixes);
}

bool meansNoDatabase(const QString& reason) {
    return reason.contains("Database does not exist") || reason == "no_db_file";
}

} // namespace hw::couchdb
