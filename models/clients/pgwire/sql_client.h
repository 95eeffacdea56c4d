#pragma once

#include "models/clients/http/http_client.h"

#include <QJsonArray>
#include <QMap>

namespace hw {

/// How to reach a server that speaks PostgreSQL's protocol.
struct SqlConnection {
    /// libpq's parameters, other than the password.
    QMap<QString, QString> parameters;
    Secret password;
    Duration deadline = 10s;
    /// What messages call the server.
    QString product = "PostgreSQL";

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

/// What a SQL statement gave. An error can come with some rows.
struct SqlAnswer {
    /// An object for each. A time is in RFC 3339, an array of text is a list, and any other value is its text.
    QJsonArray rows;
    QString error;
};

/// The same, for statements such as SHOW, which cannot give their result as JSON.
class SqlRowClient {
public:
    virtual ~SqlRowClient() = default;

    /// It fails only if the server was not reached, or did not take the login.
    virtual QCoro::Task<Result<SqlAnswer>> rows(QString statement) = 0;
    virtual void retryRefusedPassword() = 0;
};

/// These make a client, without contacting anything. Stopping `waits` ends whatever it is waiting for.
std::unique_ptr<SqlClient> connectWithLibpq(HttpClient& waits, const SqlConnection& connection);
std::unique_ptr<SqlRowClient> connectForRows(HttpClient& waits, const SqlConnection& connection);

} // namespace hw
