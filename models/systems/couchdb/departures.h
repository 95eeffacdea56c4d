#pragma once

#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// Finds out why a transient job left the scheduler, which keeps no trace of it. A node counts the jobs that it is
/// told to add and to remove: a cancellation raises the second count, a crash raises neither, and a restart zeroes
/// both.
class Departures {
public:
    explicit Departures(Server& server) : m_server(server) {}

    /// Call this before the jobs are listed, so that a job that is in the list is not in these counts yet.
    QCoro::Task<> readCounts();
    /// By key, the transient jobs that were in the last list and are not in this one. A job whose node does not
    /// answer is reported again once it does.
    QCoro::Task<QHash<QString, Departure>> explain(QList<Job> jobs);

private:
    struct Counts {
        qint64 added = 0;
        qint64 removed = 0;
    };

    /// The transient jobs that left one node between two lists.
    struct Inquiry {
        QString node;
        QStringList keys;
        /// Removing a job that has a document counts too, so each that left must have a removal of its own.
        qint64 jobsLeft = 0;
        Counts before;
        int triesLeft = 10;
    };

    QCoro::Task<std::optional<Counts>> countsOf(QString node, bool fresh);
    void openInquiries(const QList<Job>& jobs);

    Server& m_server;
    QList<Job> m_listed;
    /// By node, for those that run a transient job: from before the last list, and from before the next.
    QHash<QString, Counts> m_counts;
    QHash<QString, Counts> m_nextCounts;
    QList<Inquiry> m_inquiries;
};

} // namespace hw::couchdb
