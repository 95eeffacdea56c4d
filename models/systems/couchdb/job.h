#pragma once

#include "models/core/clock.h"
#include "models/core/memo.h"
#include "models/systems/couchdb/sequence.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QMap>

namespace hw::couchdb {

/// Addresses as the server lists them, and as a Job holds them.
using PlainUrls = Memo<QString, QString>;

/// What a job's document says that its scheduler entry does not. It keeps no credentials, and stays in the poller,
/// because a filter's parameters may be private too.
struct JobOptions {
    std::optional<Sequence> sinceSeq;
    bool usesCheckpoints = true;
    bool winningRevisionsOnly = false;
    QJsonObject selector;
    /// An empty list lets nothing through.
    std::optional<QJsonArray> documentIds;
    QString filter;
    QJsonObject filterParameters;
    QString sourceUrl;
    QString targetUrl;

    static JobOptions parse(const QJsonObject& document);
    bool filtered() const { return !selector.isEmpty() || documentIds || !filter.isEmpty(); }
    /// A plain delete leaves only a document's id, so a selector on any other field does not let it through.
    bool mayRejectDeletes() const;
};

/// One replication as the scheduler reports it.
struct Job {
    /// Unscheduled: it has a document but no entry in the scheduler, as while its node is down.
    enum class Phase : std::uint8_t { Unknown, Waiting, Running, Crashing, Completed, Failed, Unscheduled };
    struct Crash {
        Instant time;
        QString reason;
    };

    /// "DATABASE/DOC_ID", which outlasts a change of replication id; for a transient job, that id.
    QString key;
    QString database;
    QString documentId;
    QString replicationId;
    QString sourceUrl;
    QString targetUrl;
    Phase phase = Phase::Unknown;
    /// Differs from one start of the job to the next; empty unless it is running.
    QString run;
    QString error;
    qint64 errorCount = 0;
    QList<Crash> crashes; ///< Newest first.

    std::optional<Sequence> through;
    std::optional<Sequence> checkpointed;
    /// The server's own count: absent for a job's first 30 s, then up to 30 s old.
    std::optional<qint64> reportedPending;
    std::optional<qint64> checked;
    /// Of the revisions that it has checked, those that the target lacked.
    std::optional<qint64> missing;
    std::optional<qint64> written;
    std::optional<qint64> writeFailures;

    /// From `_active_tasks`, which unlike the scheduler never shows an earlier run's figures.
    bool hasTask = false;
    std::optional<Sequence> taskThrough;
    std::optional<Duration> checkpointInterval;

    bool usesCheckpoints = true;
    bool filtered = false;
    bool mayRejectDeletes = false;
    /// False if its document cannot be read, if it has none, or if `filterReadsUser`.
    bool optionsKnown = true;
    /// Its filter function gives Highwater's login another answer than the job's.
    bool filterReadsUser = false;
    QString node;

    bool transient() const { return documentId.isEmpty(); }
    bool ended() const { return phase == Phase::Completed || phase == Phase::Failed; }
    QString name() const { return transient() ? "transient " + replicationId.left(8) : documentId; }
};

/// Joins the three lists. `_scheduler/docs` alone has failed and completed jobs, and `_scheduler/jobs` alone has
/// transient ones and the history. Those of `unscheduled` that they lack are added. The result is in order of key.
QList<Job> joinJobs(const QJsonArray& docs, const QJsonArray& jobs, const QJsonArray& tasks,
                    const QList<Job>& unscheduled, PlainUrls& urls);

} // namespace hw::couchdb
