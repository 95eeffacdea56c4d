#pragma once

#include "models/clients/http/http_client.h"

#include <QJsonValue>
#include <QMap>

namespace hw {

/// How to reach a server that speaks PostgreSQL's protocol.
struct SqlConnection {
    /// libpq's parameters, other than the password.
    QMap<QString, QString> parameters;
    Secret password;
    Duration deadline = 10s;

    /// "host:port"
    QString server() const { return parameters.value("host") + ':' + parameters.value("port"); }
};

/// Runs statements in read-only transactions, each under a statement timeout.
class SqlClient {
public:
    virtual ~SqlClient() = default;

    /// `select` gives one value, which is a JSON object or array. With a `database`, it runs there on a connection
    /// of its own, which is closed again.
    virtual QCoro::Task<Result<QJsonValue>> ask(QString select, QString database) = 0;
    virtual void retryRefusedPassword() = 0;
};

/// Makes a client, without contacting anything. Stopping `waits` ends whatever it is waiting for.
std::unique_ptr<SqlClient> connectWithLibpq(HttpClient& waits, const SqlConnection& connection);

} // namespace hw
