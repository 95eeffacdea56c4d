#include "models/systems/couchdb/reach.h"

#include "models/source/connection_keys.h"
#include "models/systems/couchdb/key_names.h"
#include "models/text/address.h"
#include "models/text/json.h"

namespace hw::couchdb {
namespace {

QString comparableOrigin(QUrl url) {
    if (url.host() == "localhost" || url.host() == "::1")
        url.setHost("127.0.0.1");
    return originOf(url);
}

Result<int> requestsPerSecond(const SourceConfig& source) {
    if (!source.keys.contains(key::requestsPerSecond))
        return RequestBudget::defaultPerSecond;
    const qint64 rate = integerOf(source.keys[key::requestsPerSecond]).value_or(0);
    if (rate < 1 || rate > 10'000)
        return invalid("requests_per_second must be a whole number from 1 to 10000");
    return static_cast<int>(rate);
}

} // namespace

Result<Reach> Reach::fromConfig(const WatchContext& context, HttpClient& http,
                                const std::shared_ptr<Server::Shared>& shared) {
    Reach reach;
    const auto add = [&](const SourceConfig& source, const QJsonObject& block, const QUrl& match) -> Result<void> {
        const auto rate = requestsPerSecond(source);
        auto connection = readConnection(block, key::url, source, context.secrets);
        if (!connection || !rate)
            return fail(connection ? rate.error() : connection.error());
        // It may be a page of Fauxton's.
        connection->url.setPath(connection->url.path(QUrl::FullyEncoded).section("/_utils", 0, 0),
                                QUrl::TolerantMode);
        const QString name = match.isEmpty() ? source.name() : serverOf(match);
        reach.m_servers.push_back(
            {match.isEmpty() ? connection->url : match,
             std::make_unique<Server>(http, *connection, name, Server::Pace{shared, *rate, context.clock}),
             !match.isEmpty()});
        return {};
    };

    if (const auto own = add(context.source, context.source.keys, {}); !own)
        return fail(own.error());
    if (const QJsonValue endpoints = context.source.keys[key::endpoints];
        !endpoints.isArray() && !endpoints.isUndefined())
        return invalid("endpoints must be a list, […]");
    for (const auto& item : context.source.keys[key::endpoints].toArray()) {
        QJsonObject block = item.toObject();
        const auto match = parseAddress(block.value(key::match).toString());
        if (!match)
            return invalid("endpoints: each needs a match, the origin that jobs name: " + match.error().message);
        if (!block.contains(key::url))
            block[key::url] = block.value(key::match);
        if (const auto added = add(context.source, block, match->url); !added)
            return invalid("endpoints: " + added.error().message);
    }
    // A peer with bad settings says so itself; here it is just out of reach.
    for (const SourceConfig& peer : context.peers)
        std::ignore = add(peer, peer.keys, {});
    return reach;
}

Server* Reach::serverFor(QUrl base) const {
    const auto matching = [&](bool endpoints) -> Server* {
        for (const Entry& entry : m_servers) {
            if (entry.isEndpoint == endpoints && comparableOrigin(entry.match) == comparableOrigin(base) &&
                (endpoints || entry.match.path() == base.path()))
                return entry.server.get();
        }
        return nullptr;
    };
    if (Server* mapped = matching(true))
        return mapped;

    // A remote server's loopback is that server, not this workstation.
    const QUrl& home = own().connection().url;
    if (isLoopback(base) && !isLoopback(home)) {
        constexpr int usualPort = 5984;
        if (base.port() == usualPort || base.port() == home.port())
            return &own();
        base.setHost(home.host());
        if (Server* mapped = matching(true))
            return mapped;
    }
    return matching(false);
}

Database Reach::database(const QString& jobUrl) const {
    const QUrl url = QUrl(jobUrl).adjusted(QUrl::StripTrailingSlash);
    if (url.host().isEmpty())
        return {.label = jobUrl.isEmpty() ? "unknown" : jobUrl};
    const QString path = url.path(QUrl::FullyEncoded);
    QUrl base = url;
    base.setPath(path.section('/', 0, -2), QUrl::TolerantMode);

    Database database{serverFor(base), QUrl::fromPercentEncoding(path.section('/', -1).toUtf8())};
    database.serverName = database.server ? database.server->name() : serverOf(base);
    database.label = database.serverName + '/' + database.name;
    database.url = below(database.server ? database.server->connection().url : base, database.path())
                       .toString(QUrl::FullyEncoded);
    return database;
}

void Reach::tryAgainNow() const {
    for (const Entry& entry : m_servers)
        entry.server->tryAgainNow();
}

} // namespace hw::couchdb
