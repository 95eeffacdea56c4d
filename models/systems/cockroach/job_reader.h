#pragma once

#include "models/systems/cockroach/cluster_session.h"
#include "models/systems/cockroach/feed_list.h"
#include "models/systems/cockroach/statement_cache.h"

namespace hw::cockroach {

/// Lists a cluster's changefeeds from the admin endpoint, or failing that through SQL, which goes to the
/// SQL port if there is one and otherwise to the SQL API. What only SQL can
/// tell is asked for rarely, because it is slow, and is optional.
class JobReader {
public:
    /// With a `sqlPort`, the session may have no address.
    JobReader(ClusterSession& session, SqlRowClient* sqlPort, const Clock& clock)
        : m_session(session), m_sqlPort(sqlPort), m_clock(clock) {}

    QCoro::Task<Result<FeedList>> read();
    /// The server's clock less this workstation's.
    Duration skew() const { return m_skew; }

private:
    void noteServerTime(Instant time);
    QCoro::Task<Result<SqlAnswer>> query(const QString& sql);
    QCoro::Task<Result<FeedList>> readList();
    QCoro::Task<Result<FeedList>> fromAdminEndpoint();
    QCoro::Task<Result<FeedList>> fromSql();
    QCoro::Task<> readDetails(FeedList list);
    QCoro::Task<> readClusterLimits();
    QCoro::Task<> readTtls();

    ClusterSession& m_session;
    SqlRowClient* m_sqlPort;
    const Clock& m_clock;
    Duration m_skew{};
    StatementCache m_statements;
    std::optional<FeedList> m_lastSqlList;
    /// The SQL API was reached, and the statement that lists the jobs failed there.
    bool m_statementFailed = false;
    Instant m_nextSqlList;
    std::optional<Instant> m_detailsRead;
    QHash<QString, FeedJob> m_details;
    QStringList m_ttlsToRead;
    QHash<QString, Duration> m_ttls;
    std::optional<Duration> m_protectionLimit;
    std::optional<Duration> m_defaultTtl;
    bool m_pauseEndsProtection = false;
    QString m_blindSpot;
};

} // namespace hw::cockroach
