#include "models/systems/cockroach/cluster_keys.h"

#include "models/source/connection_keys.h"
#include "models/source/prometheus_keys.h"
#include "models/source/sql_keys.h"
#include "models/systems/cockroach/key_names.h"
#include "models/text/address.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw::cockroach {
namespace {

bool isPlainName(const QString& text) {
    static const QRegularExpression name(R"(\A[A-Za-z0-9][A-Za-z0-9.-]*\z)");
    return text.contains(name);
}

Result<void> readConsole(const WatchContext& context, Settings& settings) {
    const QJsonObject& keys = context.source.keys;
    const bool hasOtherWay = settings.prometheus || keys.contains(key::sqlUrl) || keys.contains(key::metricsExport);
    if (hasOtherWay && !keys.contains(key::url))
        return keys.contains(key::nodes) && !settings.prometheus ? invalid("nodes goes with url") : Result<void>();
    if (parseAnyAddress(keys[key::url].toString()).map([](const Address& each) { return isPostgres(each.url); }) ==
        true)
        return invalid("url is the DB Console's address: a postgres:// address goes in sql_url");
    const Result<Connection> console = readConnection(keys, key::url, context.source, context.secrets);
    if (!console)
        return fail(console.error());
    settings.console = *console;
    if (!settings.cluster.isEmpty())
        settings.console.route.headers.emplaceBack("X-Cockroach-Tenant",
                                                   [name = settings.cluster] { return Result<QString>(name); });
    return {};
}

Result<void> readNodes(const WatchContext& context, Settings& settings) {
    const QJsonValue nodes = context.source.keys[key::nodes];
    if (!nodes.isArray() && !nodes.isUndefined())
        return invalid("nodes must be a list of addresses, […]");
    for (const auto& node : nodes.toArray()) {
        const auto address = parseAddress(node.toString());
        if (!address)
            return invalid("nodes: " + address.error().message);
        settings.nodes << address->url;
    }
    return {};
}

Result<void> readSqlPort(const WatchContext& context, Settings& settings) {
    if (!context.source.keys.contains(key::sqlUrl))
        return {};
    Result<SqlConnection> port = readSqlConnection(context.source, key::sqlUrl, context.secrets);
    if (!port)
        return fail(port.error());
    port->product = "CockroachDB";
    if (parseAnyAddress(context.source.keys[key::sqlUrl].toString())->url.path().isEmpty())
        port->parameters["dbname"] = "defaultdb";
    if (!settings.cluster.isEmpty())
        port->parameters["options"] = "-ccluster=" + settings.cluster;
    // With many feeds, the list of jobs takes long.
    if (!settings.timeoutIsExplicit)
        port->deadline = 30s;
    settings.sqlPort = *port;
    return {};
}

Result<void> readExports(const WatchContext& context, Settings& settings) {
    static const QRegularExpression region("/[^/]+/scrape$");
    if (!context.source.keys.contains(key::metricsExport))
        return {};
    if (settings.prometheus)
        return invalid("give either prometheus or metrics_export");
    QJsonObject block = context.source.keys[key::metricsExport].toObject();
    block[key::auth] = "bearer";
    const Result<Connection> first = readConnection(block, key::url, context.source, context.secrets);
    if (!first)
        return invalid("metrics_export: " + first.error().message);
    settings.exports << *first;
    for (const QString& name : block.value(key::regions).toVariant().toStringList()) {
        if (!isPlainName(name) || !first->url.path().contains(region))
            return invalid("metrics_export: regions must be a list of names, and url must end in /REGION/scrape");
        Connection other = *first;
        other.url.setPath(other.url.path().replace(region, '/' + name + "/scrape"));
        if (std::ranges::find(settings.exports, other.url, &Connection::url) == settings.exports.end())
            settings.exports << other;
    }
    return {};
}

} // namespace

Result<Settings> readSettings(const WatchContext& context) {
    const QJsonObject& keys = context.source.keys;
    const auto prometheus = readPrometheus(context);
    if (!prometheus)
        return fail(prometheus.error());
    Settings settings{.timeoutIsExplicit = keys.contains(key::timeout),
                      .cluster = keys[key::cluster].toString().trimmed(),
                      .prometheus = *prometheus};
    if (keys.contains(key::cluster) && !isPlainName(settings.cluster))
        return invalid(R"(cluster must be the name of a virtual cluster, such as "main")");
    for (const auto read : {readConsole, readNodes, readSqlPort, readExports}) {
        if (const Result<void> done = read(context, settings); !done)
            return fail(done.error());
    }
    if (keys.contains(key::commitLatencyTarget)) {
        const std::optional<Duration> target = parseDuration(keys[key::commitLatencyTarget].toString());
        if (!target)
            return invalid("commit_latency_target must be a duration with its unit, such as \"30s\"");
        settings.latencyTarget = *target;
    }
    return settings;
}

QList<Field> keyTable() {
    using enum Field::Kind;
    const QList<Field> addresses{
        {.key = key::url, .label = "Address", .kind = Url, .hint = "https://crdb.example.com:8080"},
        {.key = key::sqlUrl,
         .label = "Or the SQL port",
         .kind = Url,
         .hint = "postgres://crdb.example.com:26257/shop"},
    };
    const QList<Field> own = advanced({
        {.key = key::cluster, .label = "Virtual cluster", .kind = Address, .hint = "Such as main"},
        {.key = key::commitLatencyTarget, .label = "p99 latency target", .hint = "10m"},
        listField({.key = key::nodes, .label = "Nodes", .hint = "Found by themselves, or each one's address"}),
    });
    const QList<Field> cloud = advanced({
        {.key = key::url,
         .label = "Cloud's metrics export",
         .kind = Url,
         .hint = "https://…/metricexport/prometheus/REGION/scrape",
         .identity = Field::Identity::Route},
        listField({.key = key::regions, .label = "Its other regions", .hint = "us-west2, europe-west1"}),
        {.key = key::password, .label = "Its API key", .kind = Password, .addressKeys = {key::url}},
        {.key = key::tokenEnv, .label = "Its key's variable"},
        {.key = key::tokenFile, .label = "Its key's file", .kind = File},
    });
    return addresses + httpLoginFields({key::url, key::sqlUrl}) + own + within(key::metricsExport, cloud) +
           prometheusFields();
}

} // namespace hw::cockroach
