#pragma once

#include "models/hub/http_server.h"
#include "models/hub/routes.h"

#include <QElapsedTimer>
#include <QMutex>

#include <map>

namespace hw::hub {

/// Decides from its header alone whether a request gets in. One that does not costs the hub no more than this. Any
/// thread may use it.
class Doorman {
public:
    /// For each name: all of its requests, and of those the ones that change something.
    static constexpr Allowance::Rate requestRate{.eachSecond = 200, .atOnce = 400};
    static constexpr Allowance::Rate actionRate{.eachSecond = 5, .atOnce = 50};

    struct Admitted {
        Route route = Route::Alive;
        User user;
    };

    void setUsers(const Users& users);
    void noteTick();
    /// Very long until the engine has ticked.
    Duration sinceTick() const;

    /// The refusal, or the answer to /healthz. Nothing if the request may go on.
    std::optional<HttpServer::Reply> screen(const HttpServer::Request& request);
    /// Who sent a request that has passed `screen`, unless the token has been revoked since.
    std::optional<Admitted> identify(const HttpServer::Request& request) const;

private:
    struct Allowances {
        Allowance requests{requestRate};
        Allowance actions{actionRate};
    };

    std::optional<User> senderOf(const HttpServer::Request& request) const;
    std::optional<HttpServer::Reply> objectionTo(const HttpServer::Request& request, const RouteRule* rule);
    bool allows(const User& user, Allowance Allowances::* kind);

    mutable QMutex m_mutex;
    Users m_users;
    QElapsedTimer m_lastTick;
    std::map<QString, Allowances> m_allowances;
};

} // namespace hw::hub
