#include "models/systems/cockroach/cluster_session.h"

#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw::cockroach {

HttpRequest ClusterSession::slowRequest(const QString& path) const {
    HttpRequest out = request(path);
    if (!m_timeoutIsExplicit)
        out.limits.deadline = 30s;
    return out;
}

QCoro::Task<Result<HttpReply>> ClusterSession::getSlow(QString path) {
    const HttpRequest out = slowRequest(path);
    co_return co_await send(out);
}

QCoro::Task<Result<SqlAnswer>> ClusterSession::query(QString sql) {
    // The trailing slash and this exact content type are both required.
    HttpRequest out = slowRequest("/api/v2/sql/");
    out.contentType = "application/json";
    out.body = compactJson(QJsonObject{{"execute", true},
                                       {"application_name", "highwater"},
                                       {"timeout", QString::number(out.limits.deadline.count()) + "ms"},
                                       {"max_result_size", 50'000'000},
                                       {"statements", QJsonArray{QJsonObject{{"sql", sql}}}}});
    const auto reply = co_await v2().send(out);
    const auto json = jsonOf(reply);
    if (!json)
        co_return fail(json.error());

    // A statement that fails, or overflows the result size, still comes with HTTP 200.
    const QJsonValue result = member((*json)["execution"].toObject(), "txn_results")[0];
    const QJsonValue error = result["error"].isObject() ? result["error"] : (*json)["error"];
    if (!result.isObject() && !error.isObject())
        co_return fail(reply->unexpected("the result of a SQL statement"));
    SqlAnswer answer;
    answer.rows = result["rows"].toArray();
    if (error.isObject())
        answer.error = excerpt(error["message"].toString("the statement failed"));
    co_return answer;
}

QCoro::Task<Result<Session::Headers>> ClusterSession::logIn(QString secret) {
    if (connection().username.isEmpty())
        co_return directProof(secret);

    // A secure cluster redirects plain HTTP, by when a password would have travelled in the clear; and an insecure
    // one needs none. A request without it tells which this is.
    if (connection().url.scheme() == "http") {
        const HttpRequest probe = request("/_admin/v1/jobs?type=5&limit=1");
        const auto answer = co_await http().send(probe);
        if (!answer)
            co_return fail(answer.error());
        if (answer->ok())
            co_return Headers();
    }

    HttpRequest login = request("/api/v2/login/");
    login.contentType = "application/x-www-form-urlencoded";
    login.body = ("username=" + escaped(connection().username) + "&password=" + escaped(secret)).toLatin1();
    const auto reply = co_await http().send(login);
    if (reply && reply->status == 401)
        co_return fail(refusal());
    const auto json = jsonOf(reply);
    const QByteArray token = json ? (*json)["session"].toString().toLatin1().simplified() : QByteArray();
    if (token.isEmpty())
        co_return fail(json ? reply->unexpected("a session") : json.error());
    m_session.insert("X-Cockroach-API-Session", token);
    m_session.insert("Cookie", "session=" + token);
    co_return Headers(m_session);
}

bool ClusterSession::rejectsProof(const HttpReply& reply) const {
    return reply.status == 401 || (reply.status == 400 && reply.body.contains("session"));
}

QCoro::Task<> ClusterSession::logOut(HttpClient* client) {
    if (m_session.isEmpty())
        co_return;
    HttpRequest logout = request("/api/v2/logout/");
    logout.contentType = "application/x-www-form-urlencoded";
    logout.headers = std::exchange(m_session, {});
    logout.limits.deadline = 1s;
    std::ignore = co_await client->send(logout);
}

} // namespace hw::cockroach
