#pragma once

#include "models/clients/http/http_client.h"
#include "models/clients/http/login_policy.h"

namespace hw {

/// Talks to one server as one user. It sends basic or bearer credentials, or a session's token where a subclass
/// knows how to log in. An expired session gets one new login. A refused password is sent again only when
/// the LoginPolicy allows.
class Session {
public:
    Session(HttpClient& http, Connection connection) : m_http(http), m_connection(std::move(connection)) {}
    virtual ~Session() = default;

    const Connection& connection() const { return m_connection; }

    /// `path` is escaped, begins with '/' and may end in a query.
    QCoro::Task<Result<HttpReply>> get(QString path);
    QCoro::Task<Result<HttpReply>> post(QString path, QJsonValue json);
    QCoro::Task<Result<HttpReply>> send(HttpRequest request);
    HttpRequest request(const QString& path) const;

    void retryRefusedPassword() { m_policy.allowNow(); }

protected:
    using Headers = QHash<QByteArray, QByteArray>;

    /// The headers that prove who we are; by default basic or bearer ones. A Refused failure starts a wait.
    virtual QCoro::Task<Result<Headers>> logIn(QString secret);
    /// Whether the server turned down our proof, as opposed to our rights.
    virtual bool rejectsProof(const HttpReply& reply) const { return reply.status == 401; }

    Headers directProof(const QString& secret) const;
    Failure refusal() const;
    HttpClient& http() const { return m_http; }

private:
    QCoro::Task<Result<Headers>> proof(QString secret);
    Failure noteRefusal(const QString& secret, const Failure& failure);
    Failure standingRefusal() const;

    HttpClient& m_http;
    Connection m_connection;
    std::optional<Headers> m_proof;
    QString m_provenSecret;
    LoginPolicy m_policy;
    Failure m_lastRefusal;
    bool m_accepted = false; ///< The server has accepted m_proof, so a rejection now means that it expired.
    bool m_trying = false;   ///< A request is finding out whether the password is good.
};

/// The reply's JSON, or why there is none.
inline Result<QJsonValue> jsonOf(const Result<HttpReply>& reply) {
    return reply ? reply->json() : fail(reply.error());
}

} // namespace hw
