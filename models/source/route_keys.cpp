#include "models/source/route_keys.h"

#include "models/source/connection_keys.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

#include <QRegularExpression>

namespace hw {
namespace {

Result<QUrl> parseProxy(const QString& typed) {
    static const QHash<QString, QString> schemes{{"http", "http"}, {"socks5", "socks5"}, {"socks5h", "socks5"}};
    if (typed.trimmed().toLower() == "none")
        return QUrl();
    const QString scheme = schemes.value(typed.section("://", 0, 0).trimmed().toLower());
    const Result<Address> address = parseAddress(typed.section("://", 1));
    if (scheme.isEmpty() || !address || address->url.port() <= 0)
        return invalid(R"(must be like socks5://127.0.0.1:1080 or http://proxy.example.com:3128, or "none")");
    QUrl url = address->url.adjusted(QUrl::RemovePath);
    url.setScheme(scheme);
    if (!address->username.isEmpty()) {
        url.setUserName(address->username);
        url.setPassword(address->password);
        rememberOwnSecret(address->password);
    }
    return url;
}

Result<std::optional<QUrl>> proxyIn(const QJsonObject& block) {
    if (const QString variable = block[key::proxyEnv].toString(); !variable.isEmpty()) {
        const Result<QUrl> url = secretInEnvironment(variable)().and_then(parseProxy);
        if (!url)
            return invalid("proxy_env: " + url.error().message);
        return *url;
    }
    if (!block.contains(key::proxy))
        return std::nullopt;
    const Result<QUrl> url = parseProxy(block[key::proxy].toString());
    if (!url)
        return invalid("proxy " + url.error().message);
    if (!url->password().isEmpty())
        return invalid(
            "proxy cannot hold a login. Put the whole address in a variable, and name that in proxy_env");
    return *url;
}

Secret headerValue(const QString& listKey, const QJsonValue& written, const SourceConfig& source) {
    if (listKey == key::headers)
        return [text = textOf(written)] { return Result<QString>(text); };
    const Secret secret =
        listKey == key::headersEnv ? secretInEnvironment(written.toString()) : secretInFile(source.path(written));
    return [secret] {
        const Result<QString> value = secret();
        if (value) {
            rememberOwnSecret(*value);
            // As in "Bearer TOKEN".
            rememberOwnSecret(value->section(' ', -1));
        }
        return value;
    };
}

} // namespace

Result<HttpRoute> readRoute(const QJsonObject& block, const SourceConfig& source) {
    static const QRegularExpression headerName(R"(\A[A-Za-z0-9_-]+\z)");
    static const QStringList ours{"accept-encoding", "connection", "content-length", "content-type",
                                  "transfer-encoding"};
    const bool hasOwnProxy = block.contains(key::proxy) || block.contains(key::proxyEnv);
    const Result<std::optional<QUrl>> proxy = proxyIn(hasOwnProxy ? block : source.keys);
    if (!proxy)
        return fail(proxy.error());

    HttpRoute route{.proxy = *proxy};
    for (const QString listKey : {key::headers, key::headersEnv, key::headersFile}) {
        if (block.contains(listKey) && !block[listKey].isObject())
            return invalid(listKey + R"( must give each header by its name, as in {"X-Auth-Token": "…"})");
        const QJsonObject headers = block[listKey].toObject();
        for (const QString& name : headers.keys()) {
            if (!name.contains(headerName) || ours.contains(name.toLower()))
                return invalid(QString(R"(%1: "%2" is no header that can be set)").arg(listKey, excerpt(name, 40)));
            if (textOf(headers[name]).isEmpty())
                return invalid(QString("%1: %2 has no value").arg(listKey, name));
            route.headers.emplaceBack(name.toLatin1(), headerValue(listKey, headers[name], source));
        }
    }
    return route;
}

QList<Field> routeFields() {
    return advanced(
        {{.key = key::proxy, .label = "Proxy", .hint = "socks5://127.0.0.1:1080, http://proxy:3128 or none"},
         {.key = key::proxyEnv, .label = "Proxy variable", .hint = "For a proxy's address with a password in it"},
         pairsField({.key = key::headers, .label = "Headers", .hint = "X-Team=data"}),
         pairsField({.key = key::headersEnv, .label = "Header variables", .hint = "X-Auth-Token=SSO_TOKEN"}),
         pairsField({.key = key::headersFile, .label = "Header files", .hint = "X-Auth-Token=~/.sso/token"})});
}

} // namespace hw
