#pragma once

#include "models/clients/http/session.h"

namespace hw {

/// Where OAuth's client credentials are exchanged for tokens. The connection's user name is the client's id.
struct TokenIssuer {
    Connection connection;
    QString scope;
};

/// Fetches a token, and keeps it until four fifths of its life have passed.
class OAuthClient {
public:
    OAuthClient(HttpClient& http, const TokenIssuer& issuer)
        : m_http(http), m_session(http, issuer.connection), m_scope(issuer.scope) {}

    QCoro::Task<Result<QString>> token();
    /// The next token is a new one, even if the client's secret has just been refused.
    void forget();

private:
    HttpClient& m_http;
    Session m_session;
    QString m_scope;
    QString m_token;
    TimeRange m_fresh;
    Instant m_expires;
};

} // namespace hw
