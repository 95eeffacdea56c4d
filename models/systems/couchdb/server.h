#pragma once

#include "models/clients/http/session.h"
#include "models/systems/couchdb/login_gate.h"
#include "models/systems/couchdb/request_budget.h"

namespace hw::couchdb {

/// One CouchDB server. It logs in for a cookie, since each basic login costs a recent server 600,000 hash rounds,
/// and falls back to basic credentials where there are no sessions.
class Server : public Session {
public:
    /// What all sources have in common, since several may reach one server.
    struct Shared {
        RequestBudget budget;
        LoginGate logins;
    };
    struct Pace {
        std::shared_ptr<Shared> shared;
        int perSecond = RequestBudget::defaultPerSecond;
        const Clock* clock = nullptr;
    };

    Server(HttpClient& http, Connection connection, QString name, Pace pace);

    const QString& name() const { return m_name; }

    /// A GET, or with `json` a POST that only reads, within the request budget. Once the server has failed to
    /// answer, these fail at once for a while, so that a dead server does not cost each job a timeout.
    QCoro::Task<Result<HttpReply>> probe(QString path, QJsonValue json = QJsonValue::Undefined);
    void forgetOutage() { m_down.reset(); }
    void tryAgainNow();

protected:
    QCoro::Task<Result<Headers>> logIn(QString secret) override;
    bool rejectsProof(const HttpReply& reply) const override;

private:
    QCoro::Task<Result<Headers>> openSession(QString password);

    QString m_name;
    Pace m_pace;
    std::optional<Failure> m_down;
    Instant m_downUntil;
};

} // namespace hw::couchdb
