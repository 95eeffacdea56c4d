#include "models/clients/http/connection_pool.h"

#include "models/core/per_thread.h"
#include "models/text/address.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>

#include <algorithm>
#include <atomic>
#include <map>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace hw {
namespace {

/// Qt opens this many connections to a server, and would queue further requests against their deadlines.
constexpr int connectionsPerServer = 6;
constexpr std::chrono::seconds keptOpenFor = 120s;

/// Half of the spare descriptors are for requests in flight, and half for connections that are kept open.
long halfOfSpareDescriptors() {
    constexpr long plenty = 65536;
    constexpr long forEverythingElse = 200;
    long limit = plenty;
#ifdef Q_OS_UNIX
    if (const long allowed = sysconf(_SC_OPEN_MAX); allowed > 0)
        limit = std::min(allowed, plenty);
#endif
    return std::max<long>(connectionsPerServer, (limit - forEverythingElse) / 2);
}

/// Either kind of proxy looks the server's name up itself, since a bastion often knows names that we do not.
QNetworkProxy proxyAt(const QUrl& url) {
    if (url.isEmpty())
        return QNetworkProxy::NoProxy;
    return {url.scheme() == "http" ? QNetworkProxy::HttpProxy : QNetworkProxy::Socks5Proxy, url.host(),
            static_cast<quint16>(url.port()), url.userName(), url.password()};
}

std::atomic<long> requestsInFlight = 0;
std::atomic<long> descriptorsKeptOpen = 0;
std::atomic<long> managersInProcess = 0;

} // namespace

/// One manager's way to one server.
class ConnectionPool::Route {
public:
    explicit Route(std::optional<QSslConfiguration> settings)
        : tls(std::move(settings)),
          keptOpen(descriptorsKeptOpen + connectionsPerServer <= halfOfSpareDescriptors()) {
        descriptorsKeptOpen += keptOpen ? connectionsPerServer : 0;
    }
    ~Route() { descriptorsKeptOpen -= keptOpen ? connectionsPerServer : 0; }
    Q_DISABLE_COPY_MOVE(Route)

    const std::optional<QSslConfiguration> tls;
    const bool keptOpen;
    int inFlight = 0;
    /// By when Qt has surely closed its connections, if no request follows.
    QDeadlineTimer closed;
};

struct ConnectionPool::Manager {
    explicit Manager(std::optional<QUrl> through) : proxy(std::move(through)) {
        if (proxy)
            network.setProxy(proxyAt(*proxy));
        ++managersInProcess;
    }
    ~Manager() { --managersInProcess; }
    Q_DISABLE_COPY_MOVE(Manager)

    const std::optional<QUrl> proxy;
    QNetworkAccessManager network;
    /// By origin.
    std::map<QString, Route> routes;
};

ConnectionPool::Turn::Turn(Manager& manager, Route& route) : m_manager(manager), m_route(route) {
    ++m_route.inFlight;
    ++requestsInFlight;
}

ConnectionPool::Turn::~Turn() {
    --m_route.inFlight;
    --requestsInFlight;
    m_route.closed.setRemainingTime(keptOpenFor + 30s);
}

QNetworkReply* ConnectionPool::Turn::send(QNetworkRequest outgoing, const HttpRequest& request) {
    outgoing.setAttribute(QNetworkRequest::ConnectionCacheExpiryTimeoutSecondsAttribute,
                          m_route.keptOpen ? static_cast<int>(keptOpenFor.count()) : 0);
    if (request.contentType.isEmpty())
        return m_manager.network.get(outgoing);
    return m_manager.network.post(outgoing, request.body);
}

ConnectionPool::ConnectionPool() = default;

ConnectionPool::~ConnectionPool() = default;

std::shared_ptr<ConnectionPool> ConnectionPool::ofThisThread() {
    static const PerThread<std::weak_ptr<ConnectionPool>> pools;
    std::weak_ptr<ConnectionPool>& current = pools.here();
    std::shared_ptr<ConnectionPool> pool = current.lock();
    if (!pool) {
        pool = std::make_shared<ConnectionPool>();
        current = pool;
    }
    return pool;
}

void ConnectionPool::dropIdleRoutes() {
    if (!m_nextSweep.hasExpired())
        return;
    m_nextSweep.setRemainingTime(10s);
    for (const auto& manager : m_managers) {
        std::erase_if(manager->routes, [](const auto& each) {
            return each.second.inFlight == 0 && each.second.closed.hasExpired();
        });
    }
    std::erase_if(m_managers, [](const auto& manager) { return manager->routes.empty(); });
}

std::unique_ptr<ConnectionPool::Turn> ConnectionPool::takeTurn(const HttpRequest& request) {
    // A second manager keeps requests that hang from holding up other sources behind the same proxy.
    constexpr int mostManagersForOneServer = 2;
    // A manager's thread asks the system about all of its sockets each time that one has news.
    constexpr size_t manyRoutes = 60;
    constexpr long mostManagersForManyRoutes = 14;
    if (requestsInFlight >= halfOfSpareDescriptors())
        return nullptr;
    dropIdleRoutes();

    const QString origin = originOf(request.url);
    const auto tls = request.url.scheme() == "https" ? request.tls : std::nullopt;
    int busyRoutes = 0;
    Manager* unused = nullptr;
    for (const auto& manager : m_managers) {
        if (manager->proxy != request.route.proxy)
            continue;
        const auto route = manager->routes.find(origin);
        if (route == manager->routes.end()) {
            if (!unused || manager->routes.size() < unused->routes.size())
                unused = manager.get();
        } else if (route->second.tls == tls) {
            if (route->second.inFlight < connectionsPerServer)
                return std::make_unique<Turn>(*manager, route->second);
            ++busyRoutes;
        }
    }
    if (busyRoutes >= mostManagersForOneServer)
        return nullptr;
    if (!unused || (unused->routes.size() >= manyRoutes && managersInProcess < mostManagersForManyRoutes))
        unused = m_managers.emplace_back(std::make_unique<Manager>(request.route.proxy)).get();
    return std::make_unique<Turn>(*unused, unused->routes.try_emplace(origin, tls).first->second);
}

} // namespace hw
