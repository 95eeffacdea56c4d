#include "models/source/kafka_keys.h"

#include "models/source/connection_keys.h"
#include "models/text/json.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw {
namespace {

/// librdkafka has properties that run commands, load libraries, join groups or log secrets, so only these pass.
Result<QMap<QString, QString>> allowedProperties(const QJsonObject& given, const SourceConfig& source) {
    static const QStringList allowed{"security.protocol",
                                     "sasl.mechanism",
                                     "sasl.mechanisms",
                                     "sasl.username",
                                     "ssl.ca.location",
                                     "ssl.certificate.location",
                                     "ssl.key.location",
                                     "ssl.crl.location",
                                     "ssl.cipher.suites",
                                     "ssl.curves.list",
                                     "ssl.endpoint.identification.algorithm",
                                     "client.rack",
                                     "broker.address.family",
                                     "socket.timeout.ms",
                                     "socket.keepalive.enable",
                                     "socket.connection.setup.timeout.ms",
                                     "connections.max.idle.ms",
                                     "reconnect.backoff.ms",
                                     "reconnect.backoff.max.ms",
                                     "fetch.max.bytes",
                                     "max.partition.fetch.bytes",
                                     "receive.message.max.bytes",
                                     "isolation.level",
                                     "api.version.request",
                                     "broker.version.fallback"};
    QMap<QString, QString> properties;
    for (auto each = given.begin(); each != given.end(); ++each) {
        if (!allowed.contains(each.key()))
            return invalid(QString("kafka.properties: \"%1\" is not allowed%2")
                               .arg(each.key(), each.key().contains("password")
                                                    ? "; use kafka.password_env or kafka.password_file"
                                                    : "; the manual's Debezium page lists those that are"));
        properties.insert(each.key(), each.key().endsWith(".location") ? source.path(each.value())
                                                                       : each.value().toVariant().toString());
    }
    return properties;
}

/// A broker says only "invalid token", so the usual mistakes are named here.
Result<QString> checkedToken(const QString& written, const QString& origin) {
    static const QRegularExpression alone(R"(\A[\w.~+/=-]+\z)");
    QString token = written.trimmed();
    if (!token.contains(alone))
        return invalid(origin + " must hold a token, and nothing else");
    const QByteArray claims =
        QByteArray::fromBase64(token.section('.', 1, 1).toLatin1(), QByteArray::Base64UrlEncoding);
    const std::optional<qint64> ends = integerOf(parseJson(claims).value_or(QJsonValue())[u"exp"]);
    // The issuer's clock may differ a little from this one.
    if (ends && *ends > 0 && *ends < unixMs(Clock().now() - 5min) / 1000)
        return invalid(QString("the token in %1 expired at %2: check what renews it")
                           .arg(origin, rfc3339(fromUnixMs(*ends * 1000))));
    return token;
}

Result<void> readTokenLogin(const QJsonObject& block, const SourceConfig& source,
                            const std::shared_ptr<Secrets>& secrets, KafkaConnection& connection) {
    if (block.contains(key::extensions) && !block[key::extensions].isObject())
        return invalid(R"(kafka.extensions must be an object, such as {"logicalCluster": "lkc-123"})");
    const QJsonObject extensions = block[key::extensions].toObject();
    for (const QString& name : extensions.keys())
        connection.extensions.insert(name, textOf(extensions[name]));

    const bool hasToken = block.contains(key::tokenFile) || block.contains(key::tokenEnv);
    if (hasToken == block.contains(key::tokenUrl))
        return invalid("OAUTHBEARER needs either kafka.token_file, or kafka.token_url with the client's id as "
                       "kafka.username and its secret as the password");
    if (hasToken) {
        const QJsonObject origins{{key::tokenEnv, block[key::tokenEnv]}, {key::tokenFile, block[key::tokenFile]}};
        connection.password = [token = readSecret(origins, {}, source, secrets),
                               origin = block[key::tokenEnv].toString(block[key::tokenFile].toString())] {
            return token().and_then([&origin](const QString& written) { return checkedToken(written, origin); });
        };
        return {};
    }
    if (block[key::username].toString().isEmpty())
        return invalid("kafka.token_url needs the client's id as kafka.username");
    const Result<Connection> issuer = readConnection(block, key::tokenUrl, source, secrets);
    if (!issuer)
        return invalid("kafka: " + issuer.error().message);
    connection.issuer = TokenIssuer{.connection = *issuer, .scope = block[key::scope].toString()};
    if (const QUrl written(block[key::tokenUrl].toString().trimmed()); written.hasQuery())
        connection.issuer->connection.url.setQuery(written.query(QUrl::FullyEncoded));
    return {};
}

} // namespace

