#include "models/systems/couchdb/job_lister.h"

#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw::couchdb {
namespace {

UnreadPart unreadPart(const QString& id, const QString& summary, const Failure& failure, const QString& hides) {
    return {.id = id,
            .summary = summary,
            .cause = summary + ": " + failure.message,
            .hides = hides,
            .nextStep = failure.kind == Failure::Kind::Forbidden ? "Give this source a server admin's login."
                                                                 : "Read the server's log for that request."};
}

/// An empty list that says which server it is of. The reply, which may be large, is not held any longer.
QCoro::Task<Result<JobList>> greet(Server* server) {
    const auto reply = co_await server->get("/");
    const auto welcome = jsonOf(reply);
    if (!welcome)
        co_return fail(welcome.error());
    JobList list;
    list.serverUuid = excerpt((*welcome)["uuid"].toString(), 64);
    list.serverVersion = excerpt((*welcome)["version"].toString(), 32);
    co_return list;
}

} // namespace

QCoro::Task<Result<QJsonArray>> JobLister::readPages(QString path, QString key) {
    constexpr int pageSize = 2000;
    constexpr int mostJobs = 100'000;
    QJsonArray all;
    while (all.size() < mostJobs) {
        const auto reply = co_await m_server.get(path + QString("?limit=%1&skip=%2").arg(pageSize).arg(all.size()));
        const auto json = jsonOf(reply);
        if (!json)
            co_return fail(json.error());
        if (!(*json)[key].isArray())
            co_return fail(reply->unexpected("CouchDB's list of replications"));
        const QJsonArray page = (*json)[key].toArray();
        for (const auto& entry : page) {
            if (!entry.toObject()["id"].isString() && !entry.toObject()["doc_id"].isString())
                co_return fail(reply->unexpected("CouchDB's list of replications"));
            all << entry;
        }
        // `total_rows` can be one short, so it can only ever ask for another page.
        if (page.isEmpty() || (page.size() < pageSize && all.size() >= (*json)["total_rows"].toInt()))
            co_return all;
    }
    co_return badReply("the server lists more than 100,000 replications");
}

QCoro::Task<Result<void>> JobLister::discover() {
    const Instant now = m_clock.now();
    if (m_discovered && std::chrono::abs(now - *m_discovered) < 1min)
        co_return Result<void>();
    const auto reply = co_await m_server.get("/_all_dbs");
    const auto json = jsonOf(reply);
    if (!json || !json->isArray())
        co_return fail(json ? reply->unexpected("a list of databases") : json.error());

    QMap<QString, ReplicatorDatabase> found;
    for (const auto& entry : json->toArray()) {
        if (const QString name = entry.toString(); name == "_replicator" || name.endsWith("/_replicator"))
            found.insert(name, m_databases.value(name));
    }
    m_databases = found;
    m_discovered = now;
    co_return Result<void>();
}

QCoro::Task<Result<void>> JobLister::readOptions(QString name) {
    constexpr int pageSize = 2000;
    for (bool more = true; more;) {
        const QString since = m_databases[name].since;
        const auto reply = co_await m_server.get('/' + escaped(name) + "/_changes?include_docs=true&limit=" +
                                                 QString::number(pageSize) + "&since=" + escaped(since));
        const auto json = jsonOf(reply);
        const auto last = json ? Sequence::parse((*json)["last_seq"]) : std::nullopt;
        if (!last) {
            m_databases[name].since = "0";
            co_return fail(json ? reply->unexpected("a list of changes") : json.error());
        }
        ReplicatorDatabase& database = m_databases[name];
        const QJsonArray changes = (*json)["results"].toArray();
        for (const auto& item : changes) {
            const QJsonObject change = item.toObject();
            if (change["deleted"].toBool())
                database.options.remove(change["id"].toString());
            else if (!change["id"].toString().startsWith("_design/"))
                database.options.insert(change["id"].toString(), JobOptions::parse(change["doc"].toObject()));
        }
        database.since = last->token;
        more = changes.size() >= pageSize && last->token != since;
    }
    co_return Result<void>();
}

