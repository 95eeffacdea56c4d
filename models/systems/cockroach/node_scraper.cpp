#include "models/systems/cockroach/node_scraper.h"

#include "models/clients/http/lanes.h"
#include "models/clients/prometheus/metric_sieve.h"
#include "models/text/address.h"
#include "models/text/json.h"

namespace hw::cockroach {

namespace {

void noteUndiscovered(const Failure& failure, bool usesToken, Scrapes& scrapes) {
    const QString hides = "Metrics cover one node only, so lagging ranges and slow commits on the others cannot be "
                          "seen. List the nodes' addresses under \"nodes\"";
    if (failure.kind == Failure::Kind::Refused && usesToken)
        scrapes.blindSpot = hides + ", or log in with a password: /api/v2/ takes no token.";
    else if (failure.kind == Failure::Kind::Forbidden)
        scrapes.blindSpot = hides + ", or grant the user VIEWCLUSTERMETADATA.";
    else if (failure.kind == Failure::Kind::Invalid)
        scrapes.blindSpot = hides + ", since " + failure.message + '.';
    else
        scrapes.problems << "metrics cover one node only, since the others cannot be found: list them under "
                            "\"nodes\" (" +
                                failure.message + ')';
}

} // namespace

QStringList Scrapes::failures() const {
    QStringList all = problems;
    for (auto node = missing.begin(); node != missing.end(); ++node)
        all << "no metrics from " + node.key() + ": " + node.value();
    return all;
}

QCoro::Task<Result<QStringList>> NodeScraper::discover() {
    constexpr int decommissioned = 5;
    constexpr int mostPages = 100;
    QStringList ids;
    qint64 offset = 0;
    for (int page = 0; page < mostPages; ++page) {
        const QString path =
            offset == 0 ? QString("/api/v2/nodes/") : QString("/api/v2/nodes/?offset=%1").arg(offset);
        const auto reply = co_await m_session.v2().get(path);
        if (reply && reply->status == 501)
            co_return invalid("a virtual cluster does not list the nodes");
        const auto json = jsonOf(reply);
        if (!json || !(*json)["nodes"].isArray())
            co_return fail(json ? reply->unexpected("a list of nodes") : json.error());
        for (const auto& entry : (*json)["nodes"].toArray()) {
            const QJsonValue liveness = member(entry.toObject(), "liveness_status");
            const auto id = integerOf(member(entry.toObject(), "node_id"));
            if (id && integerOf(liveness) != decommissioned && !liveness.toString().endsWith("DECOMMISSIONED"))
                ids << QString::number(*id);
        }
        const qint64 next = integerOf((*json)["next"]).value_or(0);
        if (next <= std::exchange(offset, next))
            break;
    }
    ids.removeDuplicates();
    if (ids.isEmpty())
        co_return badReply("the cluster lists no nodes");
    co_return ids;
}

QCoro::Task<> NodeScraper::scrape(QUrl url, QString expectedId, Scrapes* into) {
    HttpRequest request = m_session.request({});
    request.url =
        below(url, expectedId.isEmpty() ? QString("/_status/vars") : "/_status/vars?remote_node_id=" + expectedId);
    request.sift = metricSieve(Scrape::prefixes());
    // Metrics need no login, so they still come when the password is wrong; but a proxy may want one.
    auto reply = co_await m_http.send(request);
    if (reply && (reply->status == 401 || reply->status == 403) &&
        originOf(url) == originOf(m_session.connection().url))
        reply = co_await m_session.send(request);

    const QString who = expectedId.isEmpty() ? serverOf(url) : "node " + expectedId;
    if (!reply || !reply->ok()) {
        into->missing.insert(who, reply ? reply->failure().message : reply.error().message);
        co_return;
    }
    auto scraped = Scrape::parse(reply->body, m_clock.now(), m_cluster);

    if (!scraped) {
        into->missing.insert(who, "it " + scraped.error().message);
        co_return;
    }
    // A load balancer or an old server may ignore which node was asked for.
    if (!expectedId.isEmpty() && !scraped->nodeId.isEmpty() && scraped->nodeId != expectedId) {
        into->problems << QString("node %1 answered for %2: list the nodes' own addresses under \"nodes\"")
                              .arg(scraped->nodeId, who);
        co_return;
    }
    if (scraped->nodeId.isEmpty())
        scraped->nodeId = expectedId.isEmpty() ? who : expectedId;
    if (into->nodes.contains(scraped->nodeId))
        into->problems << QString("two of the listed addresses lead to node %1").arg(scraped->nodeId);
    into->nodes.insert(scraped->nodeId, *scraped);
}

QCoro::Task<Scrapes> NodeScraper::read() {
    constexpr int lanesToOneServer = 4;
    constexpr int lanesToManyServers = 16;
    Scrapes scrapes;
    if (!m_listed.isEmpty()) {
        const std::function<QCoro::Task<>(qsizetype)> each = [&](qsizetype at) {
            return scrape(m_listed[at], {}, &scrapes);
        };
        co_await forEachInLanes(m_listed.size(), lanesToManyServers, each);
        co_return scrapes;
    }

    if (!m_discovered || std::chrono::abs(m_clock.now() - *m_discovered) >= 1min) {
        if (const auto ids = co_await discover()) {
            m_nodeIds = *ids;
            m_discovered = m_clock.now();
        } else if (m_nodeIds.isEmpty()) {
            co_await scrape(m_session.connection().url, QString(), &scrapes);
            if (!scrapes.nodes.isEmpty())
                noteUndiscovered(ids.error(), m_session.usesToken(), scrapes);
            co_return scrapes;
        }
    }
    const std::function<QCoro::Task<>(qsizetype)> each = [&](qsizetype at) {
        return scrape(m_session.connection().url, m_nodeIds[at], &scrapes);
    };
    co_await forEachInLanes(m_nodeIds.size(), lanesToOneServer, each);
    co_return scrapes;
}

} // namespace hw::cockroach
