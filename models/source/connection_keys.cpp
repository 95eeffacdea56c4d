#include "models/source/connection_keys.h"

#include "models/core/key_file.h"
#include "models/source/route_keys.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw {
namespace {

/// Has each value that `secret` gives masked from then on, unless it is the user's name as well.
Secret remembering(Secret secret, const QString& username) {
    return [secret = std::move(secret), username] {
        auto value = secret();
        if (value && *value != username)
            rememberOwnSecret(*value);
        return value;
    };
}

bool hasAny(const QJsonObject& block, std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return !block[key].toString().isEmpty(); });
}

} // namespace

Secret secretInEnvironment(const QString& variable) {
    return [variable]() -> Result<QString> {
        if (qEnvironmentVariableIsSet(qUtf8Printable(variable)))
            return qEnvironmentVariable(qUtf8Printable(variable));
        // Anything else may be the secret itself, typed in the wrong place.
        static const QRegularExpression usualName(R"(\A[A-Z_][A-Z0-9_]*\z)");
        if (!variable.contains(usualName))
            return invalid("the environment variable that should hold the secret is not set: give the variable's "
                           "name, and not the secret itself");
        return invalid(
            QString("the environment variable %1, which should hold the secret, is not set").arg(variable));
    };
}

Secret secretInFile(const QString& path) {
    return [path]() -> Result<QString> {
        constexpr qint64 largest = 65536;
        const auto bytes = readKeyFile(path);
        if (!bytes)
            return fail(bytes.error().kind,
                        QString("cannot read the secret from %1: %2").arg(path, bytes.error().message));
        auto text = decodeText(bytes->left(largest));
        if (!text)
            return invalid(path + ": " + text.error().message);
        if (text->endsWith('\n'))
            text->chop(text->endsWith("\r\n") ? 2 : 1);
        return text;
    };
}

Result<HttpLimits> readLimits(const SourceConfig& source) {
    HttpLimits limits;
    if (source.keys.contains(key::timeout)) {
        const auto timeout = parseDuration(source.keys[key::timeout].toString());
        if (!timeout || *timeout < 1ms || *timeout > 1h)
            return invalid("timeout must be a duration of up to an hour, such as \"10s\"");
        limits.deadline = *timeout;
    }
    if (source.keys.contains(key::maxReplyMb)) {
        const double megabytes = source.keys[key::maxReplyMb].toVariant().toDouble();
        if (qIsNaN(megabytes) || megabytes <= 0 || megabytes > 2000)
            return invalid("max_reply_mb must be a number above 0 and up to 2000");
        limits.replyBytes = static_cast<qint64>(megabytes * 1024 * 1024);
    }
    return limits;
}

Secret readSecret(const QJsonObject& block, const QString& account, const SourceConfig& source,
                  const std::shared_ptr<Secrets>& secrets) {
    const QString username = block[key::username].toString();
    for (const auto& [variableKey, fileKey] :
         {std::pair(key::passwordEnv, key::passwordFile), std::pair(key::tokenEnv, key::tokenFile)}) {
        if (const QString variable = block[variableKey].toString(); !variable.isEmpty())
            return remembering(secretInEnvironment(variable), username);
        if (const QString path = source.path(block[fileKey]); !path.isEmpty())
            return remembering(secretInFile(path), username);
    }
    return remembering([secrets, account] { return secrets->find(account); }, username);
}

Result<Connection> readConnection(const QJsonObject& block, const QString& urlKey, const SourceConfig& source,
                                  const std::shared_ptr<Secrets>& secrets) {
    if (block[urlKey].toString().trimmed().isEmpty())
        return invalid(QString("%1 is missing: give the server's address").arg(urlKey));
    const auto address = parseAddress(block[urlKey].toString());
    if (!address)
        return invalid(urlKey + ": " + address.error().message);
    const auto limits = readLimits(source);
    if (!limits)
        return fail(limits.error());

    const Result<HttpRoute> route = readRoute(block, source);
    if (!route)
        return fail(route.error());

    Connection connection{.url = address->url,
                          .username = block[key::username].toString(address->username),
                          .limits = *limits,
                          .route = *route};
    const QString auth = block[key::auth].toString("password").toLower();
    if (auth != "password" && auth != "bearer")
        return invalid("auth must be \"password\" or \"bearer\"");
    const bool bearer = auth == "bearer" || hasAny(block, {key::tokenEnv, key::tokenFile});
    const bool named = hasAny(block, {key::passwordEnv, key::passwordFile});
    if (bearer)
        connection.username.clear();
    else if (named && connection.username.isEmpty())
        return invalid("a password is given but no username");

    if (!bearer && !named && !address->password.isEmpty())
        connection.secret = remembering([password = address->password] { return password; }, connection.username);
    else if (bearer || !connection.username.isEmpty())
        connection.secret = readSecret(block, keychainAccount(source.id(), block, urlKey), source, secrets);

    if (hasAny(block, {key::caFile, key::certFile, key::keyFile})) {
        const auto tls = loadTls(source.path(block[key::caFile]), source.path(block[key::certFile]),
                                 source.path(block[key::keyFile]));
        if (!tls)
            return fail(tls.error());
        connection.tls = *tls;
    }
    return connection;
}

QStringList serversIn(const QJsonValue& list) {
    QStringList servers = list.toVariant().toStringList().join(',').split(',');
    for (QString& server : servers)
        server = server.section("://", -1).section('@', -1).section('/', 0, 0).trimmed().toLower();
    servers.removeAll(QString());
    return servers;
}

QList<Field> httpLoginFields(const QStringList& urlKeys) {
    using enum Field::Kind;
    const QList<Field> login{
        {.key = key::username, .label = "User name", .hint = "Leave empty if the server needs no login"},
        {.key = key::password, .label = "Password", .kind = Password, .addressKeys = urlKeys},
        {.key = key::auth,
         .label = "Send it as",
         .kind = Choice,
         .advanced = true,
         .choices = {"password", "bearer"}},
        {.key = key::caFile,
         .label = "CA certificate",
         .kind = File,
         .hint = "For a private authority",
         .advanced = true},
        {.key = key::certFile, .label = "Client certificate", .kind = File, .advanced = true},
        {.key = key::keyFile, .label = "Client key", .kind = File, .advanced = true},
        {.key = key::timeout, .label = "Request timeout", .hint = "10s", .advanced = true},
        {.key = key::maxReplyMb, .label = "Largest reply, in MB", .hint = "128", .advanced = true},
    };
    return login + secretOriginFields() + routeFields();
}

QList<Field> secretOriginFields() {
    using enum Field::Kind;
    return advanced({
        {.key = key::passwordEnv, .label = "Password variable", .hint = "In place of the keychain"},
        {.key = key::passwordFile, .label = "Password file", .kind = File, .hint = "In place of the keychain"},
        {.key = key::tokenEnv, .label = "Token variable"},
        {.key = key::tokenFile, .label = "Token file", .kind = File, .hint = "Read again at every poll"},
    });
}

QList<Field> entryFields(const QString& list, const QStringList& own) {
    QStringList keys = own + keysInFile(httpLoginFields({}));
    keys.removeAll(key::timeout);
    return inEachEntry(list, keys);
}

} // namespace hw
