#include "models/hub/doorman.h"

#include "models/core/logging.h"
#include "models/hub/protocol.h"
#include "models/hub/replies.h"

#include <mutex>

namespace hw::hub {
namespace {

const RouteRule* ruleFor(const HttpServer::Request& request) {
    const QString path = request.url.path();
    const auto rule =
        std::ranges::find_if(routeRules, [&path](const RouteRule& each) { return path == each.path; });
    return rule == routeRules.end() ? nullptr : &*rule;
}

bool usesMethod(const HttpServer::Request& request, const RouteRule& rule) {
    return (request.method == "HEAD" ? "GET" : request.method) == rule.method;
}

} // namespace

void Doorman::setUsers(const Users& users) {
    const std::scoped_lock lock(m_mutex);
    m_users = users;
    m_allowances.clear();
}

void Doorman::noteTick() {
    const std::scoped_lock lock(m_mutex);
    m_lastTick.start();
}

Duration Doorman::sinceTick() const {
    const std::scoped_lock lock(m_mutex);
    return m_lastTick.isValid() ? Duration(m_lastTick.elapsed()) : 24h;
}

std::optional<User> Doorman::senderOf(const HttpServer::Request& request) const {
    const QByteArray scheme = "bearer ";
    const QByteArray authorization = request.headers.value("authorization");
    if (authorization.left(scheme.size()).toLower() != scheme)
        return std::nullopt;
    const std::scoped_lock lock(m_mutex);
    return m_users.holderOf(authorization.mid(scheme.size()).trimmed());
}

bool Doorman::allows(const User& user, Allowance Allowances::* kind) {
    const std::scoped_lock lock(m_mutex);
    return (m_allowances[user.name].*kind).take();
}

std::optional<HttpServer::Reply> Doorman::objectionTo(const HttpServer::Request& request, const RouteRule* rule) {
    const std::optional<User> user = senderOf(request);
    if (!user)
        return refusal(401, request.headers.contains("authorization")
                                ? "the token is wrong, or has been revoked"
                                : "send a token as \"Authorization: Bearer TOKEN\"");
    if (!allows(*user, &Allowances::requests))
        return refusal(429, "this token has made too many requests");
    const QByteArray version = QByteArray::number(protocolVersion);
    if (request.url.path().startsWith("/feed/") && request.headers.value(protocolHeader) != version)
        return refusal(409, "this hub speaks protocol " + version);
    if (!rule)
        return refusal(404, "there is no such route");
    if (!usesMethod(request, *rule))
        return refusal(405, QString("this route takes ") + rule->method);
    if (rule->needs == Access::Operator && user->access != Access::Operator)
        return refusal(403, "a viewer's token cannot change anything");
    if (rule->needs == Access::Operator && !allows(*user, &Allowances::actions))
        return refusal(429, "this token has made too many changes: wait a few seconds");
    return std::nullopt;
}

std::optional<HttpServer::Reply> Doorman::screen(const HttpServer::Request& request) {
    const RouteRule* rule = ruleFor(request);
    const bool isOpenToAll = rule && !rule->needs && usesMethod(request, *rule);
    if (auto objection = isOpenToAll ? std::nullopt : objectionTo(request, rule)) {
        // The path is the client's own text, and may hold a token.
        qCInfo(lcHub).noquote() << "refused" << (rule ? rule->path : "an unknown route") << "to" << request.peer
                                << "with HTTP" << objection->status;
        return objection;
    }
    if (rule && rule->isOfPresent && sinceTick() >= presentLastsFor)
        return refusal(503, "its engine is not judging");
    if (isOpenToAll)
        return replyWith("text/plain", "ok\n");
    return std::nullopt;
}

std::optional<Doorman::Admitted> Doorman::identify(const HttpServer::Request& request) const {
    const RouteRule* rule = ruleFor(request);
    const std::optional<User> user = senderOf(request);
    if (!rule || !user || user->access < rule->needs)
        return std::nullopt;
    return Admitted{.route = rule->route, .user = *user};
}

} // namespace hw::hub
