#include "models/clients/http/oauth_client.h"

#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw {

QCoro::Task<Result<QString>> OAuthClient::token() {
    constexpr qint64 secondsIfUnstated = 300;
    constexpr qint64 mostSeconds = 86'400;
    const Instant asked = m_http.now();
    if (!m_token.isEmpty() && m_fresh.contains(asked))
        co_return QString(m_token);

    HttpRequest request = m_session.request({});
    request.contentType = "application/x-www-form-urlencoded";
    request.body = "grant_type=client_credentials";
    if (!m_scope.isEmpty())
        request.body += "&scope=" + escaped(m_scope).toLatin1();
    const Result<HttpReply> reply = co_await m_session.send(request);
    const Result<QJsonValue> json = jsonOf(reply);
    const QString token = json ? (*json)["access_token"].toString() : QString();
    if (token.isEmpty()) {
        // The last one outlasts a short outage of its issuer.
        if (!m_token.isEmpty() && m_http.now() < m_expires)
            co_return QString(m_token);
        const Failure failure = json ? reply->unexpected("an access token") : json.error();
        // Kafka itself may be well, so it must not be said to be unreachable.
        const Failure::Kind kind =
            failure.kind == Failure::Kind::Unreachable ? Failure::Kind::BadReply : failure.kind;
        co_return fail(kind, "no token for Kafka from kafka.token_url: " + failure.message);
    }
    rememberOwnSecret(token);
    const qint64 seconds = integerOf((*json)["expires_in"]).value_or(secondsIfUnstated);
    const Duration life = std::chrono::seconds(std::clamp<qint64>(seconds, 1, mostSeconds));
    m_token = token;
    m_fresh = {asked, asked + life * 4 / 5};
    m_expires = asked + life;
    co_return QString(m_token);
}

void OAuthClient::forget() {
    m_fresh = {};
    m_session.retryRefusedPassword();
}

} // namespace hw