Result<KafkaConnection> readKafkaConnection(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets) {
    const QJsonObject block = source.keys[key::kafka].toObject();
    const auto limits = readLimits(source);
    const auto properties = allowedProperties(block[key::properties].toObject(), source);
    if (!limits)
        return fail(limits.error());
    if (!properties)
        return fail(properties.error());

    KafkaConnection connection{.bootstrap = block[key::bootstrap].toVariant().toStringList().join(',').trimmed(),
                               .properties = *properties,
                               .deadline = limits->deadline};
    if (connection.bootstrap.isEmpty())
        return invalid("kafka.bootstrap is missing: give a broker's host:port");
    if (connection.bootstrap.contains('@'))
        return invalid("kafka.bootstrap cannot hold a login: use kafka.username and a password");

    const auto set = [&](const char* property, const QString& value) {
        if (!value.isEmpty())
            connection.properties[property] = value;
    };
    set("security.protocol", block[key::securityProtocol].toString().toLower());
    set("sasl.username", block[key::username].toString());
    set("ssl.ca.location", source.path(block[key::caFile]));
    set("ssl.certificate.location", source.path(block[key::certFile]));
    set("ssl.key.location", source.path(block[key::keyFile]));
    // Before librdkafka 2.0 the default was not to check the broker's host name.
    set("ssl.endpoint.identification.algorithm",
        connection.properties.value("ssl.endpoint.identification.algorithm", "https"));

    const bool sasl = connection.properties.value("security.protocol").startsWith("sasl", Qt::CaseInsensitive);
    if (!sasl && connection.properties.contains("sasl.username"))
        return invalid("kafka.username needs a security_protocol of sasl_ssl or sasl_plaintext");
    const QString given =
        connection.properties.take("sasl.mechanisms") + connection.properties.take("sasl.mechanism");
    const QString mechanism = block[key::saslMechanism].toString(given.isEmpty() ? "PLAIN" : given).toUpper();
    const bool namesToken =
        block.contains(key::tokenFile) || block.contains(key::tokenEnv) || block.contains(key::tokenUrl);
    if (namesToken && (!sasl || mechanism != "OAUTHBEARER"))
        return invalid("a token for Kafka needs a security_protocol of sasl_ssl or sasl_plaintext, and the "
                       "sasl_mechanism OAUTHBEARER");
    if (!sasl)
        return connection;
    set("sasl.mechanisms", mechanism);
    if (mechanism == "OAUTHBEARER")
        return readTokenLogin(block, source, secrets, connection).map([&connection] { return connection; });
    if (!connection.properties.contains("sasl.username"))
        return invalid("SASL needs kafka.username");
    // The default, GSSAPI, would run kinit.
    if (mechanism != "PLAIN" && mechanism != "SCRAM-SHA-256" && mechanism != "SCRAM-SHA-512")
        return invalid("kafka.sasl_mechanism must be PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER");
    connection.password = readSecret(block, keychainAccount(source.id(), block, key::bootstrap), source, secrets);
    return connection;
}

QList<Field> kafkaBlockFields(const QList<Field>& own, const QList<Field>& ownAdvanced) {
    using enum Field::Kind;
    const QList<Field> address{
        {.key = key::bootstrap,
         .label = "Kafka brokers",
         .kind = Address,
         .hint = "kafka.example.com:9092",
         .identity = Field::Identity::Bootstrap},
    };
    const QList<Field> login{
        {.key = key::securityProtocol,
         .label = "Kafka security",
         .kind = Choice,
         .advanced = true,
         .choices = {"plaintext", "ssl", "sasl_ssl", "sasl_plaintext"}},
        {.key = key::saslMechanism,
         .label = "SASL mechanism",
         .kind = Choice,
         .advanced = true,
         .choices = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"}},
        {.key = key::username, .label = "Kafka user name", .advanced = true},
        {.key = key::password,
         .label = "Kafka password",
         .kind = Password,
         .advanced = true,
         .addressKeys = {key::bootstrap, key::tokenUrl}},
        {.key = key::caFile,
         .label = "Kafka CA certificate",
         .kind = File,
         .hint = "For a private authority",
         .advanced = true},
        {.key = key::certFile, .label = "Kafka client certificate", .kind = File, .advanced = true},
        {.key = key::keyFile, .label = "Kafka client key", .kind = File, .advanced = true},
    };
    const QList<Field> rest = advanced({
        {.key = key::tokenUrl, .label = "OAuth token address", .hint = "The user name is then the client's id"},
        {.key = key::scope, .label = "OAuth scope"},
        pairsField({.key = key::extensions, .label = "OAuth extensions", .hint = "logicalCluster=lkc-123"}),
        pairsField({.key = key::properties, .label = "Kafka properties", .hint = "client.rack=eu-1"}),
    });
    return within(key::kafka, address + own + login + advanced(secretOriginFields(), "Kafka") + rest + ownAdvanced);
}

} // namespace hw
