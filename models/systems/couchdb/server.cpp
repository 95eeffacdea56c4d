#include "models/systems/couchdb/server.h"

#include "models/text/address.h"
#include "models/text/json.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace hw::couchdb {

Server::Server(HttpClient& http, Connection connection, QString name, Pace pace)
    : Session(http, std::move(connection)), m_name(std::move(name)), m_pace(std::move(pace)) {}

QCoro::Task<Result<HttpReply>> Server::probe(QString path, QJsonValue json) {
    const Instant asked = m_pace.clock->now();
    if (m_down && asked < m_downUntil && m_downUntil - asked <= 1min)
        co_return fail(*m_down);
    const Duration wait = m_pace.shared->budget.book(originOf(connection().url), m_pace.perSecond, asked);
    if (wait > 0ms)
        co_await http().pause(wait);

    Result<HttpReply> reply;
    if (json.isUndefined())
        reply = co_await get(path);
    else
        reply = co_await post(path, json);
    m_down.reset();
    if (!reply && reply.error().kind == Failure::Kind::Unreachable) {
        // The longer it took to find out, the longer until the next try.
        const Instant now = m_pace.clock->now();
        m_down = reply.error();
        m_downUntil = now + std::clamp<Duration>(2 * (now - asked), 500ms, 30s);
    }
    co_return reply;
}

void Server::tryAgainNow() {
    m_down.reset();
    retryRefusedPassword();
}

QCoro::Task<Result<Session::Headers>> Server::logIn(QString secret) {
    if (connection().username.isEmpty())
        co_return directProof(secret);

    LoginGate& gate = m_pace.shared->logins;
    const QByteArray login = QCryptographicHash::hash(
        (originOf(connection().url) + '\n' + connection().username + '\n' + secret).toUtf8(),
        QCryptographicHash::Sha256);
    for (auto answer = gate.enter(login, m_pace.clock->now()); answer != LoginGate::Answer::Go;
         answer = gate.enter(login, m_pace.clock->now())) {
        if (answer == LoginGate::Answer::JustRefused)
            co_return fail(refusal());
        if (!co_await http().pause(20ms))
            co_return fail(stoppedFailure());
    }
    auto proof = co_await openSession(secret);
    gate.leave(login, !proof && proof.error().kind == Failure::Kind::Refused, m_pace.clock->now());
    co_return proof;
}

QCoro::Task<Result<Session::Headers>> Server::openSession(QString password) {
    HttpRequest login = request("/_session");
    login.contentType = "application/json";
    login.body = compactJson(QJsonObject{{"name", connection().username}, {"password", password}});
    auto reply = co_await http().send(login);
    // With require_valid_user, 2.x wants basic credentials even here. It has not looked at the password yet.
    if (reply && reply->status == 401 && reply->body.contains("Authentication required")) {
        login.headers.insert(directProof(password));
        reply = co_await http().send(login);
    }
    if (!reply)
        co_return fail(reply.error());
    // A proxy that wants basic credentials of its own also says 401, but not in CouchDB's words.
    if (reply->status == 401 && reply->body.contains("\"unauthorized\""))
        co_return fail(refusal());
    if (reply->status == 403 && reply->body.contains("locked"))
        co_return fail(Failure::Kind::Refused, reply->failure().message);
    if (reply->status >= 500 || reply->status == 429)
        co_return fail(reply->failure());

    static const QRegularExpression cookie("AuthSession=[^;\\s]+");
    const auto match = cookie.match(QString::fromLatin1(reply->headers.value("set-cookie")));
    if (!reply->ok() || !match.hasMatch())
        co_return directProof(password);
    Headers proof;
    proof.insert("Cookie", match.captured().toLatin1());
    co_return proof;
}

bool Server::rejectsProof(const HttpReply& reply) const {
    // The last is how Cloudant turns down an expired cookie.
    return reply.status == 401 || (reply.status == 400 && reply.body.contains("AuthSession")) ||
           (reply.status == 403 && reply.body.contains("credentials_expired"));
}

} // namespace hw::couchdb