QCoro::Task<Result<QList<Job>>> JobLister::findUnscheduled(QString name, QSet<QString> scheduled) {
    QJsonArray ids;
    for (const QString& id : m_databases[name].options.keys()) {
        if (!scheduled.contains(id))
            ids << id;
    }
    QList<Job> jobs;
    if (ids.isEmpty())
        co_return jobs;

    // The feed does not tell of documents that were purged, or that went with a recreated database.
    const QJsonValue query = QJsonObject{{"keys", ids}};
    const auto reply = co_await m_server.post('/' + escaped(name) + "/_all_docs", query);
    const auto json = jsonOf(reply);
    if (!json || !(*json)["rows"].isArray())
        co_return fail(json ? reply->unexpected("a list of documents") : json.error());
    QHash<QString, JobOptions>& options = m_databases[name].options;
    for (const auto& item : (*json)["rows"].toArray()) {
        const QJsonValue row = item;
        const QString id = row["key"].toString();
        if (row["error"] == "not_found" || row["value"]["deleted"].toBool())
            options.remove(id);
        else if (options.contains(id))
            jobs << Job{.key = name + '/' + id,
                        .database = name,
                        .documentId = id,
                        .sourceUrl = options[id].sourceUrl,
                        .targetUrl = options[id].targetUrl,
                        .phase = Job::Phase::Unscheduled};
    }
    co_return jobs;
}

/// Adds the scheduler's entries to `docs`, and the jobs that have none to `list`.
QCoro::Task<> JobLister::readReplicatorDatabase(QString name, QJsonArray* docs, JobList* list) {
    const auto page = co_await readPages("/_scheduler/docs/" + escaped(name), "docs");
    if (!page && page.error().kind == Failure::Kind::NotFound) {
        m_databases.remove(name);
        co_return;
    }
    if (!page) {
        list->unread << unreadPart("jobs of " + name, QString("The jobs of %1 cannot be listed").arg(name),
                                   page.error(), "Its failed and completed jobs are not known.");
        co_return;
    }
    QSet<QString> scheduled;
    for (const auto& doc : *page) {
        *docs << doc;
        scheduled << doc.toObject()["doc_id"].toString();
    }

    const auto options = co_await readOptions(name);
    Result<QList<Job>> unscheduled;
    if (options)
        unscheduled = co_await findUnscheduled(name, scheduled);
    if (options && unscheduled)
        list->jobs << *unscheduled;
    else
        list->unread << unreadPart(
            "documents of " + name, QString("The job documents in %1 cannot be read").arg(name),
            options ? unscheduled.error() : options.error(),
            "Highwater cannot see the jobs' filters, or whether the scheduler has every job.");
}

QCoro::Task<Result<JobList>> JobLister::read() {
    const auto greeted = co_await greet(&m_server);
    if (!greeted)
        co_return fail(greeted.error());
    const auto jobs = co_await readPages("/_scheduler/jobs", "jobs");
    if (!jobs && jobs.error().kind == Failure::Kind::Forbidden)
        co_return fail(Failure::Kind::Forbidden,
                       jobs.error().message + ". Only a server admin can list replications");
    if (!jobs)
        co_return fail(jobs.error());

    JobList list = *greeted;
    if (const auto discovered = co_await discover(); !discovered) {
        list.unread << unreadPart("databases", "Other replicator databases cannot be found", discovered.error(),
                                  "Failed and completed jobs outside _replicator are not known.");
        m_databases["_replicator"];
    }
    for (const auto& job : *jobs) {
        if (const QString name = job.toObject()["database"].toString(); !name.isEmpty())
            m_databases[name];
    }

    QJsonArray docs;
    const QStringList names = m_databases.keys();
    for (const QString& name : names)
        co_await readReplicatorDatabase(name, &docs, &list);

    const auto tasksReply = co_await m_server.get("/_active_tasks");
    const auto tasks = jsonOf(tasksReply);
    if (!tasks || !tasks->isArray())
        co_return fail(tasks ? tasksReply->unexpected("a list of tasks") : tasks.error());
    list.jobs = joinJobs(docs, *jobs, tasks->toArray(), list.jobs, m_urls);
    for (Job& job : list.jobs) {
        const auto known = options(job);
        job.optionsKnown = known.has_value();
        job.usesCheckpoints = !known || known->usesCheckpoints;
        job.filtered = known && known->filtered();
        job.mayRejectDeletes = known && known->mayRejectDeletes();
    }
    co_return list;
}

std::optional<JobOptions> JobLister::options(const Job& job) const {
    const auto database = m_databases.constFind(job.database);
    if (database == m_databases.cend() || !database->options.contains(job.documentId))
        return std::nullopt;
    return database->options.value(job.documentId);
}

} // namespace hw::couchdb
