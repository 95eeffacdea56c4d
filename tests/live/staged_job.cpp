#include "tests/live/staged_job.h"

#include "models/text/address.h"
#include "models/text/json.h"

#include <QDirIterator>

namespace hw::test {

StagedJob::StagedJob(Lab& lab, QString database, End host)
    : m_lab(lab),
      m_database(std::move(database)),
      m_document(QString(m_database).remove('/').remove('+')),
      m_host(host) {
    for (const End end : {Source, Target})
        m_lab.http("PUT", server(end), databasePath());
}

QString StagedJob::databasePath() const {
    return escaped(m_database);
}
QJsonValue StagedJob::get(End end, const QString& path) {
    return m_lab.http("GET", server(end), databasePath() + '/' + path);
}
QJsonValue StagedJob::scheduled() {
    return m_lab.http("GET", server(m_host), "_scheduler/docs/" + key());
}

void StagedJob::write(int documents, const QJsonObject& content) {
    QJsonArray list;
    for (int count = 0; count < documents; ++count)
        list << content;
    m_lab.http("POST", server(Source), databasePath() + "/_bulk_docs", QJsonObject{{"docs", list}});
}

void StagedJob::create(QJsonObject options) {
    for (const End end : {Source, Target})
        options[end == Source ? "source" : "target"] =
            m_lab.value(server(end)).replace("//", "//admin:" + m_lab.value("password") + '@') + '/' +
            databasePath();
    options["continuous"] = options.value("continuous").toBool(true);
    m_lab.http("PUT", server(m_host), key(), options);
    Lab::waitFor("the job to be scheduled", [&] {
        return scheduled()["id"].isString() || scheduled()["state"] == "completed" ||
               scheduled()["state"] == "failed";
    });
    m_id = scheduled()["id"].toString();
}

void StagedJob::start(const QJsonObject& options) {
    create(options);
    Lab::waitFor("the job to run", [&] { return scheduled()["state"] == "running"; });
}

void StagedJob::settle() {
    const auto number = [](const QJsonValue& sequence) { return textOf(sequence).section('-', 0, 0).toLongLong(); };
    const QString checkpoint = "_local/" + m_id.section('+', 0, 0);
    Lab::waitFor("the checkpoints to reach the head", [&] {
        const QJsonValue source = get(Source, checkpoint);
        return number(source["source_last_seq"]) == number(get(Source)["update_seq"]) &&
               source["history"] == get(Target, checkpoint)["history"];
    });
    m_knownSessions << get(Source, checkpoint)["session_id"].toString();
}

void StagedJob::stop() {
    m_lab.http("DELETE", server(m_host),
               key() + "?rev=" + m_lab.http("GET", server(m_host), key())["_rev"].toString());
    Lab::waitFor("the job to stop", [&] {
        return !compactJson(m_lab.http("GET", server(m_host), "_active_tasks")).contains(m_id.toUtf8()) &&
               m_lab.http("GET", server(m_host), "_scheduler/jobs/" + escaped(m_id))["error"].isString();
    });
}

void StagedJob::session(int documents) {
    start();
    write(documents);
    settle();
    stop();
}

void StagedJob::backUp(End end) {
    m_backups.at(end).clear();
    QDirIterator files(m_lab.file(server(end) + "/data/shards"), {m_database.section('/', -1) + ".*.couch"},
                       QDir::Files, QDirIterator::Subdirectories);
    while (files.hasNext()) {
        const QString file = files.next();
        m_backups.at(end).insert(file, contentOf(file));
    }
}

void StagedJob::restore(End end) {
    m_lab.command("kill", {server(end)});
    for (auto backup = m_backups.at(end).cbegin(); backup != m_backups.at(end).cend(); ++backup) {
        QFile file(backup.key());
        if (!file.open(QIODevice::WriteOnly) || file.write(*backup) != backup->size())
            throw std::runtime_error("cannot restore a shard");
    }
    m_lab.command("up", {server(end)});
}

void StagedJob::recreate(End end) {
    // A database is told from its predecessor by the second in which it was made.
    const qint64 created = get(end)["instance_start_time"].toString().toLongLong();
    Lab::waitFor("the next second", [&] { return QDateTime::currentSecsSinceEpoch() > created; });
    m_lab.http("DELETE", server(end), databasePath());
    m_lab.http("PUT", server(end), databasePath());
}

void StagedJob::deleteCheckpoint(End end) {
    m_lab.http("DELETE", server(end), databasePath() + "/_local/" + m_id.section('+', 0, 0));
}

void StagedJob::allowJobs(int count) {
    m_lab.http("PUT", server(m_host), "_node/_local/_config/replicator/max_jobs", QString::number(count));
}

QString StagedJob::actualStart() {
    write(1);
    QJsonValue newest;
    Lab::waitFor("a new session", [&] {
        newest = get(Target, "_local/" + m_id.section('+', 0, 0))["history"][0];
        return newest.isObject() && !m_knownSessions.contains(newest["session_id"].toString());
    });
    settle();
    return textOf(newest["start_last_seq"]);
}

} // namespace hw::test
