#pragma once

#include "models/clients/http/session.h"
#include "models/clients/pgwire/sql_client.h"

namespace hw::cockroach {

/// A login to a cluster's HTTP API. Each login stores a row on the cluster, so it is reused and then logged out.
class ClusterSession : public Session {
public:
    ClusterSession(HttpClient& client, const Connection& settings)
        : Session(client, settings), m_tokenForV2(client, settings) {}

    /// The proof is a bearer token, which `/_admin` takes and `/api/v2/` may not.
    bool usesToken() const { return connection().secret && connection().username.isEmpty(); }
    /// For `/api/v2/`, whose refusal of a token says nothing about the other endpoints.
    Session& v2() { return usesToken() ? m_tokenForV2 : *this; }

    /// A GET that may take as long as a job query does.
    QCoro::Task<Result<HttpReply>> getSlow(QString path);
    /// Runs one statement, which only reads.
    QCoro::Task<Result<SqlAnswer>> query(QString sql);
    QCoro::Task<> logOut(HttpClient* client);

    /// Whether the source sets its own `timeout`, which then holds for job queries too.
    void setTimeoutIsExplicit(bool isExplicit) { m_timeoutIsExplicit = isExplicit; }

protected:
    QCoro::Task<Result<Headers>> logIn(QString secret) override;
    bool rejectsProof(const HttpReply& reply) const override;

private:
    HttpRequest slowRequest(const QString& path) const;

    Session m_tokenForV2;
    Headers m_session;
    bool m_timeoutIsExplicit = false;
};

} // namespace hw::cockroach
