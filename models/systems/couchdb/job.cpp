#include "models/systems/couchdb/job.h"

#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QUrl>

namespace hw::couchdb {
namespace {

/// The scheduler drops credentials, at least in most versions, but leaves a query string as it is.
QString plainUrl(const QJsonValue& value) {
    rememberSecretsIn(value.toString());
    return QUrl(redactedByForm(value.toString()))
        .toString(QUrl::FullyEncoded | QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

bool mayHoldASecret(const QString& url) {
    return url.contains('@') || url.contains('?');
}

QString plainUrl(const QJsonValue& value, PlainUrls& known) {
    const QString text = value.toString();
    if (mayHoldASecret(text))
        return plainUrl(value);
    return known.get(text, [&value] { return plainUrl(value); });
}

Job::Phase phaseNamed(const QString& state) {
    using enum Job::Phase;
    static const QHash<QString, Job::Phase> phases{
        {"initializing", Waiting}, {"pending", Waiting},     {"running", Running}, {"crashing", Crashing},
        {"error", Crashing},       {"completed", Completed}, {"failed", Failed}};
    return phases.value(state, Unknown);
}

/// Fills in the counters that the job lacks. Before 3.0 only a running job's task has them.
void takeCounters(Job& job, const QJsonValue& figures) {
    const auto take = [&](std::optional<qint64>& counter, const char* name) {
        if (!counter)
            counter = integerOf(figures[name]);
    };
    take(job.reportedPending, "changes_pending");
    take(job.checked, "revisions_checked");
    take(job.missing, "missing_revisions_found");
    take(job.written, "docs_written");
    take(job.writeFailures, "doc_write_failures");
}

/// With only what says which job it is, and where.
Job identityIn(const QJsonObject& entry) {
    Job job;
    job.database = entry[u"database"].toString();
    job.documentId = entry[u"doc_id"].toString();
    job.replicationId = entry[u"id"].toString();
    job.key = job.transient() ? job.replicationId : job.database + '/' + job.documentId;
    job.node = entry[u"node"].toString();
    return job;
}

Job jobFrom(const QJsonObject& entry, PlainUrls& urls) {
    Job job = identityIn(entry);
    job.sourceUrl = plainUrl(entry[u"source"], urls);
    job.targetUrl = plainUrl(entry[u"target"], urls);
    job.phase = phaseNamed(entry[u"state"].toString());
    job.errorCount = integerOf(entry[u"error_count"]).value_or(0);

    const QJsonValue info = entry[u"info"];
    job.error = excerpt(info.isString() ? info.toString() : info[u"error"].toString(), 600);
    job.through = Sequence::parse(info[u"through_seq"]);
    job.checkpointed = Sequence::parse(info[u"checkpointed_source_seq"]);
    takeCounters(job, info);
    return job;
}

void addSchedulerEntry(Job& job, const QJsonObject& entry) {
    const QJsonArray history = entry[u"history"].toArray();
    QString started;
    for (const auto& item : history) {
        const QJsonObject event = item.toObject();
        if (event[u"type"] == "started" && started.isEmpty())
            started = event[u"timestamp"].toString();
        if (const auto time = parseRfc3339(event[u"timestamp"].toString()); time && event[u"type"] == "crashed")
            job.crashes << Job::Crash{*time, excerpt(event[u"reason"].toString(), 600)};
    }
    if (entry[u"pid"].isString())
        job.run = entry[u"pid"].toString() + started;

    if (job.phase == Job::Phase::Unknown && !job.run.isEmpty())
        job.phase = Job::Phase::Running;
    else if (job.phase == Job::Phase::Unknown)
        job.phase = history.at(0)["type"] == "crashed" ? Job::Phase::Crashing : Job::Phase::Waiting;
    if (job.phase == Job::Phase::Crashing && job.error.isEmpty() && !job.crashes.isEmpty())
        job.error = job.crashes.first().reason;
}

void addTask(Job& job, const QJsonObject& task) {
    job.hasTask = true;
    takeCounters(job, task);
    if (const auto interval = integerOf(task[u"checkpoint_interval"]))
        job.checkpointInterval = Duration(std::clamp<qint64>(*interval, 0, Duration(24h).count()));
    // Until it has finished a batch, a task has only the sequence that it started from.
    const auto startedFrom = Sequence::parse(task[u"checkpointed_source_seq"]);
    job.taskThrough = task.contains("through_seq") ? Sequence::parse(task[u"through_seq"]) : startedFrom;
    if (!job.through)
        job.through = job.taskThrough;
    if (!job.checkpointed)
        job.checkpointed = startedFrom;
}

} // namespace

bool JobOptions::mayRejectDeletes() const {
    return !selector.isEmpty() && selector.keys() != QStringList{"_id"} &&
           !compactJson(selector).contains(R"("_deleted")");
}

JobOptions JobOptions::parse(const QJsonObject& document) {
    rememberSecrets(document);
    const auto urlOf = [](const QJsonValue& end) { return plainUrl(end.isObject() ? end["url"] : end); };
    const QJsonValue ids = document["doc_ids"];
    return {.sinceSeq = Sequence::parse(document["since_seq"]),
            .usesCheckpoints = document["use_checkpoints"].toBool(true),
            .winningRevisionsOnly = document["winning_revs_only"].toBool(),
            .selector = document["selector"].toObject(),
            .documentIds = ids.isArray() ? std::optional(ids.toArray()) : std::nullopt,
            .filter = document["filter"].toString(),
            .filterParameters = document["query_params"].toObject(),
            .sourceUrl = urlOf(document["source"]),
            .targetUrl = urlOf(document["target"])};
}

QList<Job> joinJobs(const QJsonArray& docs, const QJsonArray& jobs, const QJsonArray& tasks,
                    const QList<Job>& unscheduled, PlainUrls& urls) {
    urls.beginPoll();
    QMap<QString, Job> byKey;
    for (const auto& entry : docs) {
        Job job = jobFrom(entry.toObject(), urls);
        // While a job moves, two nodes list it, and the one that runs it counts.
        if (Job& known = byKey[job.key]; known.phase != Job::Phase::Running)
            known = std::move(job);
    }
    for (const auto& item : jobs) {
        const QJsonObject entry = item.toObject();
        const Job listed = identityIn(entry);
        // Its crashes may quote these.
        for (const QString& url : {entry[u"source"].toString(), entry[u"target"].toString()}) {
            if (mayHoldASecret(url))
                rememberSecretsIn(url);
        }
        Job& job = byKey[listed.key];
        if (job.key.isEmpty())
            job = jobFrom(entry, urls);
        // The lists are read one after the other, so an edited job can be in one with its old id.
        if (job.replicationId == listed.replicationId &&
            (job.node.isEmpty() || listed.node.isEmpty() || job.node == listed.node))
            addSchedulerEntry(job, entry);
    }
    byKey.remove(QString());

    QHash<QString, QJsonObject> tasksById;
    for (const auto& entry : tasks) {
        if (const QJsonObject task = entry.toObject(); task[u"type"] == "replication")
            tasksById.insert(task[u"replication_id"].toString(), task);
    }
    for (Job& job : byKey) {
        if (job.phase != Job::Phase::Running)
            job.run.clear();
        else if (const auto task = tasksById.constFind(job.replicationId); task != tasksById.cend())
            addTask(job, *task);
    }
    for (const Job& job : unscheduled) {
        if (!byKey.contains(job.key))
            byKey.insert(job.key, job);
    }
    return byKey.values();
}

} // namespace hw::couchdb
