#include "models/systems/couchdb/database.h"

#include "models/text/address.h"
#include "models/text/json.h"

namespace hw::couchdb {
namespace {

using Outcome = CheckpointEnd::Outcome;

CheckpointEnd notConfigured(const Database& database) {
    const QString cause =
        database.url.isEmpty()
            ? QString("the scheduler does not give this database's address")
            : QString("%1 is not in the workspace, so it is not contacted: add it as a source, or "
                      "under this source's endpoints")
                  .arg(originOf(QUrl(database.url)));
    return {database.label, Outcome::NotConfigured, cause};
}

/// Sorts out every answer but a usable one, for which it gives nothing.
std::optional<CheckpointEnd> obstacleIn(const Result<HttpReply>& reply, const Database& database) {
    const auto json = jsonOf(reply);
    if (json)
        return std::nullopt;
    CheckpointEnd end{database.label, Outcome::Unreachable, json.error().message};
    if (json.error().kind == Failure::Kind::Forbidden || json.error().kind == Failure::Kind::Refused ||
        json.error().kind == Failure::Kind::Invalid)
        end.outcome = Outcome::NotAuthorised;
    // Only CouchDB's own 404 says that something is absent; a proxy's says nothing.
    const QJsonValue body = reply ? parseJson(reply->body).value_or(QJsonValue()) : QJsonValue();
    if (json.error().kind == Failure::Kind::NotFound && body["error"] == "not_found") {
        const bool noDatabase = meansNoDatabase(body["reason"].toString());
        end.outcome = noDatabase ? Outcome::NoDatabase : Outcome::NoCheckpoint;
        end.cause = noDatabase ? QString("%1 has no database \"%2\"").arg(reply->server, database.name) : QString();
    }
    return end;
}

} // namespace

bool DatabaseInfo::wasRecreatedSince(const QString& earlierCreatedAt) const {
    // Before 3.3 every database says "0", so an upgrade changes the value without recreating anything.
    const auto tells = [](const QString& time) { return !time.isEmpty() && time != "0"; };
    return tells(earlierCreatedAt) && tells(createdAt) && earlierCreatedAt != createdAt;
}

QString Database::path(const QString& rest) const {
    return '/' + escaped(name) + rest;
}

QCoro::Task<DatabaseReading> readDatabase(Database database) {
    DatabaseReading reading;
    reading.end = notConfigured(database);
    if (!database.server)
        co_return reading;
    const auto reply = co_await database.server->probe(database.path());
    if (const auto obstacle = obstacleIn(reply, database)) {
        reading.end = *obstacle;
        if (reading.end.outcome == Outcome::NoCheckpoint)
            reading.end.outcome = Outcome::NoDatabase;
        co_return reading;
    }
    const QJsonValue json = *reply->json();
    if (const auto head = Sequence::parse(json["update_seq"])) {
        reading.end = {database.label, Outcome::NoCheckpoint};
        reading.info = {.head = *head,
                        .documents = integerOf(json["doc_count"]),
                        .createdAt = textOf(json["instance_start_time"]),
                        .hasReplicas = json["cluster"]["n"].toInt() > 1,
                        .everWritten = qint64{json["doc_count"].toInt()} + json["doc_del_count"].toInt()};
    } else {
        reading.end = {database.label, Outcome::Unreachable, reply->unexpected("a database's information").message};
    }
    co_return reading;
}

QCoro::Task<CheckpointEnd> readCheckpoint(Database database, QString id) {
    if (!database.server)
        co_return notConfigured(database);
    const auto reply = co_await database.server->probe(database.path("/_local/" + escaped(id)));
    if (const auto obstacle = obstacleIn(reply, database))
        co_return *obstacle;
    CheckpointEnd end;
    end.label = database.label;
    if (const auto checkpoint = Checkpoint::parse(reply->json()->toObject())) {
        end.outcome = Outcome::Found;
        end.checkpoint = *checkpoint;
    } else {
        end.cause = QString("_local/%1 on %2: %3").arg(id, reply->server, checkpoint.error().message);
    }
    co_return end;
}

QCoro::Task<std::optional<Sequence>> readHeadAfter(Database database, Sequence since, qint64 limit) {
    // With seq_interval the server works out a sequence only for the last change.
    const QString query = QString("/_changes?limit=%1&seq_interval=%1&since=").arg(limit) + escaped(since.token);
    const auto reply = co_await database.server->probe(database.path(query));
    const QJsonValue json = jsonOf(reply).value_or(QJsonValue());
    co_return integerOf(json["pending"]) == 0 ? Sequence::parse(json["last_seq"]) : std::nullopt;
}

QCoro::Task<std::optional<qint64>> readPending(Database database, Sequence since) {
    const auto reply =
        co_await database.server->probe(database.path("/_changes?limit=0&since=" + escaped(since.token)));
    const QJsonValue json = jsonOf(reply).value_or(QJsonValue());
    // Older servers treat a limit of 0 as 1, and do not count the row that they return.
    const auto pending = integerOf(json["pending"]);
    co_return pending ? std::optional(*pending + json["results"].toArray().size()) : std::nullopt;
}

QCoro::Task<QMap<QString, Checkpoint>> readAllCheckpoints(Database database) {
    QMap<QString, Checkpoint> checkpoints;
    if (!database.server)
        co_return checkpoints;
    const auto reply = co_await database.server->probe(database.path("/_local_docs?include_docs=true&limit=1000"));
    const QJsonValue json = jsonOf(reply).value_or(QJsonValue());
    for (const auto& item : json["rows"].toArray()) {
        const QJsonObject row = item.toObject();
        if (const auto checkpoint = Checkpoint::parse(row["doc"].toObject()))
            checkpoints.insert(checkpointIdOf(row["id"].toString()), *checkpoint);
    }
    co_return checkpoints;
}

QCoro::Task<CheckpointPair> readPair(Database source, Database target, QString id, CheckpointPair previous,
                                     HttpClient* waits) {
    constexpr int mostReads = 3;
    CheckpointPair pair;
    pair.id = id;
    for (int reads = 1;; ++reads) {
        pair.source = co_await readCheckpoint(source, id);
        pair.target = co_await readCheckpoint(target, id);
        pair.settled = !pair.disagrees() || pair.sameDocuments(previous);
        // A target that stands still while the source moves on is no race either.
        pair.settled = pair.settled || (reads > 1 && pair.target == previous.target);
        if (pair.settled || reads == mostReads)
            break;
        previous = pair;
        // What looks like lost data gets longer to turn out to be a slow write.
        const Duration wait = pair.source.checkpoint.sessionId == pair.target.checkpoint.sessionId ? 1000ms : 200ms;
        if (!co_await waits->pause(wait))
            break;
    }
    co_return pair;
}

} // namespace hw::couchdb
