#include "models/systems/cockroach/cloud_export.h"

#include "models/clients/prometheus/metric_sieve.h"

namespace hw::cockroach {

CloudExport::CloudExport(HttpClient& http, const QList<Connection>& regions, const Clock& clock) : m_clock(clock) {
    for (const Connection& region : regions)
        m_regions.push_back(std::make_unique<Session>(http, region));
}

QCoro::Task<Scrapes> CloudExport::read() {
    if (m_last.asOf && std::chrono::abs(m_clock.now() - *m_last.asOf) < 30s)
        co_return Scrapes(m_last);
    Scrapes scrapes;
    scrapes.earlier = m_last.nodes;
    scrapes.asOf = m_clock.now();
    scrapes.through = "Cloud's export";
    for (const std::unique_ptr<Session>& region : m_regions) {
        HttpRequest request = region->request({});
        request.sift = metricSieve(Scrape::exportPrefixes());
        const Result<HttpReply> reply = co_await region->send(request);
        if (!reply || !reply->ok()) {
            scrapes.problems << "no metrics from Cloud's export: " +
                                    (reply ? reply->failure() : reply.error()).message;
            continue;
        }
        if (const auto nodes = Scrape::parseExport(reply->body, m_clock.now()))
            scrapes.nodes.insert(*nodes);
        else
            scrapes.problems << "Cloud's export " + nodes.error().message;
    }
    m_last = scrapes;
    co_return scrapes;
}

void CloudExport::retryRefusedPassword() {
    m_last.asOf.reset();
    for (const std::unique_ptr<Session>& region : m_regions)
        region->retryRefusedPassword();
}

} // namespace hw::cockroach
