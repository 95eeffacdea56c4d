#pragma once

#include "models/core/update.h"
#include "models/systems/couchdb/job.h"
#include "models/systems/couchdb/server.h"

#include <QSet>

namespace hw::couchdb {

struct JobList {
    QList<Job> jobs;
    QString serverUuid;
    QString serverVersion;
    /// What could not be read, though the rest could. Jobs may then be missing from the list.
    QList<UnreadPart> unread;
};

/// Lists every job of one server, with a handful of requests however many jobs there are.
class JobLister {
public:
    JobLister(Server& server, const Clock& clock) : m_server(server), m_clock(clock) {}

    QCoro::Task<Result<JobList>> read();
    /// Nothing for a transient job, which has no document.
    std::optional<JobOptions> options(const Job& job) const;
    /// Looks for new replicator databases at the next read rather than within a minute.
    void rediscover() { m_discovered.reset(); }

private:
    struct ReplicatorDatabase {
        QString since = QStringLiteral("0");
        QHash<QString, JobOptions> options;
    };

    QCoro::Task<Result<QJsonArray>> readPages(QString path, QString key);
    QCoro::Task<Result<void>> discover();
    QCoro::Task<Result<void>> readOptions(QString name);
    QCoro::Task<Result<QList<Job>>> findUnscheduled(QString name, QSet<QString> scheduled);
    QCoro::Task<> readReplicatorDatabase(QString name, QJsonArray* docs, JobList* list);

    Server& m_server;
    const Clock& m_clock;
    QMap<QString, ReplicatorDatabase> m_databases;
    std::optional<Instant> m_discovered;
    PlainUrls m_urls;
};

} // namespace hw::couchdb
