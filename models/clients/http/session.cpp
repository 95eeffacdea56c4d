#include "models/clients/http/session.h"

#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QScopeGuard>

namespace hw {

HttpRequest Session::request(const QString& path) const {
    return {.url = below(m_connection.url, path),
            .tls = m_connection.tls,
            .limits = m_connection.limits,
            .route = m_connection.route};
}

QCoro::Task<Result<HttpReply>> Session::get(QString path) {
    HttpRequest out = request(path);
    co_return co_await send(out);
}

QCoro::Task<Result<HttpReply>> Session::post(QString path, QJsonValue json) {
    HttpRequest out = request(path);
    out.contentType = "application/json";
    out.body = compactJson(json);
    co_return co_await send(out);
}

QCoro::Task<Result<HttpReply>> Session::send(HttpRequest request) {
    if (!m_connection.secret)
        co_return co_await m_http.send(request);

    // Until the password is known to be good, one request at a time carries it.
    while (m_trying) {
        if (!co_await m_http.pause(2ms))
            co_return fail(stoppedFailure());
    }
    bool trying = !m_accepted;
    m_trying = trying;
    const auto endTry = [this, &trying] { m_trying = m_trying && !std::exchange(trying, false); };
    const auto guard = qScopeGuard(endTry);

    const auto secret = co_await reveal(m_connection.secret, &m_http, m_connection.limits.deadline);
    if (!secret)
        co_return fail(secret.error());
    const bool justLoggedIn = !m_proof || m_provenSecret != *secret;
    const auto headers = co_await proof(*secret);
    if (!headers)
        co_return fail(headers.error());

    HttpRequest proven = request;
    proven.headers.insert(*headers);
    auto reply = co_await m_http.send(proven);
    if (!reply)
        co_return reply;
    // Metrics hold no messages, and are too large to search for nothing.
    if (!reply->ok() || reply->body.startsWith('{') || reply->body.startsWith('['))
        maskOwnSecret(reply->body, m_connection.username, *secret, reply->ok());
    if (!rejectsProof(*reply)) {
        if (m_proof == *headers && reply->status < 500) {
            m_accepted = true;
            m_policy.accepted(*secret, m_http.now());
        }
        co_return reply;
    }
    if (*headers == directProof(*secret)) {
        m_accepted = false;
        co_return fail(noteRefusal(*secret, refusal()));
    }
    // A session that is rejected straight after its login has not expired, and another login would not help.
    if (justLoggedIn)
        co_return reply;
    if (m_proof == *headers) {
        m_proof.reset();
        m_accepted = false;
    }
    endTry();
    co_return co_await send(request);
}

QCoro::Task<Result<Session::Headers>> Session::proof(QString secret) {
    if (!m_policy.mayTry(secret, m_http.now()))
        co_return fail(standingRefusal());
    // QCoro moves from whatever is returned, even a member, so it gets a copy.
    if (m_proof && m_provenSecret == secret)
        co_return Headers(*m_proof);

    m_accepted = false;
    auto headers = co_await logIn(secret);
    if (headers) {
        m_proof = *headers;
        m_provenSecret = secret;
    } else if (headers.error().kind == Failure::Kind::Refused) {
        co_return fail(noteRefusal(secret, headers.error()));
    }
    co_return headers;
}

QCoro::Task<Result<Session::Headers>> Session::logIn(QString secret) {
    co_return directProof(secret);
}

Session::Headers Session::directProof(const QString& secret) const {
    if (m_connection.username.isEmpty())
        return {{"Authorization", "Bearer " + secret.toUtf8()}};
    return {{"Authorization", "Basic " + (m_connection.username + ':' + secret).toUtf8().toBase64()}};
}

Failure Session::refusal() const {
    const QString what = m_connection.username.isEmpty() ? "the token" : "the password of " + m_connection.username;
    return {Failure::Kind::Refused, QString("%1 refused %2 (HTTP 401)").arg(serverOf(m_connection.url), what)};
}

Failure Session::noteRefusal(const QString& secret, const Failure& failure) {
    m_policy.refused(secret, m_http.now());
    m_lastRefusal = failure;
    return standingRefusal();
}

Failure Session::standingRefusal() const {
    return {Failure::Kind::Refused, m_lastRefusal.message + ". " + m_policy.outlook()};
}

} // namespace hw
