#pragma once

#include "models/systems/couchdb/database.h"
#include "models/systems/couchdb/job.h"

namespace hw::couchdb {

/// One page of a database's changes. It holds ids and revisions, never documents.
struct ChangesPage {
    QJsonArray changes;
    Sequence last;
    /// The changes after this page, whether or not they pass the filter.
    std::optional<qint64> remaining;
};

/// Reads the changes after `since` as a job with these options would: through its filter, of whatever kind.
QCoro::Task<Result<ChangesPage>> readChanges(Database database, JobOptions options, Sequence since, int limit);

/// Whether the job's filter function looks at who asks. Nothing if that cannot be read now.
QCoro::Task<std::optional<bool>> filterReadsUser(Database source, JobOptions options);

/// Counts the changes that wait for one filtered job. Its through sequence passes rejected changes only when the
/// source falls quiet, so under steady writes that do not match, a healthy job stands still for ever.
class FilteredBacklog {
public:
    /// Exact for a few changes; of many, those after the first page count whether they match or not.
    QCoro::Task<Result<qint64>> count(Database source, JobOptions options, Sequence position, const Clock* clock);

private:
    /// Nothing between these two passes the filter, so the server need not look there again.
    Sequence m_position;
    Sequence m_rejectedUpTo;
    /// A scan that outlasts the timeout is heavy for the server, and is not repeated soon.
    std::optional<Failure> m_tooSlow;
    Instant m_tooSlowAt;
};

} // namespace hw::couchdb
