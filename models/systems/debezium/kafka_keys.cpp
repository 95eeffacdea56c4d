#include "models/systems/debezium/kafka_keys.h"

#include "models/source/connection_keys.h"
#include "models/systems/debezium/key_names.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::debezium {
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

Result<TopicSelection> readSelection(const QJsonObject& block) {
    TopicSelection selection{.topic = block[key::topic].toString().trimmed()};
    const QJsonValue partitions = block[key::partitions];
    const QStringList numbers = partitions.isArray() ? partitions.toVariant().toStringList()
                                                     : textOf(partitions).split(',', Qt::SkipEmptyParts);
    for (const QString& number : numbers) {
        const qint64 partition = integerOf(number.trimmed()).value_or(-1);
        if (partition < 0 || partition > 1'000'000)
            return invalid("kafka.partitions must be a list of partition numbers, such as [0, 2]");
        if (!selection.partitions.contains(partition))
            selection.partitions << static_cast<int>(partition);
    }
    if (block.contains(key::start)) {
        selection.startOffset = integerOf(block[key::start]);
        selection.startTime = selection.startOffset ? std::nullopt : parseRfc3339(block[key::start].toString());
        if (!selection.hasStart() || selection.startOffset.value_or(0) < 0)
            return invalid("kafka.start must be an offset, or a time such as \"2026-12-25T13:00:00Z\"");
    }
    if (block.contains(key::recordLimit)) {
        selection.recordLimit = integerOf(block[key::recordLimit]).value_or(0);
        if (selection.recordLimit < 1 || selection.recordLimit > 200'000)
            return invalid("kafka.record_limit must be a whole number from 1 to 200000");
    }
    return selection;
}

} // namespace

Result<KafkaSettings> readKafkaSettings(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets) {
    const QJsonObject block = source.keys[key::kafka].toObject();
    const auto limits = readLimits(source);
    const auto properties = allowedProperties(block[key::properties].toObject(), source);
    const auto selection = readSelection(block);
    if (!limits)
        return fail(limits.error());
    if (!properties)
        return fail(properties.error());
    if (!selection)
        return fail(selection.error());

    KafkaSettings settings{{block[key::bootstrap].toString().trimmed(), *properties, {}, limits->deadline},
                           *selection,
                           block[key::signalTopic].toString().trimmed()};
    KafkaConnection& connection = settings.connection;
    if (connection.bootstrap.isEmpty())
        return invalid("kafka.bootstrap is missing: give a broker's host:port");
    if (connection.bootstrap.contains('@'))
        return invalid("kafka.bootstrap cannot hold a login: use kafka.username and a password");
    if (selection->topic.isEmpty() && settings.signalTopic.isEmpty())
        return invalid("kafka.topic is missing: give the connector's notification.sink.topic.name");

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
        return settings;
    const QString given =
        connection.properties.take("sasl.mechanisms") + connection.properties.take("sasl.mechanism");
    const QString mechanism = block[key::saslMechanism].toString(given.isEmpty() ? "PLAIN" : given).toUpper();
    // The default, GSSAPI, would run kinit.
    if (mechanism != "PLAIN" && mechanism != "SCRAM-SHA-256" && mechanism != "SCRAM-SHA-512")
        return invalid("kafka.sasl_mechanism must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
    set("sasl.mechanisms", mechanism);
    connection.password = readSecret(block, keychainAccount(source.id(), block, key::bootstrap), source, secrets);
    return settings;
}

QList<Field> kafkaFields() {
    using enum Field::Kind;
    const QList<Field> fields{
        {.key = key::bootstrap,
         .label = "Kafka brokers",
         .kind = Address,
         .hint = "kafka.example.com:9092",
         .identity = Field::Identity::Bootstrap},
        {.key = key::topic,
         .label = "Notification topic",
         .kind = Address,
         .hint = "The connector's notification.sink.topic.name"},
        {.key = key::signalTopic, .label = "Signal topic", .hint = "Optional"},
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
        {.key = key::partitions,
         .label = "Partitions",
         .kind = Address,
         .hint = "All, or a list such as 0, 2",
         .advanced = true,
         .identity = Field::Identity::None},
        {.key = key::start,
         .label = "Start from",
         .kind = Address,
         .hint = "An offset, or a time such as 2026-12-25T13:00:00Z",
         .advanced = true,
         .identity = Field::Identity::None},
        {.key = key::recordLimit,
         .label = "Record limit",
         .kind = Address,
         .hint = "100000",
         .advanced = true,
         .identity = Field::Identity::None},
        {.key = key::passwordEnv},
        {.key = key::passwordFile},
        {.key = key::properties},
    };
    return within(key::kafka, fields);
}

} // namespace hw::debezium
