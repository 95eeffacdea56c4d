#include "models/systems/cockroach/cockroach_system.h"

#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/source/prometheus_watcher.h"
#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/cockroach/cluster_tracker.h"
#include "models/systems/cockroach/key_names.h"
#include "models/systems/cockroach/rule_catalogue.h"
#include "models/text/address.h"
#include "models/text/wording.h"

namespace hw::cockroach {
namespace {

class ClusterWatcher : public prometheus::BackfillingWatcher<Poller, Tracker> {
public:
    using BackfillingWatcher::BackfillingWatcher;

    QCoro::Task<> leave(HttpClient* http) override { return poller().session().logOut(http); }
};

Result<QList<QUrl>> listedNodes(const QJsonValue& nodes) {
    if (!nodes.isArray() && !nodes.isUndefined())
        return invalid("nodes must be a list of addresses, […]");
    QList<QUrl> urls;
    for (const auto& node : nodes.toArray()) {
        const auto address = parseAddress(node.toString());
        if (!address)
            return invalid("nodes: " + address.error().message);
        urls << address->url;
    }
    return urls;
}

Result<std::unique_ptr<Watcher>> watchCluster(const WatchContext& context, HttpClient& http) {
    const QJsonObject& keys = context.source.keys;
    const auto prometheus = readPrometheus(context);
    if (!prometheus)
        return fail(prometheus.error());
    const auto connection = *prometheus && !keys.contains(key::url)
                                ? Connection()
                                : readConnection(keys, key::url, context.source, context.secrets);
    const auto nodes = listedNodes(keys[key::nodes]);
    if (!connection || !nodes)
        return fail(connection ? nodes.error() : connection.error());
    const auto latencyTarget =
        keys.contains(key::commitLatencyTarget) ? parseDuration(keys[key::commitLatencyTarget].toString()) : 10min;
    if (!latencyTarget)
        return invalid("commit_latency_target must be a duration with its unit, such as \"30s\"");

    auto poller = std::make_unique<Poller>(http, *connection, *nodes, *prometheus, *context.clock);
    poller->session().setTimeoutIsExplicit(keys.contains(key::timeout));
    return std::make_unique<ClusterWatcher>(std::move(poller), Tracker(context.source.rules, *latencyTarget),
                                            *context.clock);
}

QList<Field> keyTable() {
    QList<Field> fields;
    fields << Field{
        .key = key::url, .label = "Address", .kind = Field::Kind::Url, .hint = "https://crdb.example.com:8080"};
    fields << httpLoginFields({key::url});
    fields << Field{
        .key = key::commitLatencyTarget, .label = "p99 latency target", .hint = "10m", .advanced = true};
    fields << Field{.key = key::nodes};
    fields << prometheusFields();
    return fields;
}

} // namespace

System system() {
    System system{
        .type = "cockroachdb", .title = "CockroachDB", .pipelineKind = "changefeed", .watch = watchCluster};
    system.sourceInWords = "a CockroachDB cluster";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Changefeed>, readRecord<Cluster>, readFindingOf<rule::catalogue>};
    system.writes = Endpoint::Kind::Topic;
    system.makeModels = [] { return std::make_unique<ChangefeedTable>(); };
    return system;
}

} // namespace hw::cockroach
