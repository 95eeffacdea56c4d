#include "models/source/prometheus_keys.h"

#include "models/source/connection_keys.h"
#include "models/source/route_keys.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw {
namespace {

Result<QHash<QByteArray, QByteArray>> tenantHeader(const QJsonObject& block) {
    static const QRegularExpression name(R"(\A[A-Za-z0-9_-]+\z)");
    static const QRegularExpression printable(R"(\A[ -~]+\z)");
    if (!block.contains(key::tenant))
        return {};
    const QString header =
        block.contains(key::tenantHeader) ? block[key::tenantHeader].toString() : "X-Scope-OrgID";
    const QString tenant = textOf(block[key::tenant]);
    if (!header.contains(name))
        return invalid("tenant_header must be the name of an HTTP header, such as \"THANOS-TENANT\"");
    if (!tenant.contains(printable))
        return invalid("tenant must be a name in plain ASCII");
    return QHash<QByteArray, QByteArray>{{header.toLatin1(), tenant.toLatin1()}};
}

Result<prometheus::Settings> settingsIn(const QJsonObject& block, const WatchContext& context) {
    static const QRegularExpression pastedPage("/(api/v1(/query(_range)?)?|graph|query)$");
    auto connection = readConnection(block, key::url, context.source, context.secrets);
    if (!connection)
        return fail(connection.error());
    connection->url.setPath(connection->url.path(QUrl::FullyEncoded).remove(pastedPage), QUrl::TolerantMode);

    if (block.contains(key::selector) && !block[key::selector].isString())
        return invalid(R"(selector must be a string, such as "{cluster=\"prod\"}")");
    const auto matchers = prometheus::parseSelector(block[key::selector].toString());
    if (!matchers)
        return invalid("selector " + matchers.error().message);
    const auto headers = tenantHeader(block);
    if (!headers)
        return fail(headers.error());
    const auto backfill = block.contains(key::backfill) ? parseDuration(block[key::backfill].toString()) : 1h;
    if (!backfill || *backfill > 24h)
        return invalid("backfill must be a duration of up to a day, such as \"1h\", or \"0s\" for none");
    // A one-off check keeps no history.
    return prometheus::Settings{*connection, *matchers, *headers, context.source.rules.oneOff ? 0ms : *backfill};
}

} // namespace

Result<std::optional<prometheus::Settings>> readPrometheus(const WatchContext& context) {
    const QJsonValue block = context.source.keys[key::prometheus];
    if (block.isUndefined() || block.isNull())
        return std::nullopt;
    if (!block.isObject())
        return invalid(R"(prometheus must be an object, {"url": …, "selector": …})");
    const auto settings = settingsIn(block.toObject(), context);
    if (!settings)
        return invalid("prometheus: " + settings.error().message);
    return *settings;
}

QList<Field> prometheusFields() {
    using enum Field::Kind;
    const QList<Field> fields{
        {.key = key::url,
         .label = "Prometheus",
         .kind = Url,
         .hint = "Or Thanos or Mimir, to take the metrics from there",
         .identity = Field::Identity::Route},
        {.key = key::selector,
         .label = "Its selector",
         .kind = Address,
         .hint = R"({cluster="prod"})",
         .identity = Field::Identity::Route},
        {.key = key::tenant,
         .label = "Its tenant",
         .kind = Address,
         .hint = "Sent as X-Scope-OrgID",
         .identity = Field::Identity::Route},
        {.key = key::username, .label = "Its user name", .hint = "Leave empty for a token, or for no login"},
        {.key = key::password, .label = "Its password", .kind = Password, .addressKeys = {key::url}},
        {.key = key::auth, .label = "Send that as", .kind = Choice, .choices = {"password", "bearer"}},
        {.key = key::caFile, .label = "Its CA certificate", .kind = File, .hint = "For a private authority"},
        {.key = key::certFile, .label = "Its client certificate", .kind = File},
        {.key = key::keyFile, .label = "Its client key", .kind = File},
        {.key = key::tenantHeader, .label = "Its tenant header", .hint = "X-Scope-OrgID"},
        {.key = key::backfill, .label = "Fill charts back by", .hint = "1h"},
    };
    return within(key::prometheus, advanced(fields) + advanced(secretOriginFields() + routeFields(), "Its"));
}

} // namespace hw
