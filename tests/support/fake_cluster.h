#pragma once

#include "models/core/clock.h"
#include "tests/support/fake_server.h"

#include <QJsonObject>
#include <QMap>

namespace hw::test {

/// A stand-in for a CockroachDB cluster behind a load balancer, written from its documented and source-read
/// behaviour. Everything that it says is synthetic.
class FakeCluster : public FakeServer {
public:
    struct Job {
        QString id;
        QString description = QStringLiteral("CREATE CHANGEFEED FOR TABLE orders INTO 'kafka://broker:9092'");
        QString status = QStringLiteral("running");
        std::optional<Instant> highWater;
        QString runningStatus;
        QString error;
        Instant created;
        std::optional<Instant> finished;
        /// Those that the user has a privilege on.
        QStringList tables{"shop.public.orders"};
    };

    explicit FakeCluster(const Clock& clock);

    Reply healthy(const Request& request);

    QList<Job> jobs;
    /// By node id. "@" stands for the node's label and a comma, which the old dialect lacks. A node with no text is
    /// down.
    QMap<int, QByteArray> metrics{{1, "changefeed_running{@} 1\n"}};
    /// snake_case, bare integers and no node_id label.
    bool oldDialect = false;
    QString password;
    /// A bearer token, which `/_admin` takes and `/api/v2/` does not.
    QByteArray bearer;
    int session = 1;
    Duration clockAhead{};
    /// Paths that answer 403.
    QSet<QByteArray> forbidden;
    /// Comes with HTTP 200, after this many rows.
    std::optional<std::pair<QString, int>> sqlError;
    std::optional<int> ttlSeconds;
    std::optional<int> defaultTtlSeconds;
    QString maxAge;
    /// Version 23.1, which has no such setting.
    bool lacksMaxAge = false;

private:
    QJsonObject describe(const Job& job, bool asSqlRow) const;
    Reply sql(const Request& request) const;
    Reply route(const Request& request);

    const Clock& m_clock;
};

} // namespace hw::test
