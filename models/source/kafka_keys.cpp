#include "models/source/kafka_keys.h"

#include "models/source/connection_keys.h"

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
    if (sasl != connection.properties.contains("sasl.username"))
        return invalid(sasl ? "SASL needs kafka.username"
                            : "kafka.username needs a security_protocol of sasl_ssl or sasl_plaintext");
    if (!sasl)
        return connection;
    const QString given =
        connection.properties.take("sasl.mechanisms") + connection.properties.take("sasl.mechanism");
    const QString mechanism = block[key::saslMechanism].toString(given.isEmpty() ? "PLAIN" : given).toUpper();
    // The default, GSSAPI, would run kinit.
    if (mechanism != "PLAIN" && mechanism != "SCRAM-SHA-256" && mechanism != "SCRAM-SHA-512")
        return invalid("kafka.sasl_mechanism must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
    set("sasl.mechanisms", mechanism);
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
         .choices = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}},
        {.key = key::username, .label = "Kafka user name", .advanced = true},
        {.key = key::password,
         .label = "Kafka password",
         .kind = Password,
         .advanced = true,
         .addressKeys = {key::bootstrap}},
        {.key = key::caFile,
         .label = "Kafka CA certificate",
         .kind = File,
         .hint = "For a private authority",
         .advanced = true},
        {.key = key::certFile, .label = "Kafka client certificate", .kind = File, .advanced = true},
        {.key = key::keyFile, .label = "Kafka client key", .kind = File, .advanced = true},
    };
    return within(key::kafka, address + own + login + ownAdvanced +
                                  fileOnly({key::passwordEnv, key::passwordFile, key::properties}));
}

} // namespace hw
