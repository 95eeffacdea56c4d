#include "models/systems/cockroach/prometheus_scrapes.h"

namespace hw::cockroach {

prometheus::Subject prometheusSubject() {
    return {.metrics = (chartedSeriesNames() << "sys_uptime").join('|'), .nameLabel = "node_id", .noun = "node"};
}

Scrapes scrapesOf(const prometheus::Round& round, const QString& cluster) {
    Scrapes scrapes{.problems = round.problems, .through = "Prometheus"};
    for (const prometheus::Member& node : round.members) {
        auto scrape = node.page.and_then([&](const prometheus::Page& page) {
            return Scrape::parse(page.text, page.time, cluster).map_error([](const Failure& failure) {
                return Failure{failure.kind, "it " + failure.message};
            });
        });
        if (!scrape) {
            scrapes.missing.insert("node " + node.name, scrape.error().message);
            continue;
        }
        scrape->nodeId = node.name;
        scrapes.nodes.insert(node.name, *scrape);
        const Instant time = scrape->time - round.skew;
        scrapes.asOf = std::min(time, scrapes.asOf.value_or(time));
        if (!node.earlier)
            continue;
        if (const auto earlier = Scrape::parse(node.earlier->text, node.earlier->time, cluster))
            scrapes.earlier.insert(node.name, *earlier);
    }
    return scrapes;
}

} // namespace hw::cockroach
