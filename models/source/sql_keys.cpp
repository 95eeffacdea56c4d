#include "models/source/sql_keys.h"

#include "models/source/connection_keys.h"
#include "models/source/route_keys.h"
#include "models/text/address.h"
#include "models/text/redaction.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace hw {
namespace {

/// libpq has parameters that name other servers, or files to read settings from, so only these pass.
Result<QMap<QString, QString>> parametersIn(const QUrl& url, const SourceConfig& source) {
    static const QStringList files{"sslrootcert", "sslcert", "sslkey", "sslcrl"};
    static const QStringList others{"sslmode", "channel_binding", "ssl_min_protocol_version"};
    constexpr int usualPort = 5432;
    QMap<QString, QString> parameters{{"host", url.host()},
                                      {"port", QString::number(url.port(usualPort))},
                                      {"dbname", url.path().size() > 1 ? url.path().mid(1) : "postgres"}};
    for (const auto& [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        // CockroachDB Cloud's older addresses name the cluster so.
        static const QRegularExpression cluster(R"(\A(--|-c ?)cluster=[\w.-]+\z)");
        const bool namesCluster = name == "options" && value.contains(cluster);
        if (!files.contains(name) && !others.contains(name) && !namesCluster)
            return invalid(QString("the parameter \"%1\" is not allowed. Those that are: %2")
                               .arg(excerpt(name, 40), (others + files).join(", ")));
        parameters.insert(name, files.contains(name) && value != "system" ? source.path(value) : value);
    }
    static const QStringList modes{"disable", "allow", "prefer", "require", "verify-ca", "verify-full"};
    if (!modes.contains(parameters.value("sslmode", "prefer")))
        return invalid("sslmode must be one of " + modes.join(", "));
    return parameters;
}

} // namespace

Result<SqlConnection> readSqlConnection(const SourceConfig& source, const QString& urlKey,
                                        const std::shared_ptr<Secrets>& secrets) {
    const QJsonObject& keys = source.keys;
    const auto address = parseAnyAddress(keys[urlKey].toString());
    if (!address || !isPostgres(address->url))
        return invalid(urlKey + " must be an address like postgres://host:5432/database");
    const auto parameters = parametersIn(address->url, source);
    if (!parameters)
        return invalid(urlKey + ": " + parameters.error().message);
    const auto limits = readLimits(source);
    if (!limits)
        return fail(limits.error());

    SqlConnection connection{.parameters = *parameters, .deadline = limits->deadline};
    const QString username = keys[key::username].toString(address->username);
    if (username.isEmpty())
        return invalid("username is missing: give the role to log in as");
    connection.parameters["user"] = username;
    for (const auto& [fileKey, parameter] :
         {std::pair(key::caFile, "sslrootcert"), std::pair(key::certFile, "sslcert"),
          std::pair(key::keyFile, "sslkey")}) {
        if (const QString path = source.path(keys[fileKey]); !path.isEmpty())
            connection.parameters[parameter] = path;
    }
    if (connection.parameters.contains("sslrootcert") && !connection.parameters.contains("sslmode"))
        connection.parameters["sslmode"] = "verify-full";

    const Secret secret = readSecret(keys, keychainAccount(source.id(), keys, urlKey), source, secrets);
    if (!keys[key::passwordEnv].toString().isEmpty() || !keys[key::passwordFile].toString().isEmpty()) {
        connection.password = secret;
    } else if (!address->password.isEmpty()) {
        rememberOwnSecret(address->password);
        connection.password = [password = address->password] { return password; };
    } else {
        // A role may need no password, and it is for the server to say whether this one does.
        connection.password = [secret]() -> Result<QString> {
            const Result<QString> saved = secret();
            return saved || saved.error().kind == Failure::Kind::Waiting ? saved : QString();
        };
    }
    return connection;
}

QList<Field> sqlLoginFields(const QString& urlKey) {
    const QStringList onlyForHttp =
        QStringList{key::auth, key::tokenEnv, key::tokenFile, key::maxReplyMb} + keysInFile(routeFields());
    QList<Field> fields = httpLoginFields({urlKey});
    fields.removeIf([&](const Field& field) { return onlyForHttp.contains(field.key); });
    for (Field& field : fields) {
        if (field.key == key::username)
            field.hint = "A role in pg_monitor";
        field.mayBeAbsent = field.kind == Field::Kind::Password;
    }
    return fields;
}

} // namespace hw
