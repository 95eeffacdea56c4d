#include "tests/support/fake_couch.h"

#include "models/text/json.h"
#include "tests/support/suite.h"

namespace hw::test {

FakeCouch::FakeCouch() {
    answer = [this](const Request& request) { return healthy(request); };
}

QJsonArray FakeCouch::listing(const QHash<QString, QJsonObject>& overrides) const {
    QJsonArray list;
    for (auto job = jobs.begin(); job != jobs.end(); ++job) {
        QJsonObject entry = object(
            QString("{'database': '_replicator', 'type': 'replication', 'pid': '<0.1.0>', 'state': 'running', "
                    "'info': {'through_seq': '%1-a', 'checkpointed_source_seq': '%1-a'}}")
                .arg(*job));
        const QString name = QString::fromLatin1(job.key().toUtf8().toHex());
        entry["doc_id"] = job.key();
        entry["id"] = name + "+continuous";
        entry["replication_id"] = name + "+continuous";
        entry["source"] = url() + "/db" + name + '/';
        entry["target"] = url() + "/db" + name + "-copy/";
        if (crashing.contains(job.key())) {
            entry["state"] = "crashing";
            entry["info"] = QJsonObject{{"error", "db_not_found: could not open " + entry["target"].toString()}};
        }
        const QJsonObject changes = overrides.value(job.key());
        for (auto change = changes.begin(); change != changes.end(); ++change)
            entry[change.key()] = change.value();
        if (!unscheduled.contains(job.key()))
            list << entry;
    }
    return list;
}

/// Its feed lists every document each time, and never a deletion, as after a purge.
FakeServer::Reply FakeCouch::replicatorDatabase(const Request& request) const {
    QJsonArray rows;
    if (request.path().endsWith("/_all_docs")) {
        const QJsonValue query = parseJson(request.body).value_or(QJsonValue());
        for (const auto& key : query["keys"].toArray()) {
            QJsonObject row{{"key", key.toString()}};
            if (!jobs.contains(key.toString()))
                row["error"] = "not_found";
            rows << row;
        }
        return json(QJsonObject{{"rows", rows}});
    }
    for (auto job = jobs.begin(); job != jobs.end(); ++job) {
        const bool transient = entries.value(job.key()).value("doc_id").isNull();
        if (transient)
            continue;
        QJsonObject document = documents.value(job.key());
        const QString database = url() + "/db" + QString::fromLatin1(job.key().toUtf8().toHex());
        document["source"] = database;
        document["target"] = QJsonObject{{"url", database + "-copy"}};
        rows << QJsonObject{{"id", job.key()}, {"doc", document}};
    }
    return json(QJsonObject{{"results", rows}, {"last_seq", "1-a"}, {"pending", 0}});
}

FakeServer::Reply FakeCouch::healthy(const Request& request) {
    const QByteArray cookie = "AuthSession=s" + QByteArray::number(session);
    const QByteArray path = request.path();
    if (path == "/_session" && parseJson(request.body).value_or(QJsonValue())["password"] == password)
        return {200, "{}", {"Set-Cookie: " + cookie + "; Path=/"}};
    if (!password.isEmpty() && request.headers["cookie"] != cookie)
        return json(object("{'error': 'unauthorized', 'reason': 'Name or password is incorrect.'}"), 401);

    if (path == "/")
        return json(object("{'couchdb': 'Welcome', 'version': '3.3.1', 'uuid': 'u'}"));
    if (path == "/_all_dbs")
        return json(QJsonArray{"_replicator"});
    if (path == "/_active_tasks")
        return json(listing(tasks));
    if (path.startsWith("/_replicator/"))
        return replicatorDatabase(request);
    if (path.startsWith("/_scheduler/"))
        return json(QJsonObject{{path.split('/').value(2), listing(entries)}});
    const int sequence = jobs.value(QByteArray::fromHex(path.split('/').value(1).mid(2).split('-').first()));
    if (path.contains("/_local/"))
        return json(object(QString("{'session_id': 's', 'source_last_seq': '%1-a', 'history': [{'session_id': 's', "
                                   "'recorded_seq': '%1-a'}]}")
                               .arg(sequence)));
    return json(
        object(QString("{'update_seq': '%1-b', 'results': [], 'rows': [], 'last_seq': '%1-b', 'pending': 0}")
                   .arg(sequence)));
}

} // namespace hw::test
