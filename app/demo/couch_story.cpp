#include "app/demo/couch_story.h"

#include "models/text/wording.h"

#include <QCryptographicHash>
#include <QDataStream>

#include <cmath>

namespace hw::demo {

struct CouchStory::Job {
    QString name;
    QString database;
    qint64 head = 0;
    qint64 through = 0;
    qint64 checkpointed = 0;
    qint64 checked = 0;
    qint64 written = 0;
    Seconds started = -90'000;
    Seconds checkpointEvery = 30;
    QJsonArray sourceHistory;
    QJsonArray targetHistory;
};

namespace {

QString digestOf(const QString& text) {
    return QString::fromLatin1(QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Md5).toHex());
}
QString token(qint64 sequence) {
    // In Erlang's external format: a list of one shard's {node, range, place}.
    QByteArray term;
    QDataStream out(&term, QIODevice::WriteOnly);
    const QByteArray shard = QByteArray::fromHex("836c00000001680377016e6a62");
    out.writeRawData(shard.constData(), static_cast<int>(shard.size()));
    out << static_cast<qint32>(sequence) << quint8{'j'};
    return QString::number(sequence) + '-' +
           term.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

qint64 sensorHead(double now) {
    return static_cast<qint64>(now < -2520 ? 47'950 + (now + 2520) * 15 : 47'950 + (now + 2520) * 0.103);
}
qint64 ordersHead(double now) {
    return static_cast<qint64>(902'325 + now * 7 + 300 * std::sin(now / 70));
}

} // namespace

QJsonObject CouchStory::session(const char* id, qint64 from, qint64 recorded, qint64 written, Seconds ended) const {
    return {{"session_id", digestOf(id)},
            {"start_last_seq", token(from)},
            {"recorded_seq", token(recorded)},
            {"end_time", timeText(at(ended), Zone::Utc, "ddd, dd MMM yyyy HH:mm:ss 'GMT'")},
            {"missing_checked", recorded - from},
            {"docs_written", written}};
}

CouchStory::Job CouchStory::sensorSync(Seconds now) const {
    struct Run {
        const char* session;
        Seconds start;
        qint64 from;
        double speed;
        bool rescans;
    };
    const std::array<Run, 3> runs{{{"first", -3650, 31'004, 16, false},
                                   {"second", -2520, 31'004, 9.5, true},
                                   {"third", -90, 22'890, 24, true}}};
    const QJsonObject oldest = session("oldest", 0, 10'490, 10'490, -157'000);
    const QJsonObject older = session("older", 10'490, 22'890, 12'400, -105'000);
    const QJsonArray backup{session("backed up", 22'890, 31'004, 8114, -58'000), older, oldest};

    Job job{.name = "sensor-sync",
            .database = "sensors",
            .head = sensorHead(now),
            .checkpointEvery = 300,
            .sourceHistory = backup};
    for (size_t index = 0; index < runs.size() && now >= runs.at(index).start; ++index) {
        const Run& run = runs.at(index);
        const auto throughAt = [&](Seconds time) {
            return std::min(sensorHead(time), run.from + static_cast<qint64>((time - run.start) * run.speed));
        };
        const Seconds until = index + 1 < runs.size() ? std::min(now, runs.at(index + 1).start) : now;
        const Seconds lastCheckpoint =
            run.start + std::floor((until - run.start) / job.checkpointEvery) * job.checkpointEvery;
        job.started = run.start;
        job.through = throughAt(now);
        job.checkpointed = throughAt(lastCheckpoint);
        job.checked = job.through - run.from;
        job.written = run.rescans ? job.checked / 140 : job.checked;
        job.targetHistory = backup;
        if (lastCheckpoint <= run.start)
            continue;
        // After a rewind CouchDB drops the shared session, and all that was newer, from the history.
        QJsonArray history = index == 0 ? backup : index == 1 ? QJsonArray{older, oldest} : QJsonArray{oldest};
        history.prepend(session(run.session, run.from, job.checkpointed,
                                (job.checkpointed - run.from) / (run.rescans ? 140 : 1), lastCheckpoint));
        job.sourceHistory = job.targetHistory = history;
    }
    return job;
}

QList<CouchStory::Job> CouchStory::allJobs(Seconds now) const {
    const auto steady = [&](Job job, Seconds checkpointedAt) {
        job.written = job.checked;
        job.sourceHistory =
            job.targetHistory = {session(qPrintable(job.name), job.through - job.checked, job.checkpointed,
                                         job.checkpointed - job.through + job.checked, checkpointedAt)};
        return job;
    };
    const Seconds lastCheckpoint = std::floor(now / 30) * 30;
    const qint64 through = ordersHead(now - 2);
    return {sensorSync(now), steady({"catalog-backup", "catalog", 5120, 5120, 5120, 5120}, -40'000),
            steady({"orders-push", "orders", ordersHead(now), through, ordersHead(lastCheckpoint - 2),
                    through - 814'309},
                   lastCheckpoint)};
}

QJsonObject CouchStory::listing(const Job& job) const {
    const QString id = digestOf(job.name) + "+continuous";
    const QJsonObject info{{"through_seq", token(job.through)},
                           {"checkpointed_source_seq", token(job.checkpointed)},
                           {"changes_pending", job.head - job.through},
                           {"revisions_checked", job.checked},
                           {"docs_written", job.written},
                           {"doc_write_failures", 0}};
    // One object serves for the job's entry in all three lists, which readers take different keys from.
    QJsonObject entry{
        {"database", "_replicator"},
        {"doc_id", job.name},
        {"id", id},
        {"replication_id", id},
        {"type", "replication"},
        {"state", "running"},
        {"source", m_urls[0] + '/' + job.database + '/'},
        {"target", m_urls[1] + '/' + job.database + '/'},
        {"pid", "<0.412.0>"},
        {"checkpoint_interval", job.checkpointEvery * 1000},
        {"info", info},
        {"history", QJsonArray{QJsonObject{{"type", "started"}, {"timestamp", rfc3339(at(job.started))}}}}};
    for (auto value = info.begin(); value != info.end(); ++value)
        entry[value.key()] = value.value();
    return entry;
}

StandIn::Reply CouchStory::database(const Request& request, const Job& job) const {
    const QString rest = request.path.section('/', 2);
    const QJsonArray history = m_site == Site::Headquarters ? job.sourceHistory : job.targetHistory;
    const QJsonObject checkpoint{{"_id", "_local/" + digestOf(job.name)},
                                 {"session_id", history[0]["session_id"]},
                                 {"source_last_seq", history[0]["recorded_seq"]},
                                 {"replication_id_version", 4},
                                 {"history", history}};
    if (rest.isEmpty())
        return json(QJsonObject{{"db_name", job.database},
                                {"update_seq", token(job.head)},
                                {"doc_count", job.head * 7 / 8},
                                {"instance_start_time", "1790000000"}});
    if (rest == "_local_docs")
        return json(QJsonObject{{"rows", QJsonArray{QJsonObject{{"id", checkpoint["_id"]}, {"doc", checkpoint}}}}});
    if (rest == "_revs_diff")
        return json(QJsonObject());
    if (rest != "_changes")
        return checkpoint["_id"] == rest ? json(checkpoint) : notFound();

    const qint64 since = request.query.queryItemValue("since").section('-', 0, 0).toLongLong();
    const qint64 last =
        std::clamp(since + request.query.queryItemValue("limit").toLongLong(), since, std::max(since, job.head));
    QJsonArray changes;
    for (qint64 sequence = since + 1; sequence <= last; ++sequence)
        changes << QJsonObject{{"id", QString::number(sequence)},
                               {"changes", QJsonArray{QJsonObject{{"rev", "1-a"}}}}};
    return json(QJsonObject{
        {"results", changes}, {"last_seq", token(last)}, {"pending", std::max<qint64>(0, job.head - last)}});
}

StandIn::Reply CouchStory::answer(const Request& request, Seconds now) {
    QJsonArray own;
    for (const Job& job : allJobs(now)) {
        if (request.path.section('/', 1, 1) == job.database)
            return database(request, job);
        if (m_site == Site::Headquarters)
            own << listing(job);
    }
    const QHash<QString, QJsonValue> pages{
        {"/", QJsonObject{{"couchdb", "Welcome"},
                          {"version", "3.3.3"},
                          {"uuid", digestOf(QString::number(static_cast<int>(m_site)))}}},
        {"/_all_dbs", QJsonArray{"_replicator", "catalog", "orders", "sensors"}},
        {"/_scheduler/jobs", QJsonObject{{"total_rows", own.size()}, {"jobs", own}}},
        {"/_scheduler/docs/_replicator", QJsonObject{{"total_rows", own.size()}, {"docs", own}}},
        {"/_active_tasks", own}};
    if (request.path != "/_replicator/_changes")
        return pages.contains(request.path) ? json(pages[request.path]) : notFound();
    QJsonArray documents;
    for (const auto& job : std::as_const(own))
        documents << QJsonObject{{"id", job.toObject()["doc_id"]}, {"doc", QJsonObject{{"continuous", true}}}};
    return json(QJsonObject{{"results", documents}, {"last_seq", token(own.size())}, {"pending", 0}});
}

} // namespace hw::demo
