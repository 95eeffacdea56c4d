#include "models/systems/debezium/kafka_keys.h"

#include "models/source/kafka_keys.h"
#include "models/systems/debezium/key_names.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::debezium {
namespace {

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
    const auto connection = readKafkaConnection(source, secrets);
    const auto selection = readSelection(block);
    if (!connection)
        return fail(connection.error());
    if (!selection)
        return fail(selection.error());
    const QString signalTopic = block[key::signalTopic].toString().trimmed();
    if (selection->topic.isEmpty() && signalTopic.isEmpty() && !source.keys.contains(key::connectUrl))
        return invalid("kafka.topic is missing: give the connector's notification.sink.topic.name");
    return KafkaSettings{.connection = *connection, .notifications = *selection, .signalTopic = signalTopic};
}

QList<Field> kafkaFields() {
    using enum Field::Kind;
    const QList<Field> topics{
        {.key = key::topic,
         .label = "Notification topic",
         .kind = Address,
         .hint = "The connector's notification.sink.topic.name"},
        {.key = key::signalTopic, .label = "Signal topic", .hint = "Optional"},
    };
    const QList<Field> selection{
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
    };
    return kafkaBlockFields(topics, selection);
}

} // namespace hw::debezium
