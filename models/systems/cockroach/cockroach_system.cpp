#include "models/systems/cockroach/cockroach_system.h"

#include "models/source/prometheus_watcher.h"
#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/cockroach/cluster_tracker.h"
#include "models/systems/cockroach/key_names.h"
#include "models/systems/cockroach/rule_catalogue.h"
#include "models/text/address.h"

#include <QRegularExpression>

namespace hw::cockroach {
namespace {

class ClusterWatcher : public prometheus::BackfillingWatcher<Poller, Tracker> {
public:
    using BackfillingWatcher::BackfillingWatcher;

    QCoro::Task<> leave(HttpClient* http) override { return poller().session().logOut(http); }
};

std::optional<Recognition> recogniseCluster(const Glimpse& seen) {
    constexpr int sqlPort = 26257;
    if (isPostgres(seen.url) && (seen.url.port() == sqlPort || seen.url.host().endsWith(".cockroachlabs.cloud")))
        return Recognition{
            .what = "CockroachDB's SQL port", .keys = {{key::sqlUrl, seen.url.toString()}}, .needsLogin = true};
    if (seen.status != 200 || !seen.page.startsWith('<') || !seen.page.contains("Cockroach"))
        return std::nullopt;
    // An insecure cluster has no logins, and a secure one no plain HTTP.
    return Recognition{.what = "CockroachDB",
                       .keys = {{key::url, seen.url.toString()}},
                       .needsLogin = seen.url.scheme() == "https"};
}

QString clusterVersionIn(const Exchange& exchange) {
    static const QRegularExpression version(R"re((?:^CockroachDB \w+ |"build_tag": ?")(v\d[\w.-]*))re");
    const QString found =
        version.match(exchange.software + QString::fromUtf8(exchange.reply.left(65536))).captured(1);
    return found.isEmpty() ? found : "CockroachDB " + found;
}

} // namespace

System system(const Connector& connect) {
    System system{.type = "cockroachdb", .title = "CockroachDB", .pipelineKind = "changefeed"};
    system.watch = [connect](const WatchContext& context, HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        const Result<Settings> settings = readSettings(context);
        if (!settings)
            return fail(settings.error());
        auto poller = std::make_unique<Poller>(
            http, *settings, settings->sqlPort ? connect(http, *settings->sqlPort) : nullptr, *context.clock);
        return std::make_unique<ClusterWatcher>(
            std::move(poller), Tracker(context.source.rules, settings->latencyTarget), *context.clock);
    };
    system.recognise = recogniseCluster;
    system.versionIn = clusterVersionIn;
    system.sourceInWords = "a CockroachDB cluster";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Changefeed>, readRecord<Cluster>, readRecord<LabelRanges>,
                            readFindingOf<rule::catalogue>};
    system.writes = Endpoint::Kind::Topic;
    system.makeModels = [] { return std::make_unique<ChangefeedTable>(); };
    return system;
}

} // namespace hw::cockroach
